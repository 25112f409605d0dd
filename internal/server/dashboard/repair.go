package dashboard

import (
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/ui"
)

func (v *visit) repair() error {
	id := v.r.PathValue("id")
	repair, err := v.manage.Repair(v.ctx, v.user(), id, ui.Consent(v.r, manage.AskIfNeeded))
	if err == nil && len(repair.Missing) > 0 {
		v.pages.Refuse(v.w, v.r, ui.Path("/edit/%s", id), repair.News())
		return nil
	}
	return v.answer(ui.Action{
		Title: radar.Say("Repair %s?", "修复 %s？", v.plan.Name(id)), Button: radar.Say("Repair", "修复"),
		Back: ui.Path("/targets/%s", id), Done: repair.News(),
	}, err)
}

func (v *visit) accept() error {
	id := v.r.PathValue("id")
	_, err := v.manage.Accept(v.ctx, v.user(), id, ui.Consent(v.r, manage.AskIfNeeded))
	return v.answer(ui.Action{
		Title: radar.Say("Accept the page as it is now?", "接受页面现在的样子？"), Button: radar.Say("Accept anyway", "仍然接受"),
		Note: radar.Say("The target will then show as healthy. To go on watching all that it did, repair or edit it instead.",
			"接受后目标会显示为正常。如果还想监测原来的全部内容，请改用修复或编辑。"),
		Back: ui.Path("/targets/%s", id),
		Done: radar.Say("Accepted. The next scan compares with the page as it is now.", "已接受，下次扫描将与现在的页面比较。"),
	}, err)
}
