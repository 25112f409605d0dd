package dashboard

import (
	"errors"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/setup"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/server/ui"
)

// proposeRepair reads the broken reply again. If that panics there is no repair, and the target's page still opens.
func (v *visit) proposeRepair(t *config.Target) (repair setup.Repair, err error) {
	err = panics.Catch(func() (err error) {
		repair, err = setup.ProposeRepair(v.ctx, v.Store, t)
		return err
	})
	if panics.Caught(err) {
		return setup.Repair{Why: radar.Explain(err)}, nil
	}
	return repair, err
}

func (v *visit) repair() error {
	t := v.plan.Target(v.r.PathValue("id"))
	if t == nil {
		return errNotFound
	}
	repair, err := v.proposeRepair(t)
	if err != nil {
		return err
	}
	home := ui.Path("/targets/%s", t.ID)
	switch err := repair.Apply(v.ctx, v.Live, v.Store); {
	case errors.Is(err, setup.ErrInFile):
		return v.refuse(home, radar.Say("The selectors are in the configuration file, so change them there.", "选择器写在配置文件里，请在文件中修改。"))
	case err != nil:
		return v.refuse(home, radar.Say("It was not repaired: %s", "未能修复：%s", radar.Explain(err)))
	}
	return v.done(home, radar.Say("Repaired. The next scan compares with the last good values.", "已修复，下次扫描将与上次的正常值比较。"))
}

func (v *visit) accept() error {
	t := v.plan.Target(v.r.PathValue("id"))
	if t == nil {
		return errNotFound
	}
	home := ui.Path("/targets/%s", t.ID)
	switch _, err := v.Scanner.Accept(v.ctx, scan.Job{Plan: v.plan, Target: t}); {
	case errors.Is(err, scan.ErrNotBroken):
		return v.refuse(home, radar.Say("It is not broken, so there is nothing to accept.", "该目标没有损坏，无需接受。"))
	case err != nil:
		return v.refuse(home, radar.Say("It was not accepted: %s", "未能接受：%s", radar.Explain(err)))
	}
	return v.done(home, radar.Say("Accepted. The next scan compares with the page as it is now.", "已接受，下次扫描将与现在的页面比较。"))
}
