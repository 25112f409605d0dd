package scan

import (
	"context"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/noise"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
)

// news is an event on its way to the writer.
type news struct {
	*radar.Event
	verdicts []radar.Verdict
	judged   bool
	// record holds the fields of the item or page that it is about.
	record radar.Fields
	// stored is the event as it is kept, and words are those that find it.
	stored *radar.Event
	words  store.EventWords
	// filing is set for the arrival of an item that is not stored yet, and kin is the one that it was judged with.
	filing *filing
	kin    int64
}

func isArrival(e radar.Event) bool { return e.Type == radar.Added && e.IsWholeItem() }

// Judging returns what judges a target's events.
func Judging(t *config.Target, past judge.Past) *judge.Scan {
	s := &judge.Scan{Rules: t.Judging, Past: past, OnlyLines: noise.OnlyLines}
	for _, g := range t.Groups {
		s.Groups = append(s.Groups, &g.Group)
	}
	return s
}

// gatherNews decides which events the scan makes.
func (c *commit) gatherNews(ctx context.Context) error {
	if err := c.noteReturns(ctx); err != nil {
		return err
	}
	quiet, err := c.quietNews(ctx)
	if err != nil {
		return err
	}
	changes := append(c.newsOf(c.changes), quiet...)
	if len(changes) > judge.MaxEvents {
		changes, err = c.sumUp(ctx, changes)
		if err != nil {
			return err
		}
	}
	if flood := c.diff.Flood; flood != nil {
		summary := c.summary(flood.Counts, flood.Example, len(changes) > 0)
		changes = append(changes, &news{Event: &summary, verdicts: c.judge.SumUnjudged(&summary), judged: true})
	}
	late, err := c.lateNews(ctx)
	if err != nil {
		return err
	}
	c.news = slices.Concat(c.newsOf(c.health), changes, late)
	return c.past.Err
}

func (c *commit) newsOf(events []radar.Event) (all []*news) {
	for i := range events {
		events[i].Target = c.Target.ID
		all = append(all, &news{Event: &events[i]})
	}
	return all
}

// noteReturns marks the arrivals of items that had left.
func (c *commit) noteReturns(ctx context.Context) error {
	var keys []string
	for _, e := range c.changes {
		if isArrival(e) {
			keys = append(keys, e.Item)
		}
	}
	left, err := c.Store.LeftAt(ctx, c.status.Row, keys...)
	for i := range c.changes {
		e := &c.changes[i]
		if !isArrival(*e) {
			continue
		}
		at, returned := left[e.Item]
		e.Returned = returned
		if returned {
			e.Away = e.At.Sub(at)
		}
	}
	return err
}

// quietNews returns the events that steps of quiet numbers make.
func (c *commit) quietNews(ctx context.Context) (found []*news, err error) {
	if c.status.Memory.Rules != c.before.Memory.Rules {
		return nil, nil
	}
	for _, step := range c.diff.Steps {
		if !step.Quiet {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		seed := radar.Event{Target: c.Target.ID, At: c.at, Item: step.Item}
		if e, verdicts := c.judge.Quiet(step, c.fieldsOf(seed), seed); len(verdicts) > 0 {
			found = append(found, &news{Event: new(e), verdicts: verdicts, judged: true})
		}
	}
	return found, nil
}

// judgeNews judges the events that are not judged yet, or whose items have joined a story since.
func (c *commit) judgeNews(ctx context.Context, reader store.Reader) error {
	c.past.reader, c.past.ctx = reader, ctx
	for _, n := range c.news {
		if n.filing != nil && n.filing.kin.ID != n.kin {
			n.judged = false
		}
		if n.judged && n.words != "" {
			continue
		}
		if !n.judged {
			if err := c.judgeOne(ctx, reader, n); err != nil {
				return err
			}
		}
		c.ready(n)
	}
	return c.past.Err
}

// ready does for a judged event all that need not wait for the writer.
func (c *commit) ready(n *news) *news {
	n.stored = new(c.shortened(*n.Event))
	searched := n.stored
	if isArrival(*n.Event) { // by every word that finds its item
		searched = n.Event
	}
	n.words = store.WordsOf(c.status.Row, searched, n.verdicts)
	return n
}

func (c *commit) judgeOne(ctx context.Context, reader store.Reader, n *news) (err error) {
	if isArrival(*n.Event) {
		if err := c.identify(ctx, reader, n); err != nil {
			return err
		}
	}
	if n.record == nil {
		n.record, err = c.recordOf(ctx, *n.Event)
		if err != nil {
			return err
		}
	}
	if c.Target.FullText && isArrival(*n.Event) {
		n.New = radar.Object(textOf(n.record).addTo(n.New.Object()))
	}
	n.verdicts = c.judge.Judge(n.Event, n.record)
	n.judged = true
	c.noteRepost(n.Event, n.verdicts)
	c.noteUnread(n)
	return nil
}

// recordOf is fieldsOf with the text behind an item's link.
func (c *commit) recordOf(ctx context.Context, e radar.Event) (radar.Fields, error) {
	return c.completed(ctx, e.Item, c.fieldsOf(e))
}

// fieldsOf returns the fields of the item or page that an event is about.
func (c *commit) fieldsOf(e radar.Event) radar.Fields {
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
