package dashboard

import (
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/ui"
)

// listedStopped is how many of the alerts that a rule would have stopped are shown.
const listedStopped = 20

// offer is a rule with its backtest.
type offer struct {
	*manage.Offer
	Stopped []row
	// Count is how many there are, Unmarked how many of them were not dismissed, and More how many are not listed.
	Count, Unmarked, More int
	Partial               bool
}

func (v *visit) offer(event int64) (*offer, error) {
	offered, err := v.manage.Offer(v.ctx, v.user(), event)
	if offered == nil {
		return nil, err
	}
	trial, err := v.manage.TryOffer(v.ctx, v.user(), offered)
	o := &offer{Offer: offered, Count: len(trial.Stopped), More: max(len(trial.Stopped)-listedStopped, 0), Partial: trial.Partial}
	for i, stopped := range trial.Stopped {
		if !stopped.Dismissed {
			o.Unmarked++
		}
		if i < listedStopped {
			r := v.briefRow(stopped.Event, 1)
			r.Dismissed = stopped.Dismissed
			o.Stopped = append(o.Stopped, r)
		}
	}
	return o, err
}

func (v *visit) takeOffer() error {
	id := number(v.r.PathValue("id"))
	action := ui.Action{
		Title: radar.Say("Stop these alerts?", "不再提醒这类变化？"), Button: radar.Say("Stop them", "不再提醒"), Back: ui.Path("/events/%d", id),
	}
	taken, err := v.manage.TakeOffer(v.ctx, v.user(), id, ui.Consent(v.r, manage.AskIfNeeded))
	if err == nil {
		action.Done = radar.Say("From now on, only the reports tell of %s. To undo this, remove the rule under Conditions in the editor.",
			"今后%s只记入报告。如需撤销，请在编辑页的“提醒条件”中删除这条规则。", taken.What)
	}
	return v.answer(action, err)
}
