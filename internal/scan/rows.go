package scan

import (
	"context"
	"errors"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// partWeight is how much one transaction writes, counted in points. It takes a few tenths of a second.
const partWeight = 4000

// maxMatched is how many of one scan's arrivals are filed for reposts, half from each end, since either may have the newest.
// Their keys fall all over the index, so each further part would write most of it again: gigabytes for a long archive.
const maxMatched = 5000

// weight is what a row costs the writer. That of an item grows with its words and story keys, up to the text that is indexed.
func weight(row store.Row) int {
	if row.Kind != store.RowArrived && row.Kind != store.RowEdited {
		return 1
	}
	var text, files int
	for _, f := range row.Fields {
		if f.Value.Kind() == radar.TextValue && f.Name != radar.FieldURL {
			text += len(f.Value.String())
		}
	}
	for _, file := range row.Fields.Attachments() {
		files += len(file.Text)
	}
	return 5 + min(text/10, 25) + min(text, 3000)/100 + min(files/100, 300)
}

// eachRow visits all that the scan has to write to its items and series, in the order in which it must be written.
func (c *commit) eachRow(ctx context.Context, visit func(store.Row)) error {
	for _, some := range []struct {
		kind  store.RowKind
		items []int
	}{{store.RowArrived, c.diff.Arrived}, {store.RowEdited, c.diff.Edited}, {store.RowRenewed, c.diff.Renewed}} {
		for place, i := range some.items {
			item := c.diff.Next.Items[i]
			fields, err := c.completed(ctx, item.Key, item.Fields)
			if err != nil {
				return err
			}
			row := store.Row{Kind: some.kind, Item: item.Key, Fields: fields}
			fromAnEnd := min(place, len(some.items)-1-place)
			row.Unmatched = some.kind == store.RowArrived && fromAnEnd >= maxMatched/2
			if some.kind != store.RowRenewed {
				row.Raw = []byte(c.raw(i))
			}
			visit(row)
		}
	}
	for _, key := range c.diff.Left {
		kind := store.RowLeft
		if c.unannounced[key] {
			kind = store.RowLeftUntold
		}
		visit(store.Row{Kind: kind, Item: key})
	}
	for _, step := range c.diff.Steps {
		visit(store.Row{Kind: store.RowPoint, Item: step.Item, Field: step.Field, Value: step.New})
	}
	for _, p := range c.restarts {
		visit(store.Row{Kind: store.RowRestart, Item: p.Item, Field: p.Field})
	}
	return nil
}

// divideRows returns the rows for the scan's own transaction, and packs the rest for the backlog.
// An item whose arrival has an event is never put off, since the event needs its story. Its words may be.
func (c *commit) divideRows(ctx context.Context) (now []store.Row, err error) {
	announced := map[string]bool{}
	for _, n := range c.news {
		announced[n.Item] = announced[n.Item] || isArrival(*n.Event)
	}
	var part []store.Row
	var load, announcedLoad int
	var unpacked error
	putOff := func() {
		packed, err := store.PackPart(part)
		c.later, unpacked = append(c.later, packed), errors.Join(unpacked, err)
		part, load = part[:0], 0
	}
	err = c.eachRow(ctx, func(row store.Row) {
		if row.Kind == store.RowArrived && announced[row.Item] {
			row.Unmatched = false
			announcedLoad += weight(row)
			row.Unindexed = announcedLoad > partWeight
			now = append(now, row)
			if !row.Unindexed {
				return
			}
			row.Kind, row.Unindexed = store.RowEdited, false
		}
		if load >= partWeight {
			putOff()
		}
		part = append(part, row)
		load += weight(row)
	})
	if len(c.later) > 0 {
		putOff()
	}
	return append(now, part...), errors.Join(err, unpacked)
}

// FinishBacklogs writes what large scans have left, as when their process was killed.
func (s *Scanner) FinishBacklogs(ctx context.Context, plan *config.Plan) error {
	targets, err := s.Store.Backlogged(ctx)
	for _, target := range targets {
		err = errors.Join(err, s.finishBacklog(ctx, plan, target, s.Store.WriteRoutine))
	}
	return err
}

// finishBacklog writes a target's backlog part by part, so that other writes come in between.
func (s *Scanner) finishBacklog(ctx context.Context, plan *config.Plan, target string, write writeFunc) error {
	for {
		part, found, err := s.Store.NextPart(ctx, target)
		if err != nil || !found {
			return err
		}
		if part.Damaged { // it is taken all the same, or it would hold up every later change
			s.Log.Warn("some rows of a large scan are damaged; its snapshot still has them", "target", target)
		}
		b, err := s.newBundle(part, plan)
		if err != nil {
			return err
		}
		err = s.settle(ctx, write, b.match, func(ctx context.Context, tx store.Tx) error {
			if err := tx.TakePart(ctx, part.ID); err != nil {
				return err
			}
			return b.save(ctx, tx)
		})
		if err != nil && !errors.Is(err, store.ErrConflict) {
			return err
		}
	}
}
