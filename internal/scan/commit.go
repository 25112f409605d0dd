package scan

import (
	"cmp"
	"context"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
)

// commit is what a scan has found, made ready so that the writer only has to write it.
type commit struct {
	*run
	// tx is set once the writer has begun.
	tx     store.Tx
	past   *Past
	judge  *judge.Scan
	news   []*news
	packed store.Packed
	// repeated are the target's secrets that the site has repeated.
	repeated []store.NamedSecret
	// bundle has the rows of the scan's own transaction, and later those that go through the backlog.
	bundle *bundle
	later  []store.PackedPart
	// completions are the stored items of which more has been read.
	completions []store.Completion
	// arrivals has the bundle's filings by their items' keys.
	arrivals map[string]*filing
	turns    []turn
	// fields finds the record that an event is about.
	fields map[string]radar.Fields
	events []radar.Event
}

// hasChanges reports whether there are changes to judge, or items or series to write.
func (r *run) hasChanges() bool {
	d := &r.diff
	return len(r.changes)+len(r.restarts)+len(d.Steps)+len(d.Arrived)+len(d.Edited)+len(d.Renewed)+len(d.Left) > 0
}

// isIdle reports whether the scan has only its status and its log row to store, and nobody waits for those.
func (r *run) isIdle() bool {
	stores := r.saveState || r.log.Outcome == radar.ScanBroken || r.receipt != "" || len(r.opened) > 0
	return !stores && !r.hasChanges() && len(r.health) == 0 && !r.isDurable()
}

// isDurable is true of a person's decision and of a sender's document, which no later scan would bring again.
func (r *run) isDurable() bool { return r.accepting || r.Patience > 0 }

// write is the writeFunc for this scan.
func (r *run) write(ctx context.Context, change func(context.Context, store.Tx) error) error {
	if r.Patience > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.Patience)
		defer cancel()
	}
	if r.isDurable() {
		return r.Store.Write(ctx, change)
	}
	return r.Store.WriteRoutine(ctx, change)
}

// commit records the scan, and returns its events.
func (r *run) commit(ctx context.Context) ([]radar.Event, error) {
	if r.isIdle() {
		return nil, r.Store.RecordIdleScan(ctx, r.status, r.log)
	}
	c := &commit{run: r, past: NewPast(ctx, r.Store.Reader, r.Target.ID)}
	c.judge = Judging(r.Target, c.past)
	c.judge.OutOfSight = func(target, group string) bool { return c.past.outOfSight(r.Plan.Target(target), group) }
	c.judge.Elapsed = r.at.Sub(r.before.ReadAt)
	if err := c.prepare(ctx); err != nil {
		return nil, err
	}
	if err := r.settle(ctx, r.write, c.match, c.save); err != nil {
		return nil, err
	}
	if len(c.judge.Faults) > 0 {
		r.Log.Warn("a condition failed", "target", r.Target.ID, "error", c.judge.Faults[0])
	}
	if len(c.later) > 0 {
		// The scan is recorded whatever happens here: the next change, or the next tidying, writes the rest.
		if err := r.finishBacklog(ctx, r.Plan, r.Target.ID, r.write); err != nil && ctx.Err() == nil {
			r.Log.Warn("some rows of a large scan are left for later", "target", r.Target.ID, "error", err)
		}
	}
	return c.events, nil
}

// prepare reads the target's own past without a lock: if another commit changes it, the revision gives that away.
func (c *commit) prepare(ctx context.Context) (err error) {
	if c.packed, err = c.pack(ctx); err != nil {
		return err
	}
	c.repeated = c.Target.RepeatedIn(c.stored)
	if c.hasChanges() {
		if err := c.finishBacklog(ctx, c.Plan, c.Target.ID, c.write); err != nil {
			return err
		}
		if err := c.readBaselines(ctx); err != nil {
			return err
		}
	}
	if err := c.gatherNews(ctx); err != nil {
		return err
	}
	rows, err := c.divideRows(ctx)
	if err != nil {
		return err
	}
	if c.bundle, err = c.newBundle(store.Part{Target: c.Target.ID, Row: c.status.Row, At: c.at, Rows: rows}, c.Plan); err != nil {
		return err
	}
	c.arrivals = map[string]*filing{}
	for i, f := range c.bundle.filings {
		if f != nil {
			c.arrivals[rows[i].Item] = f
		}
	}
	return c.findTurns(ctx)
}

// match is a matchFunc.
func (c *commit) match(ctx context.Context, reader store.Reader, limit int) error {
	if err := c.bundle.match(ctx, reader, limit); err != nil {
		return err
	}
	return c.judgeNews(ctx, reader)
}

func (c *commit) save(ctx context.Context, tx store.Tx) error {
	c.tx = tx
	if err := tx.SaveStatus(ctx, c.status); err != nil {
		return err
	}
	if c.Also != nil {
		if err := c.Also(ctx, tx); err != nil {
			return err
		}
	}
	if c.receipt != "" {
		if fresh, err := tx.AddReceipt(ctx, c.status.Row, c.receipt, c.at); err != nil || !fresh {
			return cmp.Or(err, ErrRepeat)
		}
	}
	if err := tx.SavePacked(ctx, c.packed); err != nil {
		return err
	}
	if err := tx.NoteRepeated(ctx, c.status.Row, c.repeated); err != nil {
		return err
	}
	for _, item := range c.completions {
		if err := tx.CompleteItem(ctx, c.status.Row, item); err != nil {
			return err
		}
	}
	if err := c.bundle.save(ctx, tx); err != nil {
		return err
	}
	for _, part := range c.later {
		if err := tx.AddPart(ctx, c.status.Row, c.at, part); err != nil {
			return err
		}
	}
	for _, n := range c.news {
		if err := c.saveNews(ctx, n); err != nil {
			return err
		}
	}
	for _, t := range c.turns {
		if err := c.saveTurn(ctx, t); err != nil {
			return err
		}
	}
	c.log.Events = len(c.events)
	return cmp.Or(c.past.Err, tx.AddScan(ctx, c.status.Row, c.log))
}

func (c *commit) saveNews(ctx context.Context, n *news) error {
	beginsStory := n.filing != nil && n.filing.kin.ID == 0
	if beginsStory {
		n.Story = n.filing.id
	} else if n.filing != nil && n.filing.kin.Related {
		n.Original = n.filing.id
	}
	if err := c.record(ctx, n, beginsStory); err != nil || !isArrival(*n.Event) || !InStory(*n.Event) {
		return err
	}
	return c.spread(ctx, *n.Event, n.record)
}

// record stores an event and sets it on its way to the channels. None has heard of a story that it begins.
func (c *commit) record(ctx context.Context, n *news, beginsStory bool) error {
	e := *n.stored
	e.At, e.Story, e.Original = c.at, n.Story, n.Original
	if err := c.tx.AddIndexedEvent(ctx, c.status.Row, &e, n.verdicts, n.words); err != nil {
		return err
	}
	c.events = append(c.events, e)
	for _, d := range Route(c.Plan, c.Target, e, n.verdicts) {
		if !beginsStory {
			if err := SkipIfTold(ctx, c.tx.Reader, &d, e); err != nil {
				return err
			}
		}
		if err := c.tx.AddDelivery(ctx, d, OriginalOf(e)); err != nil {
			return err
		}
	}
	return c.addQuestions(ctx, e, n.verdicts)
}
