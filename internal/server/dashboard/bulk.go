package dashboard

import (
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/matches"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/ui"
)

// ticked returns the targets that a form names. With "others", it adds those that match the list's filter on its other pages.
func (v *visit) ticked() ([]string, error) {
	form := v.r.PostForm
	if form.Has("others") {
		matching, err := v.matching(targetFilter{form.Get("filter_name"), form.Get("filter_group"), form.Get("filter_ailing") != ""})
		if err != nil {
			return nil, err
		}
		for _, t := range matching {
			if !slices.Contains(form["shown"], t.ID) {
				form.Add("id", t.ID)
			}
		}
	}
	// A question sends the form again, and must then act on the very targets that it named.
	form.Del("others")
	form.Del("shown")
	form["id"] = slices.DeleteFunc(form["id"], func(id string) bool { return v.plan.Target(id) == nil && len(v.plan.Named(id)) == 0 })
	return form["id"], nil
}

func countTargets(targets []*config.Target) radar.Phrase {
	return radar.Count(len(targets), "target", "targets", "个目标")
}

// bulk does one thing to the ticked targets.
func (v *visit) bulk() error {
	act, known := map[string]func([]string) (ui.Action, error){
		"pause": v.pause, "resume": v.resume, "scan": v.scanNow, "snooze": v.snooze, "move": v.moveTargets, "delete": v.remove,
	}[v.r.PathValue("action")]
	if !known {
		return errNotFound
	}
	ticked, err := v.ticked()
	if err != nil {
		return err
	}
	if len(ticked) == 0 {
		return v.refuse("/targets", radar.Say("Tick one or more targets first.", "请先勾选目标。"))
	}
	action, err := act(ticked)
	action.Back = "/targets"
	return v.answer(action, err)
}

func (v *visit) pause(ticked []string) (ui.Action, error) {
	targets, err := v.manage.Pause(v.ctx, v.user(), ticked, true)
	return ui.Action{Done: radar.Say("Paused %s.", "已暂停 %s。", countTargets(targets))}, err
}

func (v *visit) resume(ticked []string) (ui.Action, error) {
	targets, err := v.manage.Pause(v.ctx, v.user(), ticked, false)
	return ui.Action{Done: radar.Say("Resumed %s.", "已恢复 %s。", countTargets(targets))}, err
}

func (v *visit) scanNow(ticked []string) (ui.Action, error) {
	targets, err := v.manage.ScanNow(v.ctx, v.user(), ticked)
	if err == nil && len(targets) == 0 {
		err = manage.NothingToScan
	}
	return ui.Action{Done: radar.Say("Scanning %s now.", "正在扫描 %s。", countTargets(targets))}, err
}

func (v *visit) snooze(ticked []string) (ui.Action, error) {
	if v.param("for") == "off" {
		targets, err := v.manage.Snooze(v.ctx, v.user(), ticked, 0)
		return ui.Action{Done: radar.Say("Alerts are on again for %s.", "已恢复 %s的提醒。", countTargets(targets))}, err
	}
	span, err := config.ParseDuration(v.param("for"))
	if err != nil || span <= 0 {
		return ui.Action{}, mistake{radar.Say("Choose how long to snooze.", "请选择免打扰的时长。")}
	}
	targets, err := v.manage.Snooze(v.ctx, v.user(), ticked, span)
	return ui.Action{Done: radar.Say("Snoozed %s. Scans go on, and one summary follows.",
		"已为 %s开启免打扰：照常扫描，结束后汇总发送。", countTargets(targets))}, err
}

func (v *visit) moveTargets(ticked []string) (ui.Action, error) {
	groups := strings.Fields(v.param("group"))
	targets, _, err := v.manage.Move(v.ctx, v.user(), ticked, groups, ui.Consent(v.r, manage.AskIfNeeded))
	var found *matches.Matches
	if err == nil {
		found, err = v.manage.MatchingIn(v.ctx, v.user(), targets)
	}
	return ui.Action{
		Title: radar.Say("Move %s?", "移动 %s？", countTargets(targets)), Button: radar.Say("Move", "移动"),
		Done: matches.After(radar.Say("Moved %s.", "已移动 %s。", countTargets(targets)), found),
	}, err
}

func (v *visit) remove(ticked []string) (ui.Action, error) {
	targets, err := v.manage.Remove(v.ctx, v.user(), ticked, ui.Consent(v.r, manage.AskAlways))
	action := ui.Action{
		Title: radar.Say("Delete %s?", "删除 %s？", countTargets(targets)), Button: radar.Say("Delete", "删除"),
		Note: radar.Say("Scanning stops. The history is kept, and can still be searched and exported.", "将停止扫描。历史记录会保留，仍可搜索和导出。"),
		Next: "/targets", Done: radar.Say("Deleted %s. The history is kept.", "已删除 %s，历史记录仍然保留。", countTargets(targets)),
	}
	for _, t := range targets {
		action.Names = append(action.Names, t.Name)
	}
	return action, err
}
