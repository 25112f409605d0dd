package store

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/radar"
)

// EventQuery selects one page of events. Zero fields narrow nothing.
type EventQuery struct {
	// Targets selects the events of any of them. The cost grows with their number; a Group costs the same at any size.
	Targets []string
	// Group selects the events that it judged, and makes Level apply to its verdict.
	Group string
	// Level is the lowest wanted.
	Level  radar.Level
	Unread bool
	// Text is words that must all occur, in the event, its label or its target's name. It has no operators.
	Text string
	// Item is an item's key.
	Item string
	// Story selects the events that belong to one. A page of them may be shorter than Limit.
	Story int64
	// Before and After are event ids, both exclusive.
	Before, After int64
	// Oldest gives the order of After even where that is 0, to start from the very first event.
	Oldest bool
	// Since is inclusive and Until is not.
	Since, Until time.Time
	// Limit is 50 if it is not set.
	Limit int
}

// onlyTarget is empty unless the query names exactly one.
func (q EventQuery) onlyTarget() string {
	if len(q.Targets) != 1 {
		return ""
	}
	return q.Targets[0]
}

// Browse returns a page of events: newest first, or oldest first with After.
func (r Reader) Browse(ctx context.Context, q EventQuery) ([]radar.Event, error) {
	events, err := r.browse(ctx, q, false)
	return events, cmp.Or(err, r.addMarks(ctx, events))
}

// BrowseJudged is Browse with the level, score, tags and reason that the query's group gave, if it names one.
func (r Reader) BrowseJudged(ctx context.Context, q EventQuery) ([]radar.Event, error) {
	events, err := r.browse(ctx, q, q.Group != "")
	return events, cmp.Or(err, r.addMarks(ctx, events))
}

func (r Reader) browse(ctx context.Context, q EventQuery, judged bool) ([]radar.Event, error) {
	if r.ofSomeGroups() && q.Group != "" && !slices.Contains(r.sight.groups, q.Group) {
		return nil, nil
	}
	terms, err := r.textTerms(ctx, q.Text, r.reasonReaders()...)
	if err != nil || len(terms) == 0 && strings.TrimSpace(q.Text) != "" {
		return nil, err
	}
	targets, err := r.rowsOfTargets(ctx, q.Targets)
	if err != nil || len(targets) == 0 && len(q.Targets) > 0 {
		return nil, err
	}
	after, before, err := r.eventBounds(ctx, q)
	if err != nil || after >= before {
		return nil, err
	}
	if q.Item, err = r.storedKey(ctx, q.onlyTarget(), q.Item); err != nil {
		return nil, err
	}
	rising := q.After > 0 || q.Oldest
	rest := func(c *conditions) {
		c.clauses = append(c.clauses, "t.id = e.target_id")
		c.add(q.Unread, unmarked, r.user)
		c.add(judged, "v.event_id = e.id AND v.group_name = ?", q.Group)
		// The sums keep the planners off the index by time, which would need a sort.
		c.add(!q.Since.IsZero(), "e.at + 0 >= ?", millis(q.Since))
		c.add(!q.Until.IsZero(), "e.at + 0 < ?", millis(q.Until))
	}
	terms = q.withFilters(terms, targets, r.engine.search.or)
	if q.Story != 0 {
		hashes, err := all(ctx, r.statements, `SELECT i.key_hash FROM items i`+inStory+` LIMIT $2`, list(q.Story, pageSize(q.Limit)), itself[int64])
		if err != nil || len(hashes) == 0 {
			return nil, err
		}
		keys := make([]string, len(hashes))
		for i, hashed := range hashes {
			keys[i] = itemWord(hashed)
		}
		terms = append(terms, "("+strings.Join(keys, r.engine.search.or)+")")
	}
	// The index leads a member past the events of other groups, and knows the levels that their own gave.
	oneWholeTarget := len(targets) == 1 && len(terms) == 0
	if r.ofSomeGroups() && q.Group == "" && !oneWholeTarget {
		terms = append(terms, r.sight.groupsTerm(max(q.Level, radar.Low), r.engine.search.or))
	}
	if len(terms) > 0 {
		selection, joins, columns := selectEvent, ` CROSS JOIN events e CROSS JOIN targets t`, eventColumns
		if judged {
			selection, joins = selectEvent+verdictSelection, joins+` CROSS JOIN verdicts v`
			columns = func(e *radar.Event) []any { return append(eventColumns(e), verdictColumns(e)...) }
		}
		events, err := lookUp(ctx, r, lookup{
			index: "event_words", terms: terms, after: after, before: before, rising: rising, limit: pageSize(q.Limit),
			selection: selection, joins: joins,
			rest: func(c *conditions) { c.clauses = append(c.clauses, "e.id = w.rowid"); rest(c) },
		}, columns)
		// Items have events that are no part of their story, and other targets may use the same key.
		return slices.DeleteFunc(events, func(e radar.Event) bool { return q.Story != 0 && e.Story != q.Story }), err
	}
	var c conditions
	for _, only := range targets {
		c.add(true, "e.target_id = ?", only)
	}
	c.add(true, "e.id > ?", after)
	c.add(true, "e.id < ?", before)
	rest(&c)
	query := selectEvent + ` FROM events e CROSS JOIN targets t` + c.where() + ` ORDER BY e.id` + direction(rising) + ` LIMIT ` + c.arg(pageSize(q.Limit))
	return all(ctx, r.statements, query, c.args, eventColumns)
}

// withFilters adds the query's filters to the terms for the index, with or between the targets.
func (q EventQuery) withFilters(terms []string, targets []int64, or string) []string {
	level := max(q.Level, radar.Low)
	if q.Item != "" {
		terms = append(terms, itemWord(hash(q.Item)))
	}
	if q.Group != "" {
		terms = append(terms, groupWord(q.Group, level))
	} else if level > radar.Low && len(targets) == 0 {
		terms = append(terms, levelWord(level))
	}
	wantsAll := len(terms) == 0 && level == radar.Low && q.Story == 0
	if len(targets) == 0 || len(targets) == 1 && wantsAll {
		return terms // all of one target's events have a plain index
	}
	choices := make([]string, len(targets))
	for i, row := range targets {
		choices[i] = targetWord(row, level)
	}
	return append(terms, "("+strings.Join(choices, or)+")")
}

// rowsOfTargets returns the internal ids of those of the targets that ever existed.
func (r Reader) rowsOfTargets(ctx context.Context, targets []string) (rows []int64, err error) {
	if len(targets) == 0 {
		return nil, nil
	}
	wanted := map[string]bool{}
	for _, name := range targets {
		wanted[name] = true
	}
	var c conditions
	c.add(len(wanted) == 1, "name = ?", text(targets[0]))
	var row int64
	var name string
	err = r.each(ctx, `SELECT id, name FROM targets`+c.where(), c.args, list(&row, &name), func() error {
		if wanted[name] {
			rows = append(rows, row)
		}
		return nil
	})
	return rows, err
}

// eventBounds returns the ids that a query's events lie strictly between.
func (r Reader) eventBounds(ctx context.Context, q EventQuery) (after, before int64, err error) {
	after, before = max(q.After, 0), cursor(q.Before)
	if q.Unread {
		read, err := r.readUpToIn(ctx, q)
		if err != nil {
			return 0, 0, err
		}
		after = max(after, read)
	}
	if q.Since.IsZero() && q.Until.IsZero() {
		return after, before, nil
	}
	during, err := r.EventsDuring(ctx, q.Since, q.Until)
	return max(after, during.After), min(before, during.Last+1), err
}
