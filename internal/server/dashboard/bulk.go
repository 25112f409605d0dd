package dashboard

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// action is something done to each of some targets, and the words for having done it.
type action struct {
	do     func(ctx context.Context, tx store.Tx, target string) error
	en, zh string
}

func (v *visit) action(name string) (action, error) {
	switch name {
	case "pause":
		return action{func(ctx context.Context, tx store.Tx, id string) error { return tx.Pause(ctx, id, true) }, "Paused %s.", "已暂停 %s。"}, nil
	case "resume":
		return action{func(ctx context.Context, tx store.Tx, id string) error { return tx.Pause(ctx, id, false) }, "Resumed %s.", "已恢复 %s。"}, nil
	case "scan":
		return action{func(ctx context.Context, tx store.Tx, id string) error { return tx.ScanNow(ctx, id) }, "Scanning %s now.", "正在扫描 %s。"}, nil
	case "snooze":
		a, until := action{en: "Alerts are on again for %s.", zh: "已恢复 %s的提醒。"}, time.Time{}
		if text := v.param("for"); text != "off" {
			length, err := config.ParseDuration(text)
			if err != nil || length <= 0 {
				return a, mistake{radar.Say("Choose how long to snooze.", "请选择免打扰的时长。")}
			}
			until, a.en, a.zh = v.now.Add(length), "Snoozed %s. Scans go on, and one summary follows.", "已为 %s开启免打扰：照常扫描，结束后汇总发送。"
		}
		a.do = func(ctx context.Context, tx store.Tx, id string) error { return tx.Snooze(ctx, id, until) }
		return a, nil
	default:
		return action{}, errNotFound
	}
}

func (v *visit) bulk() error {
	name := v.r.PathValue("action")
	a, err := v.action(name)
	if err != nil {
		return err
	}
	ids := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(v.r.PostForm["id"]))), func(id string) bool { return v.plan.Target(id) == nil })
	if len(ids) == 0 {
		return v.refuse("/targets", radar.Say("Tick one or more targets first.", "请先勾选目标。"))
	}
	if name == "scan" {
		statuses, err := v.Store.Statuses(v.ctx)
		if err != nil {
			return err
		}
		if ids = slices.DeleteFunc(ids, func(id string) bool { return v.standing(v.plan.Target(id), statuses[id]).NextScan == "" }); len(ids) == 0 {
			return v.refuse("/targets", radar.Say("A paused, disabled or push target is not scanned.", "已暂停、已停用或推送类型的目标不会被扫描。"))
		}
	}
	err = v.write(func(ctx context.Context, tx store.Tx) error {
		for _, id := range ids {
			if err := a.do(ctx, tx, id); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return v.done("/targets", radar.Say(a.en, a.zh, radar.Count(len(ids), "target", "targets", "个目标")))
}
