package model

import (
	"context"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

var (
	tooLate     = radar.Say("not read by AI, which was too slow", "AI 来不及处理")
	modelFailed = radar.Say("not read by AI, which failed", "AI 出错，未处理")
	budgetSpent = radar.Say("not read by AI, whose budget for the day was spent", "AI 当天的额度已用完，未处理")
	shareSpent  = radar.Say("not read by AI, as the group had used its share of the day's budget", "本分组当天的 AI 额度已用完，未处理")
)

// hasLeft reports whether a group's alerts about an event have left, and none waits.
func hasLeft(fates []store.Fate, group string) bool {
	return hasFate(fates, group, radar.DeliveryTaken) && !hasFate(fates, group, radar.DeliveryWaiting)
}

func hasFate(fates []store.Fate, group string, status radar.DeliveryStatus) bool {
	return slices.ContainsFunc(fates, func(f store.Fate) bool { return f.Group == group && f.Status == status })
}

// settle closes a question: the group's verdict takes the answer, and its deliveries follow the verdict.
func (r *Reader) settle(ctx context.Context, tx store.Tx, plan *config.Plan, t *turn) error {
	views, err := tx.Verdicts(ctx, t.Event)
	if err != nil {
		return err
	}
	fates, err := tx.Fates(ctx, t.Event)
	if err != nil {
		return err
	}
	own := &views[slices.IndexFunc(views, func(j store.Judged) bool { return j.Group == t.Group })]
	switch {
	case t.note.Lowered == "":
		own.Model, own.Reason = t.note, radar.Join(own.Reason, t.remark)
	case hasFate(fates, t.Group, radar.DeliveryTaken): // what has alerted is not called low
		own.Reason = radar.Join(own.Reason, tooLate)
	default:
		own.Model, own.Reason, own.Level = t.note, radar.Join(own.Reason, t.note.Line()), radar.Low
	}
	if err := tx.ReviseVerdicts(ctx, views); err != nil {
		return err
	}
	for _, fate := range fates {
		if fate.Group != t.Group || fate.Status != radar.DeliveryWaiting {
			continue
		}
		d := fate.Delivery
		if own.Level == radar.Low {
			d = r.lowered(plan, d, views)
		}
		if err := r.SkipIfTold(ctx, tx.Reader, &d, own.Event); err != nil {
			return err
		}
		if err := tx.Reroute(ctx, d); err != nil {
			return err
		}
	}
	return tx.CloseQuestion(ctx, t.Question)
}

// lowered hands a delivery to another group that still wants the event on that channel. Failing that, only a digest lists it.
func (r *Reader) lowered(plan *config.Plan, d radar.Delivery, views []store.Judged) radar.Delivery {
	others := slices.DeleteFunc(store.Verdicts(views), func(v radar.Verdict) bool { return plan.Group(v.Group) == nil })
	if target := plan.Target(d.Target); target != nil {
		for _, other := range r.Route(plan, target, views[0].Event, others) {
			if other.Channel == d.Channel && other.Status == radar.DeliveryWaiting {
				other.ID = d.ID
				return other
			}
		}
	}
	d.Level = radar.Low
	if ch := plan.Channel(d.Channel); ch == nil || ch.Digest == 0 {
		d.Status, d.Note = radar.DeliverySkipped, radar.Say("AI set it aside, so it is only in the report", "AI 判断为无关，只记入报告")
	}
	return d
}
