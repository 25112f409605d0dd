package report

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/history/trend"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// maxSources is how many of a story's sources its line names.
const maxSources = 6

// topic is the events that share a line, the leading one first.
type topic struct {
	events   []radar.Event
	carriers []string
	high     bool
}

// section words some of a list's total entries, and takes their stories out of the later lists.
// It also returns the keyword of its first match.
func (d *edition) section(ctx context.Context, entries []*entry, total int, later ...*list) (s Section, keyword string, err error) {
	var ids []int64
	for _, en := range entries {
		for _, other := range later {
			if same, held := other.take(en.about); held {
				en.events, en.high = append(en.events, same.events...), en.high || same.high
			}
		}
		ids = append(ids, en.events...)
	}
	events, err := d.load(ctx, ids)
	if err != nil {
		return s, "", err
	}
	if len(ids) > 0 && len(events[ids[0]].Tags) > 0 {
		keyword = events[ids[0]].Tags[0]
	}
	s.Lines, s.More = []Line{}, max(total-len(entries), 0)
	for _, t := range d.topics(entries, events) {
		line, err := d.topicLine(ctx, t)
		if err != nil {
			return s, "", err
		}
		s.Lines = append(s.Lines, line)
	}
	sortLines(s.Lines)
	return s, keyword, nil
}

// sortLines puts the high ones first, and then the entries of rankings that came closest to the top.
func sortLines(lines []Line) {
	standing := func(l Line) merit {
		if l.High {
			return merit{0, cmp.Or(l.peak, math.MaxInt)}
		}
		return merit{1, cmp.Or(l.peak, math.MaxInt)}
	}
	slices.SortStableFunc(lines, func(a, b Line) int { return standing(a).compare(standing(b)) })
}

// load lacks the events that retention has deleted meanwhile.
func (d *edition) load(ctx context.Context, ids []int64) (map[int64]radar.Event, error) {
	events := make(map[int64]radar.Event, len(ids))
	return events, d.store.GroupEvents(ctx, d.group.ID, ids, func(e radar.Event) { events[e.ID] = e })
}

// topics joins all that happened to one entry of a ranking, and leaves out an entry that an earlier section has.
func (d *edition) topics(entries []*entry, events map[int64]radar.Event) (topics []*topic) {
	byItem := map[radar.ItemRef]*topic{}
	for _, en := range entries {
		own, into := &topic{carriers: en.carriers, high: en.high}, (*topic)(nil)
		isNew := false
		for _, id := range en.events {
			if e, kept := events[id]; kept {
				own.events = append(own.events, e)
				into = cmp.Or(into, byItem[itemOf(e)])
				isNew = isNew || !d.ranked[itemOf(e)]
			}
		}
		switch {
		case into != nil:
			into.events, into.high = append(into.events, own.events...), into.high || own.high
		case isNew:
			into, topics = own, append(topics, own)
		}
		for _, e := range own.events {
			if d.isRanked(e) {
				byItem[itemOf(e)], d.ranked[itemOf(e)] = into, true
			}
		}
	}
	return topics
}

func itemOf(e radar.Event) radar.ItemRef { return radar.ItemRef{Target: e.Target, Item: e.Item} }

func (d *edition) isRanked(e radar.Event) bool {
	return e.Item != "" && d.isKind(e.Target, radar.KindRank)
}

// topicLine names a story's sources, each with its peak if it is a ranking. Whatever is no mere copy
// stands beneath with its own link, since a topic can be wrong.
func (d *edition) topicLine(ctx context.Context, t *topic) (Line, error) {
	// The earliest leads, unless it was a later headline that matched.
	slices.SortStableFunc(t.events, func(a, b radar.Event) int {
		return cmp.Or(min(len(b.Tags), 1)-min(len(a.Tags), 1), d.when(a).Compare(d.when(b)), cmp.Compare(a.ID, b.ID))
	})
	first := t.events[0]
	line := d.eventLine(first)
	line.High = t.high
	titles := []string{first.Title}
	for _, e := range t.events[1:] {
		switch {
		case e.Type != radar.Added || e.DuplicateOf != nil || itemOf(e) == itemOf(first):
		case !slices.Contains(titles, e.Title):
			titles = append(titles, e.Title)
			line.Related = append(line.Related, d.relatedLine(e))
		case e.RelatedTo != nil && !d.isRanked(e):
			same := d.relatedLine(e)
			same.Text = d.Say("Under the same headline", "同一标题")
			line.Related = append(line.Related, same)
		}
	}
	where, err := d.where(ctx, t, &line)
	line.Note = joined(where, d.date(first), d.otherKeywords(first))
	return line, err
}

// where names a topic's sources, and gives its line the best peak among them, with that curve.
func (d *edition) where(ctx context.Context, t *topic, line *Line) (string, error) {
	if d.isHeaded(t.events[0]) {
		return "", nil
	}
	var names []string
	sources := d.sources(t)
	for _, target := range sources[:min(len(sources), maxSources)] {
		series, err := d.bestRanks(ctx, t, target)
		if err != nil {
			return "", err
		}
		peak, ranked := series.Low.Float()
		if !ranked {
			names = append(names, d.name(target))
			continue
		}
		if line.peak == 0 || peak < line.peak {
			line.peak, line.curve = peak, curvePath(series, d.first, d.end())
		}
		name := d.Say("%s (peak no. %s)", "%s最高第 %s 名", d.name(target), series.Low)
		if len(sources) == 1 {
			name = joined(name, d.stay(series))
		}
		names = append(names, name)
	}
	if len(sources) == 1 {
		return names[0], nil
	}
	if len(sources) > maxSources {
		names = append(names, "…")
	}
	return d.Say("%d sources: %s", "%d 个来源：%s", len(sources), strings.Join(names, d.Say(", ", "、"))), nil
}

// sources leaves out the targets that the audience does not hear of.
func (d *edition) sources(t *topic) (sources []string) {
	var earlier []string
	add := func(targets ...string) {
		for _, target := range targets {
			if !slices.Contains(sources, target) {
				sources = append(sources, target)
			}
		}
	}
	for _, e := range t.events {
		add(e.Target)
		earlier = append(earlier, e.Sources...)
	}
	add(slices.DeleteFunc(earlier, func(id string) bool { return !d.isMember(id) || !d.hears(id) })...)
	add(t.carriers...)
	return sources
}

// bestRanks returns the span's ranks of whichever of a topic's entries got highest on a target. It is empty outside a ranking.
func (d *edition) bestRanks(ctx context.Context, t *topic, target string) (best trend.Series, err error) {
	read := map[string]bool{}
	for _, e := range t.events {
		if e.Target != target || !d.isRanked(e) || read[e.Item] {
			continue
		}
		read[e.Item] = true
		id := store.SeriesID{Target: target, Item: e.Item, Field: radar.FieldRank}
		series, err := trend.Load(ctx, d.store, id, d.first.Add(-time.Millisecond), d.end())
		if err != nil {
			return best, err
		}
		peak, ranked := series.Low.Float()
		if before, known := best.Low.Float(); ranked && (!known || peak < before) {
			best = series
		}
	}
	return best, nil
}

// stay says for how much of the span an entry was seen on its ranking, if that is a minute or more.
func (d *edition) stay(ranks trend.Series) string {
	if ranks.Points[0].At.Before(d.first) {
		ranks.Points[0].At = d.first
	}
	until := d.end()
	status := d.targets.statuses[ranks.Target]
	isUnseen := status.Paused || status.ScannedAt.After(status.ReadAt)
	if isUnseen && status.ReadAt.Before(until) {
		until = status.ReadAt
	}
	if length := trend.StayOf(ranks.Points, until).OnList; length >= time.Minute {
		return d.Say("listed for %s", "在榜 %s", describe.Span(length))
	}
	return ""
}
