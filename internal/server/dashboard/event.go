package dashboard

import (
	"slices"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/store"
)

// allPassages is how many changed passages a page about one change shows.
const allPassages = 300

type eventPage struct {
	Row      row
	Verdicts []verdict
	// ModelLines are the language model's summaries or translations.
	ModelLines []radar.Phrase
	// Original is the address of the item, or else of the target.
	Original string
	// Before and After are the moments on either side of the event's scan.
	Before, After string
	Offer         *offer
}

type verdict struct {
	store.Judged
	GroupName string
}

func (v *visit) event() error {
	e, ok, err := v.Store.Event(v.ctx, number(v.r.PathValue("id")))
	if err := found(ok, err); err != nil {
		return err
	}
	page := eventPage{Original: v.original(e)}
	if page.Row, err = v.fullRow(e, allPassages); err != nil {
		return err
	}
	if v.plan.Target(e.Target) != nil && !e.Type.IsHealth() {
		page.Before, page.After = e.At.Add(-time.Millisecond).Format(time.RFC3339Nano), e.At.Format(time.RFC3339Nano)
	}
	if page.Offer, err = v.offer(e.ID); err != nil {
		return err
	}
	verdicts, err := v.Store.Verdicts(v.ctx, e.ID)
	if err != nil {
		return err
	}
	for _, j := range verdicts {
		page.Verdicts = append(page.Verdicts, verdict{j, v.plan.GroupName(j.Group)})
		if line := j.Model.Line(); !line.IsZero() && j.Model.Lowered == "" && !slices.Contains(page.ModelLines, line) {
			page.ModelLines = append(page.ModelLines, line)
		}
	}
	return v.render("event", page)
}

// original returns where an event's change can be seen on the web, if anywhere.
func (v *visit) original(e radar.Event) string { return ui.Link(v.plan.Original(e)) }

// dismiss goes back to the event's row, or on to its page if that has a rule to offer.
func (v *visit) dismiss() error {
	id := number(v.r.PathValue("id"))
	if err := v.react(v.user(), id, store.Dismissed); err != nil {
		return err
	}
	offered, err := v.manage.Offer(v.ctx, v.user(), id)
	if err != nil {
		return err
	}
	next := ui.Back(v.r, "/") + ui.Path("#event-%d", id)
	if offered != nil {
		next = ui.Path("/events/%d", id)
	}
	v.pages.Redirect(v.w, v.r, next, radar.Phrase{})
	return nil
}

// react records a reader's feedback, or takes it back if the form says "undo".
func (v *visit) react(user radar.User, event int64, kind store.Feedback) error {
	if v.param("undo") != "" {
		return v.manage.WithdrawFeedback(v.ctx, user, event, kind)
	}
	return v.manage.Feedback(v.ctx, user, event, kind)
}
