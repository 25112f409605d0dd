package store

import (
	"context"
	"math"
	"strings"
	"time"

	"plfm-radar/internal/radar"
)

func (tx Tx) indexEvent(ctx context.Context, e *radar.Event, words EventWords) error {
	if err := tx.run(ctx, `INSERT INTO event_hours (hour, first_id, last_id) VALUES ($1, $2, $2)
		ON CONFLICT (hour) DO UPDATE SET last_id = excluded.last_id`, eventHour(e.At), e.ID); err != nil {
		return err
	}
	return tx.run(ctx, `INSERT INTO event_words (rowid, words) VALUES ($1, $2)`, e.ID, string(words))
}

func eventHour(t time.Time) int64 { return millis(t) / time.Hour.Milliseconds() }

func (tx Tx) indexItemText(ctx context.Context, id int64, words string) error {
	if err := tx.run(ctx, `DELETE FROM item_words WHERE rowid = $1`, id); err != nil {
		return err
	}
	return tx.run(ctx, `INSERT INTO item_words (rowid, words) VALUES ($1, $2)`, id, words)
}

// reindex builds the search indexes, which each engine keeps in its own way.
func (tx Tx) reindex(ctx context.Context) error {
	const page = 500
	type owned struct {
		radar.Event
		target int64
	}
	for last, more := int64(0), true; more; {
		events, err := all(ctx, tx.statements, selectEvent+`, e.target_id`+fromEvents+` WHERE e.id > $1 ORDER BY e.id LIMIT $2`, list(last, page),
			func(e *owned) []any { return append(eventColumns(&e.Event), &e.target) })
		for i := 0; err == nil && i < len(events); i++ {
			var verdicts []radar.Verdict
			last = events[i].ID
			verdicts, err = all(ctx, tx.statements, `SELECT group_name, level FROM verdicts WHERE event_id = $1`, list(last),
				func(v *radar.Verdict) []any { return list(&v.Group, &v.Level) })
			if err == nil {
				err = tx.indexEvent(ctx, &events[i].Event, WordsOf(events[i].target, &events[i].Event, verdicts))
			}
		}
		if more = len(events) == page; err != nil {
			return err
		}
	}
	for last, more := int64(0), true; more; {
		// A backup of an earlier format is indexed too, so this reads only what every format has.
		items, err := all(ctx, tx.statements, `SELECT id, fields FROM items WHERE id > $1 ORDER BY id LIMIT $2`, list(last, page),
			func(i *Item) []any { return list(&i.ID, packed(&i.Fields)) })
		for i := 0; err == nil && i < len(items); i++ {
			last, err = items[i].ID, tx.indexItemText(ctx, items[i].ID, strings.Join(itemWords(items[i].Fields), " "))
		}
		if more = len(items) == page; err != nil {
			return err
		}
	}
	return nil
}

// SearchItems returns the items that hold every word of text, newest first, from before an item's id (0 for the newest).
func (s *Store) SearchItems(ctx context.Context, text string, before int64, limit int) ([]Item, error) {
	terms := words(text, true)
	if len(terms) == 0 {
		return nil, nil
	}
	return lookUp(ctx, s, lookup{
		index: "item_words", terms: terms, before: cursor(before), limit: pageSize(limit),
		selection: selectItem, joins: ` CROSS JOIN items i CROSS JOIN targets t`,
		rest: func(c *conditions) { c.clauses = append(c.clauses, "i.id = w.rowid", "t.id = i.target_id") },
	}, itemColumns)
}

// lookup is one page of the rows that an inverted index lists under all of some terms.
type lookup struct {
	index string
	terms []string
	// The ids lie strictly between after and before.
	after, before int64
	rising        bool
	limit         int
	// The index is called w. CROSS JOIN makes SQLite start from it.
	selection, joins string
	rest             func(*conditions)
}

func lookUp[T any](ctx context.Context, s *Store, l lookup, columns func(*T) []any) ([]T, error) {
	search := s.writer.engine.search
	read := func(id string, after, before int64, limit int) ([]T, error) {
		var c conditions
		c.add(true, strings.Replace(search.match, "{{index}}", l.index, 1), strings.Join(l.terms, search.and))
		c.add(true, id+" > ?", after)
		c.add(true, id+" < ?", before)
		l.rest(&c)
		query := l.selection + ` FROM ` + l.index + ` w` + l.joins + c.where() + ` ORDER BY ` + id + direction(l.rising) + ` LIMIT ` + c.arg(limit)
		return all(ctx, s.statements, query, c.args, columns)
	}
	if search.walk == 0 {
		return read("w.rowid", l.after, l.before, l.limit)
	}
	// An index without order is slow for common words, and a walk in order for rare
	// ones. So the nearest rows are walked, and the index is asked for the rest.
	var last int64
	if _, err := s.one(ctx, `SELECT MAX(rowid) FROM `+l.index, nil, optional(&last)); err != nil {
		return nil, err
	}
	l.before = min(l.before, last+1)
	if l.after >= l.before || l.before-l.after <= search.walk {
		return read("w.rowid", l.after, l.before, l.limit)
	}
	near, far := [2]int64{l.before - search.walk, l.before}, [2]int64{l.after, l.before - search.walk + 1}
	if l.rising {
		near, far = [2]int64{l.after, l.after + search.walk}, [2]int64{l.after + search.walk - 1, l.before}
	}
	rows, err := read("w.rowid", near[0], near[1], l.limit)
	if err != nil || len(rows) == l.limit {
		return rows, err
	}
	more, err := read("w.rowid + 0", far[0], far[1], l.limit-len(rows))
	return append(rows, more...), err
}

func direction(rising bool) string {
	if rising {
		return ""
	}
	return " DESC"
}

// cursor turns "no cursor" into a bound that every id is below.
func cursor(before int64) int64 {
	if before <= 0 {
		return math.MaxInt64
	}
	return before
}

func pageSize(limit int) int {
	if limit <= 0 {
		return 50
	}
	return limit
}
