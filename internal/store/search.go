package store

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/radar"
)

func (tx Tx) indexEvent(ctx context.Context, e *radar.Event, words EventWords) error {
	if err := tx.run(ctx, `INSERT INTO event_hours (hour, first_id, last_id) VALUES ($1, $2, $2)
		ON CONFLICT (hour) DO UPDATE SET last_id = excluded.last_id`, eventHour(e.At), e.ID); err != nil {
		return err
	}
	return tx.addEventWords(ctx, e.ID, words)
}

func (tx Tx) addEventWords(ctx context.Context, id int64, words EventWords) error {
	return tx.changeIndex(ctx, `INSERT INTO event_words (rowid, words) VALUES ($1, $2)`, id, string(words))
}

func (tx Tx) dropEventWords(ctx context.Context, ids ...int64) error {
	for _, id := range ids {
		if err := tx.changeIndex(ctx, `DELETE FROM event_words WHERE rowid = $1`, id); err != nil {
			return err
		}
	}
	return nil
}

func eventHour(t time.Time) int64 { return millis(t) / time.Hour.Milliseconds() }

func (tx Tx) indexItemText(ctx context.Context, target, id int64, words string) error {
	if err := tx.changeIndex(ctx, `DELETE FROM item_words WHERE rowid = $1`, id); err != nil {
		return err
	}
	return tx.changeIndex(ctx, `INSERT INTO item_words (rowid, words) VALUES ($1, $2)`, id, words+" "+targetWord(target, radar.Low))
}

// reindex builds the search indexes, which each engine keeps in its own way.
func (tx Tx) reindex(ctx context.Context) error {
	const page = 500
	type owned struct {
		radar.Event
		target int64
	}
	type ownedItem struct {
		id, target int64
		fields     radar.Fields
	}
	for last, more := int64(0), true; more; {
		events, err := all(ctx, tx.statements, selectEvent+`, e.target_id`+fromEvents+` WHERE e.id > $1 ORDER BY e.id LIMIT $2`, list(last, page),
			func(e *owned) []any {
				return append(list(ifReadable((*radar.StoredEvent)(&e.Event))), append(eventColumns(&e.Event)[1:], &e.target)...)
			})
		for i := 0; err == nil && i < len(events); i++ {
			var verdicts []radar.Verdict
			last = events[i].ID
			verdicts, err = all(ctx, tx.statements, `SELECT group_name, level, reason FROM verdicts WHERE event_id = $1`, list(last),
				func(v *radar.Verdict) []any { return list(&v.Group, &v.Level, ifReadable(&v.Reason)) })
			if err == nil {
				err = tx.unshorten(ctx, events[i].target, &events[i].Event)
			}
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
		items, err := all(ctx, tx.statements, `SELECT id, target_id, fields FROM items WHERE id > $1 ORDER BY id LIMIT $2`, list(last, page),
			func(i *ownedItem) []any { return list(&i.id, &i.target, ifReadable(&i.fields)) })
		for i := 0; err == nil && i < len(items); i++ {
			last = items[i].id
			err = tx.indexItemText(ctx, items[i].target, last, strings.Join(itemWords(items[i].fields), " "))
		}
		if more = len(items) == page; err != nil {
			return err
		}
	}
	return nil
}

// unshorten gives an arrival that holds excerpts its item's fields, since it is found by every word of them.
func (tx Tx) unshorten(ctx context.Context, target int64, e *radar.Event) error {
	if len(e.Excerpts) == 0 || e.Type != radar.Added || !e.IsWholeItem() {
		return nil
	}
	var fields radar.Fields
	_, err := tx.one(ctx, `SELECT fields FROM items WHERE target_id = $1 AND item = $2`, list(target, text(e.Item)), ifReadable(&fields))
	if len(fields) > 0 {
		e.New = radar.Object(fields)
	}
	return err
}

// ifReadable is packed for an index, which one damaged row must not keep from being built.
func ifReadable[T any](into *T) column[[]byte] {
	return func(data []byte) error {
		_ = packed(into)(data)
		return nil
	}
}

// SearchItems returns the items that hold every word of text, newest first, from before an item's id (0 for the newest).
// With targets, it returns only theirs.
func (r Reader) SearchItems(ctx context.Context, text string, before int64, limit int, targets ...string) ([]Item, error) {
	terms, err := r.textTerms(ctx, text)
	if err != nil || len(terms) == 0 {
		return nil, err
	}
	rows, err := r.rowsOfTargets(ctx, targets)
	if err != nil || len(rows) == 0 && len(targets) > 0 {
		return nil, err
	}
	return lookUp(ctx, r, lookup{
		index: "item_words", terms: terms, before: cursor(before), limit: pageSize(limit),
		selection: selectItem, joins: ` CROSS JOIN items i CROSS JOIN targets t`,
		rest: func(c *conditions) {
			c.clauses = append(c.clauses, "i.id = w.rowid", "t.id = i.target_id")
			c.add(len(rows) > 0, "i.target_id + 0 IN (SELECT CAST(key AS BIGINT) FROM json_each(?))", numberSet(rows))
		},
	}, itemColumns)
}

// maxNamesakes is how many targets the words of one search may stand for together.
const maxNamesakes = 2000

// textTerms spells a search for the index. Each word is met by a row that holds it, or whose target has it in its name.
// Names are not in the index, since they change. It is also met by a reason that is filed for one of the readers.
func (r Reader) textTerms(ctx context.Context, text string, readers ...string) ([]string, error) {
	terms := words(text, true)
	if len(terms) == 0 {
		return nil, nil
	}
	namesakes := map[string][]string{}
	var row int64
	var id, title string
	err := r.each(ctx, `SELECT id, name, title FROM targets`, nil, list(&row, &id, &title), func() error {
		for _, word := range words(cmp.Or(title, id), false) {
			if slices.Contains(terms, word) {
				namesakes[word] = append(namesakes[word], targetWord(row, radar.Low))
			}
		}
		return nil
	})
	room, or := maxNamesakes, r.engine.search.or
	for i, term := range terms {
		choices := []string{term}
		for _, reader := range readers {
			choices = append(choices, reasonWord(reader, term))
		}
		if targets := namesakes[term]; len(targets) <= room {
			room -= len(targets)
			choices = append(choices, targets...)
		}
		terms[i] = "(" + strings.Join(choices, or) + ")"
	}
	return terms, err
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

func lookUp[T any](ctx context.Context, r Reader, l lookup, columns func(*T) []any) ([]T, error) {
	search := r.engine.search
	read := func(id string, after, before int64, limit int) ([]T, error) {
		var c conditions
		c.add(true, strings.Replace(search.match, "{{index}}", l.index, 1), strings.Join(l.terms, search.and))
		c.add(true, id+" > ?", after)
		c.add(true, id+" < ?", before)
		l.rest(&c)
		query := l.selection + ` FROM ` + l.index + ` w` + l.joins + c.where() + ` ORDER BY ` + id + direction(l.rising) + ` LIMIT ` + c.arg(limit)
		return all(ctx, r.statements, query, c.args, columns)
	}
	if search.walk == 0 {
		return read("w.rowid", l.after, l.before, l.limit)
	}
	// An index without order is slow for common words, and a walk in order for rare
	// ones. So the nearest rows are walked, and the index is asked for the rest.
	var last int64
	if _, err := r.one(ctx, `SELECT MAX(rowid) FROM `+l.index, nil, optional(&last)); err != nil {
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
