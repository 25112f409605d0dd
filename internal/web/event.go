package web

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/web/ui"
)

// allPassages is how many changed passages a page about one change shows.
const allPassages = 300

type eventPage struct {
	Row      row
	Verdicts []verdict
	// Before and After are the moments on either side of the event's scan.
	Before, After string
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
	var page eventPage
	if page.Row, err = v.fullRow(e, allPassages); err != nil {
		return err
	}
	if v.plan.Target(e.Target) != nil && !e.Type.IsHealth() {
		page.Before, page.After = e.At.Add(-time.Millisecond).Format(time.RFC3339Nano), e.At.Format(time.RFC3339Nano)
	}
	verdicts, err := v.Store.Verdicts(v.ctx, e.ID)
	if err != nil {
		return err
	}
	for _, j := range verdicts {
		page.Verdicts = append(page.Verdicts, verdict{j, groupName(v.plan, j.Group)})
	}
	return v.render("event", page)
}

func (v *visit) noteFeedback(event int64, kind store.Feedback) error {
	return v.write(func(ctx context.Context, tx store.Tx) error { return tx.AddFeedback(ctx, event, kind, v.now) })
}

func (v *visit) dismiss() error {
	e, ok, err := v.Store.Event(v.ctx, number(v.r.PathValue("id")))
	if err := found(ok, err); err != nil {
		return err
	}
	if err := v.noteFeedback(e.ID, store.Dismissed); err != nil {
		return err
	}
	return v.done("/", radar.Say("Marked as not interesting. It counts in the effectiveness figures.", "已标记为不感兴趣，将计入效果统计。"))
}

// linkPage is what a signed link shows. Whoever holds the link need not be logged in, so it tells nothing about the event.
type linkPage struct {
	// Onward is where an "opened" link leads; it is empty for "not interesting".
	Onward   string
	Recorded bool
}

// signedLink changes nothing, since chat apps fetch links to preview them.
func (v *visit) signedLink() error {
	id, kind, genuine := v.links.Check(v.r.PathValue("id"))
	if !genuine {
		return errNotFound
	}
	if kind == store.Dismissed {
		return v.render("link", linkPage{})
	}
	e, _, err := v.Store.Event(v.ctx, id)
	if err != nil {
		return err
	}
	onward := ui.Link(e.URL)
	if t := v.plan.Target(e.Target); t != nil {
		onward = cmp.Or(onward, ui.Link(t.Link))
	}
	return v.render("link", linkPage{Onward: cmp.Or(onward, v.pages.URL(v.r, ui.Path("/events/%d", id)))})
}

func (v *visit) recordSignedLink() error {
	id, kind, genuine := v.links.Check(v.r.PathValue("id"))
	if !genuine {
		return errNotFound
	}
	if err := v.noteFeedback(id, kind); err != nil {
		return err
	}
	if kind == store.Opened {
		v.w.WriteHeader(http.StatusNoContent)
		return nil
	}
	return v.render("link", linkPage{Recorded: true})
}
