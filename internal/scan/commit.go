package scan

import (
	"cmp"
	"context"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/noise"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
)

// commit is the part of a scan that runs inside its transaction. Stories and
// scores are settled here, so that two targets with the same news cannot both be first.
type commit struct {
	*run
	tx     store.Tx
	past   *Past
	events []radar.Event
	// fields finds the record that an event is about.
	fields map[string]radar.Fields
	// kin holds, for each item that this scan filed, the one whose story it joined.
	kin map[string]Kin
}

func (r *run) commit(ctx context.Context, tx store.Tx) ([]radar.Event, error) {
	if err := tx.SaveStatus(ctx, r.status); err != nil {
		return nil, err
	}
	if r.receipt != "" {
		if fresh, err := tx.AddReceipt(ctx, r.status.Row, r.receipt, r.at); err != nil || !fresh {
			return nil, cmp.Or(err, ErrRepeat)
		}
	}
	c := commit{run: r, tx: tx, past: NewPast(ctx, tx.Reader, r.Target.ID)}
	for _, step := range []func(context.Context) error{c.saveSnapshot, c.readBaselines, c.saveItems, c.saveEvents, c.savePoints} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	r.log.Events = len(c.events)
	return c.events, tx.AddScan(ctx, r.status.Row, r.log)
}

func (c *commit) saveSnapshot(ctx context.Context) error {
	if c.log.Outcome == radar.ScanBroken {
		return c.tx.AddBrokenReply(ctx, c.status.Row, c.at, c.status.ReadAt, c.reply)
	}
	if !c.saveState {
		return nil
	}
	if err := c.tx.SaveState(ctx, c.status.Row, c.state); err != nil || !c.diff.Changed {
		return err
	}
	return c.tx.AddSnapshot(ctx, c.status.Row, c.at, c.state, c.reply)
}

func (c *commit) savePoints(ctx context.Context) error {
	for _, step := range c.diff.Steps {
		if err := c.tx.AddPoint(ctx, c.status.Row, radar.Point{Item: step.Item, Field: step.Field, At: c.at, Value: step.New}); err != nil {
			return err
		}
	}
	for _, p := range c.restarts {
		if err := c.tx.RestartSeries(ctx, c.status.Row, p); err != nil {
			return err
		}
	}
	return nil
}

// Judging returns what judges a target's events.
func Judging(t *config.Target, past judge.Past) *judge.Scan {
	s := &judge.Scan{Rules: t.Judging, Past: past, OnlyLines: noise.OnlyLines}
	for _, g := range t.Groups {
		s.Groups = append(s.Groups, &g.Group)
	}
	return s
}

func (c *commit) saveEvents(ctx context.Context) error {
	if len(c.health)+len(c.changes)+len(c.diff.Steps) == 0 {
		return nil
	}
	court := Judging(c.Target, c.past)
	court.Elapsed = c.at.Sub(c.before.ReadAt)
	for _, e := range append(c.health, c.changes...) {
		e.Target = c.Target.ID
		arrived := e.Type == radar.Added && e.IsWholeItem()
		if arrived {
			if err := c.identify(ctx, &e); err != nil {
				return err
			}
		}
		record, err := c.completed(ctx, e.Item, c.recordOf(e))
		if err != nil {
			return err
		}
		verdicts := court.Judge(&e, record)
		c.noteRepost(&e, verdicts)
		if err := c.record(ctx, e, verdicts); err != nil {
			return err
		}
		if arrived && InStory(e) {
			if err := c.spread(ctx, court, e, record); err != nil {
				return err
			}
		}
	}
	for _, step := range c.diff.Steps {
		if !step.Quiet || c.status.Memory.Rules != c.before.Memory.Rules {
			continue
		}
		seed := radar.Event{Target: c.Target.ID, At: c.at, Item: step.Item}
		if e, verdicts := court.Quiet(step, c.recordOf(seed), seed); len(verdicts) > 0 {
			if err := c.record(ctx, e, verdicts); err != nil {
				return err
			}
		}
	}
	if len(court.Faults) > 0 {
		c.Log.Warn("a condition failed", "target", c.Target.ID, "error", court.Faults[0])
	}
	return c.past.Err
}

// recordOf returns the fields of the item or page that an event is about.
func (c *commit) recordOf(e radar.Event) radar.Fields {
	switch {
	case e.Item == "":
		return c.state.Snapshot.Fields
	case e.IsWholeItem() && e.Type != radar.Added:
		return e.Old.Object()
	case c.fields == nil:
		c.fields = make(map[string]radar.Fields, len(c.state.Snapshot.Items))
		for _, item := range c.state.Snapshot.Items {
			c.fields[item.Key] = item.Fields
		}
	}
	return c.fields[e.Item]
}

// record stores an event and sets it on its way to the channels.
func (c *commit) record(ctx context.Context, e radar.Event, verdicts []radar.Verdict) error {
	e.At = c.at
	if err := c.tx.AddEvent(ctx, c.status.Row, &e, verdicts); err != nil {
		return err
	}
	c.events = append(c.events, e)
	story := e.Story
	if e.Type != radar.Added {
		story = 0
	}
	for _, d := range Route(c.Plan, c.Target, e, verdicts) {
		if d.Status == radar.DeliveryWaiting && story != 0 && HeldIfTold(e) {
			told, err := c.tx.Told(ctx, d.Channel, story)
			if err != nil {
				return err
			}
			if told {
				d.Status, d.Note = radar.DeliverySkipped, radar.Say("this channel has already heard of the story", "该渠道已收到过这条消息")
			}
		}
		if err := c.tx.AddDelivery(ctx, d, story); err != nil {
			return err
		}
	}
	return nil
}
