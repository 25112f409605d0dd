// Package model has the user's language model read events before their alerts leave.
//
// A scan commits an event, its deliveries and a question together. The question holds those deliveries back for a
// bounded time, and nothing else does: if no answer is ever stored, they leave as if there were no model.
package model

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/store"
)

const (
	// lanes is how many requests run at once. A local model takes them in turn, each within its own time limit.
	lanes = 2
	// leaseGrace is what a lease lasts beyond the time limit.
	leaseGrace = 3 * time.Second
	// closedAtOnce bounds the questions that one transaction gives up.
	closedAtOnce = 100
)

// Reader answers the stored questions. It is safe beside other processes.
type Reader struct {
	Store *store.Store
	Log   *slog.Logger
	Now   func() time.Time
	// Send is the guarded client's.
	Send func(context.Context, fetch.Request) (fetch.Response, error)
	// Route and SkipIfTold are the scan's.
	SkipIfTold func(context.Context, store.Reader, *radar.Delivery, radar.Event) error
	Route      func(*config.Plan, *config.Target, radar.Event, []radar.Verdict) []radar.Delivery
}

// turn is a question with what came of it.
type turn struct {
	store.Question
	prompt prompt
	note   radar.ModelNotes
	// remark joins the reason for the event's level.
	remark radar.Phrase
	err    error
}

// Work answers questions until none is free, or for as long as an alert would wait.
func (r *Reader) Work(ctx context.Context, current func() *config.Plan) error {
	for began := r.Now(); ; {
		plan := current()
		if plan.Model == nil || r.Now().Sub(began) >= plan.Model.Patience() {
			return nil
		}
		open, err := r.Store.Questions(ctx)
		if err != nil {
			return err
		}
		free := slices.DeleteFunc(open, func(q store.Question) bool { return q.LeasedUntil.After(r.Now()) })
		if len(free) == 0 {
			return nil
		}
		if err := r.round(ctx, plan, inOrder(free)); err != nil {
			return err
		}
	}
}

// inOrder puts the high ones first, and then the targets with the fewest, so that a flood keeps no other target waiting.
func inOrder(questions []store.Question) []store.Question {
	counts := map[string]int{}
	for _, q := range questions {
		counts[q.Target]++
	}
	slices.SortStableFunc(questions, func(a, b store.Question) int {
		return cmp.Or(cmp.Compare(b.Level, a.Level), counts[a.Target]-counts[b.Target])
	})
	return questions
}

// round asks the first few questions at once, outside the writer.
func (r *Reader) round(ctx context.Context, plan *config.Plan, questions []store.Question) error {
	status, err := StatusOf(ctx, r.Store.Reader, plan, r.Now())
	if err != nil {
		return err
	}
	count := lanes
	if !status.obstacle(questions[0].Group).IsZero() {
		count = closedAtOnce
	}
	turns := make([]*turn, min(count, len(questions)))
	for i := range turns {
		if turns[i], err = r.prepare(ctx, plan, questions[i]); err != nil {
			return err
		}
	}
	var claimed []*turn
	err = r.Store.WriteRoutine(ctx, func(ctx context.Context, tx store.Tx) (err error) {
		claimed, err = r.claim(ctx, tx, plan, turns)
		return err
	})
	if err != nil {
		return err
	}
	var asking sync.WaitGroup
	faults := make([]error, len(claimed))
	for i, t := range claimed {
		asking.Go(func() { faults[i] = r.answer(ctx, plan, t) })
	}
	asking.Wait()
	return cmp.Or(append(faults, ctx.Err())...)
}

// prepare words a question. One whose alerts have all left gets no material.
func (r *Reader) prepare(ctx context.Context, plan *config.Plan, q store.Question) (*turn, error) {
	t := &turn{Question: q}
	fates, err := r.Store.Fates(ctx, q.Event)
	if err != nil {
		return nil, err
	}
	if hasLeft(fates, q.Group) {
		t.remark = tooLate
		return t, nil
	}
	return t, r.Store.GroupEvents(ctx, q.Group, []int64{q.Event}, func(e radar.Event) {
		t.prompt = promptFor(plan, e, q.Group, q.MayLower)
	})
}

// claim leases the turns that can be asked, and counts them against the budget. It closes those that cannot.
func (r *Reader) claim(ctx context.Context, tx store.Tx, plan *config.Plan, turns []*turn) (claimed []*turn, err error) {
	now := r.Now().Truncate(time.Millisecond)
	status, err := StatusOf(ctx, tx.Reader, plan, now)
	if err != nil {
		return nil, err
	}
	for _, t := range turns {
		if len(claimed) == lanes {
			break
		}
		until := now.Add(plan.Model.Timeout + leaseGrace)
		leased, err := tx.LeaseQuestion(ctx, t.Question, until)
		if err != nil {
			return nil, err
		}
		t.LeasedUntil = until
		switch obstacle := status.obstacle(t.Group); {
		case !leased:
		case t.prompt.material == "":
			err = r.settle(ctx, tx, plan, t)
		case obstacle.IsZero():
			status.spend(t.Group)
			claimed = append(claimed, t)
		default:
			t.remark = obstacle
			err = cmp.Or(r.settle(ctx, tx, plan, t), status.report(ctx, tx, plan, t.Group))
		}
		if err != nil {
			return nil, err
		}
	}
	return claimed, tx.SaveModelStanding(ctx, status.ModelStanding)
}

// answer asks one question, and stores what came of it.
func (r *Reader) answer(ctx context.Context, plan *config.Plan, t *turn) error {
	var kept radar.Phrase
	t.err = panics.Catch(func() (err error) {
		t.note, kept, err = r.ask(ctx, plan.Model, t.prompt)
		return err
	})
	interrupted := t.err != nil && ctx.Err() != nil
	switch {
	case interrupted:
	case t.err != nil:
		r.Log.Warn("the language model failed, so the alert leaves without it", "target", t.Target, "cause", t.err)
		t.remark = modelFailed
	case !kept.IsZero():
		t.remark = radar.Say("kept by AI: %s", "AI 判断为相关：%s", kept)
	}
	return r.Store.WriteRoutine(context.WithoutCancel(ctx), func(ctx context.Context, tx store.Tx) error {
		ours, err := tx.LeaseQuestion(ctx, t.Question, time.Time{})
		if err != nil || !ours || interrupted {
			return err
		}
		if err := r.settle(ctx, tx, plan, t); err != nil {
			return err
		}
		status, err := StatusOf(ctx, tx.Reader, plan, r.Now())
		if err != nil {
			return err
		}
		status.count(t.err)
		if t.err != nil {
			if err := status.report(ctx, tx, plan, t.Group); err != nil {
				return err
			}
		}
		return tx.SaveModelStanding(ctx, status.ModelStanding)
	})
}

// Unheld returns the waiting deliveries that no question holds back, and when the first of the others may leave unread.
// A scan's normal changes wait for each other, to leave as one message. No wait counts from before started.
func Unheld(waiting []radar.Delivery, open []store.Question, m *config.Model, started, now time.Time) ([]radar.Delivery, time.Time) {
	// subject is an event, or with none, a whole scan.
	type subject struct {
		target, group string
		at, event     int64
	}
	held := map[subject]time.Time{}
	for _, q := range open {
		since := slices.MaxFunc([]time.Time{q.Since, started}, time.Time.Compare)
		// A question from the future was stored before the clock was set back.
		if until := since.Add(m.Patience()); until.After(now) && since.Before(now.Add(time.Minute)) {
			held[subject{q.Target, q.Group, q.At.UnixMilli(), 0}] = until
			held[subject{q.Target, q.Group, q.At.UnixMilli(), q.Event}] = until
		}
	}
	var wake time.Time
	waiting = slices.DeleteFunc(waiting, func(d radar.Delivery) bool {
		about := subject{d.Target, d.Group, d.At.UnixMilli(), 0}
		if d.Level == radar.High || d.Type.IsHealth() {
			about.event = d.Event
		}
		until, isHeld := held[about]
		if isHeld && (wake.IsZero() || until.Before(wake)) {
			wake = until
		}
		return isHeld
	})
	return waiting, wake
}
