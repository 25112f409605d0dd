package web

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/describe"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// standing is a target and how it is doing.
type standing struct {
	*config.Target
	Status  radar.Status
	Health  badge
	Snoozed bool
	// NextScan is empty if none is planned.
	NextScan string
}

func (v *visit) standing(t *config.Target, s radar.Status) standing {
	st := standing{Target: t, Status: s, Health: healthBadge(t, s), Snoozed: s.SnoozedUntil.After(v.now)}
	switch wait := s.DueAt.Sub(v.now); {
	case !t.Enabled || s.Paused || t.Request.URL == "":
	case wait < time.Second:
		st.NextScan = v.Say("now", "即将")
	default:
		st.NextScan = v.Say("in %s", "%s后", describe.Span(wait))
	}
	return st
}

type targetsPage struct {
	Plan        *config.Plan
	Text, Group string
	Ailing      bool
	Total       int
	Rows        []targetRow
	Pager       pager
}

type targetRow struct {
	standing
	// Value is the target's first number, or how many items it has.
	Value  string
	Spark  *spark
	Latest *row
}

func named(t *config.Target, text string) bool {
	return text == "" || strings.Contains(strings.ToLower(t.ID+"\n"+t.Name), strings.ToLower(text))
}

func (v *visit) targets() error {
	page := targetsPage{Plan: v.plan, Text: v.param("name"), Group: v.param("group"), Ailing: v.param("ailing") != ""}
	statuses, err := v.Store.Statuses(v.ctx)
	if err != nil {
		return err
	}
	targets := slices.DeleteFunc(slices.Clone(v.plan.Targets), func(t *config.Target) bool {
		return !named(t, page.Text) || !inGroup(t, page.Group) || page.Ailing && !ailing(t, statuses[t.ID])
	})
	page.Total = len(targets)
	skip := int(min(number(v.param("skip")), int64(len(targets))))
	if skip > 0 {
		page.Pager.First = v.with("skip", "")
	}
	if targets = targets[skip:]; len(targets) > pageSize {
		targets, page.Pager.Next = targets[:pageSize], v.with("skip", strconv.Itoa(skip+pageSize))
	}
	for _, t := range targets {
		r, err := v.targetRow(t)
		if err != nil {
			return err
		}
		page.Rows = append(page.Rows, r)
	}
	return v.render("targets", page)
}

func (v *visit) targetRow(t *config.Target) (targetRow, error) {
	status, _, err := v.Store.Status(v.ctx, t.ID)
	if err != nil {
		return targetRow{}, err
	}
	r := targetRow{standing: v.standing(t, status)}
	latest, err := v.Store.Browse(v.ctx, store.EventQuery{Targets: []string{t.ID}, Limit: 1})
	if err != nil {
		return r, err
	}
	if len(latest) > 0 {
		r.Latest = new(v.briefRow(latest[0], 1))
	}
	if status.Memory.Items > 0 {
		r.Value = radar.Count(status.Memory.Items, "item", "items", "条").In(v.Language)
		return r, nil
	}
	numbers, err := v.numbers(t, "")
	if err != nil || len(numbers) == 0 {
		return r, err
	}
	points, err := v.Store.PointsBefore(v.ctx, store.SeriesID{Target: t.ID, Field: numbers[0]}, v.now, sparkPoints)
	if err != nil || len(points) == 0 {
		return r, err
	}
	u := unit{kind: t.Extractor.Shape().Fields[numbers[0]].Type}
	if u.kind == radar.TypePrice { // only the snapshot knows the currency, and a whole document's can be large
		state, _, err := v.Store.State(v.ctx, status.Row)
		if err != nil {
			return r, err
		}
		u = unitOf(state.Shape.Fields, state.Snapshot.Record, numbers[0])
	}
	r.Value, r.Spark = v.spell(points[len(points)-1].Value, u), sparkOf(points, numbers[0] == radar.FieldRank)
	return r, nil
}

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
