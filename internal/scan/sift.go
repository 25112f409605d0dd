package scan

import (
	"context"
	"slices"
	"sync"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/noise"
	"plfm-radar/internal/scan/shops"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/signal/judge"
)

// sift turns the differences into the changes to judge: marked where they are noise, and confirmed.
func (r *run) sift(ctx context.Context) error {
	r.changes = r.diff.Events
	for i := range r.changes {
		r.changes[i].At = r.at
	}
	rules := diff.Rules{Shape: r.state.Shape, Ignore: r.Target.Ignore}
	r.changes = append(r.changes, judge.EditsWhileAway(r.state.Pending, r.changes, rules)...)
	sieve := r.sieve(ctx)
	if len(r.changes) > 0 && r.Target.LearnNoise {
		sieve.Sift(r.changes)
	}
	if r.Target.Confirm > 1 && len(r.changes) > 0 || len(r.state.Pending) > 0 {
		r.confirm(sieve)
	}
	r.status.Memory.Unconfirmed = len(r.state.Pending) > 0
	if r.saveState && r.state.Shape.WholePage {
		r.measureDrift()
	}
	settled, flapping := sieve.Settled()
	r.changes = append(r.changes, settled...)
	r.saveState = r.saveState || len(settled) > 0
	r.status.Memory.Flapping = flapping
	if r.saveState && r.last.err == nil {
		return r.markReached(ctx)
	}
	return r.last.err
}

// markReached goes by the target's own target price, or else by that of a shop with the same product.
func (r *run) markReached(ctx context.Context) error {
	rules, quote := r.Target.Judging, r.state.Quote()
	mayShareGoal := rules.Goal.Price.IsNull() && r.Plan.HasGoals()
	if mayShareGoal && !quote.Price.IsNull() && !r.baseline {
		product, err := shops.Around(ctx, r.Store.Reader, r.Plan, r.Target.ID)
		if err != nil {
			return err
		}
		rules.Goal = product.SharedGoal(quote.Currency)
	}
	r.state.Goal = rules.MarkReached(r.state, r.changes)
	return nil
}

// sieve reads the layouts of the two replies only if a change calls for them.
func (r *run) sieve(ctx context.Context) *noise.Sieve {
	return &noise.Sieve{
		State: &r.state, Shape: r.state.Shape, Read: r.status.Memory.Reads, At: r.at,
		Region: r.Target.Rules.Select != "", Confirming: r.Target.Confirm > 1, Overruled: r.Target.Judging.Overruled,
		New:       r.inTurn(r.layout),
		Old:       r.inTurn(func() noise.Layout { return noise.ReadLayout(r.lastReply(ctx), r.Target.Rules.Encoding) }),
		LookAgain: func() []string { return r.lookAgain(ctx) },
	}
}

// inTurn reads a layout once, as one of the scanner's readers.
func (r *run) inTurn(read func() noise.Layout) func() noise.Layout {
	return sync.OnceValue(func() noise.Layout {
		r.readers <- struct{}{}
		defer func() { <-r.readers }()
		return read()
	})
}

// layout is that of the reply, and is built once.
func (r *run) layout() noise.Layout {
	switch {
	case r.laidOut != nil:
	case r.parsed != nil:
		r.laidOut = new(noise.LayoutOf(r.parsed))
	default:
		r.laidOut = new(noise.ReadLayout(r.reply, r.Target.Rules.Encoding))
	}
	return *r.laidOut
}

// confirm holds changes back until enough scans agree. Noise does not wait, and nor
// does it restart the wait of a change beside it: no two scans of a clock ever agree.
func (r *run) confirm(sieve *noise.Sieve) {
	type subject struct{ item, field string }
	waiting := map[subject]*radar.Pending{}
	r.unannounced = map[string]bool{}
	for i, p := range r.state.Pending {
		waiting[subject{p.Event.Item, p.Event.Field}] = &r.state.Pending[i]
		r.unannounced[p.Event.Item] = r.unannounced[p.Event.Item] || p.Event.Type == radar.Added && p.Event.Field == ""
	}
	var muted, news []radar.Event
	for _, e := range r.changes {
		switch p := waiting[subject{e.Item, e.Field}]; {
		case !e.Muted(r.Target.Judging.Overruled) || r.unannounced[e.Item]:
			news = append(news, e)
		case p != nil:
			p.Event.New = e.New
		default:
			muted = append(muted, e)
		}
	}
	news, r.state.Pending = judge.Confirm(r.state.Pending, news, r.Target.Confirm)
	if r.Target.LearnNoise {
		sieve.Review(news)
	}
	r.changes, r.saveState = slices.Concat(news, muted), true
}

// measureDrift says how far a whole page has moved from its last reported text.
func (r *run) measureDrift() {
	tolerance := r.Target.Judging.Tolerance
	i := slices.IndexFunc(r.changes, func(e radar.Event) bool { return e.Type == radar.Modified })
	if tolerance == nil || i < 0 {
		if tolerance == nil || len(r.state.Pending) == 0 && r.diff.Changed && len(r.diff.Events) == 0 {
			r.state.Reported = nil // it is taken from the next change's old text
		}
		return
	}
	e := &r.changes[i]
	if r.state.Reported == nil {
		r.state.Reported = new(uint64(diff.Sketch(e.Old.String())))
	}
	sketch := diff.Sketch(e.New.String())
	if e.Distance = new(sketch.Distance(diff.SimHash(*r.state.Reported))); *e.Distance > *tolerance {
		r.state.Reported = new(uint64(sketch))
	}
}
