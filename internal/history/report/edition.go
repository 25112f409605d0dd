package report

import (
	"cmp"
	"math"
	"slices"
	"time"

	"plfm-radar/internal/history/trend"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// These bound a report's lines, and with them the memory that it takes to build.
const (
	maxListed = 200
	// maxWithheld is for the message of a report_only group, and maxAll for a reader who asks for all.
	maxWithheld = 1000
	maxAll      = 10_000
	maxTop      = 10
	maxOthers   = 50
	maxCurves   = 50
	// maxSetAside is for a message, in which what the language model lowered is worth a glance.
	maxSetAside = 30
	// maxQuotes bounds the items whose text is searched for the sentence that matched.
	maxQuotes = 100
	// Many more prices are followed than shown, since small steps can add up to the largest move.
	followedPrices = 2000
)

// change is an event in outline, with its target's id.
type change struct {
	store.Outline
	target string
}

// subject tells entries apart: a story by its id, so that it is listed once, and any other event by its own.
type subject struct{ story, event int64 }

// entry is an event that may get a line.
type entry struct {
	about subject
	high  bool
	// events are the first, and some later ones of its story.
	events []int64
	// carriers are the group's targets that have the story, where those were looked up.
	carriers []string
}

type list = leaders[subject, *entry]

type priceID struct{ target, series int64 }

// priceMove is all of one price's steps in one currency. A stock state has only its latest event.
type priceMove struct {
	trend.Summary
	currency string
	latest   int64
	level    radar.Level
	// swing is the share of its highest that the price has ranged over.
	swing float64
}

// edition gathers one audience's report from a stream of events.
type edition struct {
	*builder
	audience
	describe.Reader
	first   time.Time
	changes int
	hours   map[int64]int
	// limit bounds the lines of a list, and those of all matches together.
	limit int

	// matches has a list for each keyword, in the order they were met.
	matches   []*list
	byKeyword map[int64]*list
	// byStory keeps a story under one keyword, whatever its other headlines match.
	byStory map[int64]*list
	// matching are the targets that had a match.
	matching                    map[string]bool
	stories, urgent, low, aside *list
	prices                      *leaders[priceID, *priceMove]
	// cheapest holds the events in which each target became the cheapest shop.
	cheapest map[string][]int64

	// ranked are the entries of rankings that have a line, and quotes counts the texts searched.
	ranked map[radar.ItemRef]bool
	quotes int
}

func newEdition(b *builder, a audience) *edition {
	limit := maxListed
	switch {
	case b.all:
		limit = maxAll
	case b.group.ReportOnly && !b.printed:
		limit = maxWithheld
	}
	newList := newLeaders[subject, *entry]
	return &edition{
		builder: b, audience: a, Reader: describe.Reader{Language: a.language, Zone: b.plan.Zone}, first: b.since, limit: limit,
		stories: newList(limit), urgent: newList(limit), low: newList(limit), aside: newList(limit),
		prices:    newLeaders[priceID, *priceMove](max(limit, followedPrices)),
		byKeyword: map[int64]*list{}, byStory: map[int64]*list{}, matching: map[string]bool{},
		hours: map[int64]int{}, ranked: map[radar.ItemRef]bool{}, cheapest: map[string][]int64{},
	}
}

func (d *edition) add(c change) {
	d.changes++
	if c.At.Before(d.first) {
		d.first = c.At
	}
	isLow := c.Level == radar.Low
	dropsOff := c.Type == radar.Expired || c.WholeItem && c.Type == radar.Removed && d.isKind(c.target, radar.KindRank)
	if isLow && dropsOff {
		return
	}
	d.hours[c.At.Truncate(time.Hour).Unix()]++
	if c.Type == radar.Cheapest {
		d.cheapest[c.target] = append(d.cheapest[c.target], c.ID)
	}
	worth := merit{float64(c.Level), c.Score}
	switch {
	case c.SetAside:
		offer(d.aside, worth, c)
	case c.Series != 0 && d.asksFor(c):
		d.addPrice(c)
	case d.byStory[c.Story] != nil || d.isMatch(c):
		d.matching[c.target] = true
		offer(d.matchesOf(c), worth, c)
	case isLow:
		offer(d.low, worth, c)
	default:
		offer(d.urgent, worth, c)
	}
}

// isMatch leaves out what is only noise around a match: a counter on its row, or its flicker on a list.
func (d *edition) isMatch(c change) bool {
	flickers := c.Returned && !d.isKind(c.target, radar.KindRank)
	return c.Keyword != 0 && (c.Level > radar.Low || c.Score > 0 && !flickers)
}

// asksFor is false for the goods on a list or ranking that match none of the group's keywords.
func (d *edition) asksFor(c change) bool {
	if !d.group.Keywords.Scores() || c.Keyword != 0 || c.Level > radar.Low {
		return true
	}
	return !d.isKind(c.target, radar.KindList) && !d.isKind(c.target, radar.KindRank)
}

func (d *edition) matchesOf(c change) *list {
	matches := cmp.Or(d.byStory[c.Story], d.byKeyword[c.Keyword])
	if matches == nil {
		matches = newLeaders[subject, *entry](d.limit)
		d.byKeyword[c.Keyword] = matches
		d.matches = append(d.matches, matches)
	}
	if c.Story != 0 {
		d.byStory[c.Story] = matches
	}
	return matches
}

// offer gives a change a line in a list, or adds it to the line that its story has there.
func offer(to *list, worth merit, c change) *entry {
	about := subject{event: c.ID}
	if c.Story != 0 {
		about = subject{story: c.Story}
	}
	line, held := to.held(about)
	if !held {
		line = &entry{about: about}
	}
	if len(line.events) <= maxOthers {
		line.events = append(line.events, c.ID)
	}
	line.high = line.high || c.Level == radar.High
	to.offer(about, worth, line)
	return line
}

func (d *edition) addPrice(c change) {
	id := priceID{c.Target, c.Series}
	move, held := d.prices.held(id)
	if !held {
		move = &priceMove{}
	}
	if step := c.Price; !step.To.IsNull() {
		// A step that does not start where the last ended follows a correction of the field.
		if move.IsEmpty() || move.currency != step.Currency || !move.Last.Equal(step.From) {
			*move = priceMove{currency: step.Currency}
			move.Add(c.At, step.From)
		}
		low, high := move.Low, move.High
		move.Add(c.At, step.To)
		// A sale that began and ended within the report is a move too, so the whole range counts.
		if move.Low != low || move.High != high {
			top, _ := move.High.Float()
			bottom, _ := move.Low.Float()
			move.swing = (top - bottom) / max(math.Abs(top), math.Abs(bottom))
		}
	}
	move.latest, move.level = c.ID, max(move.level, c.Level)
	d.prices.offer(id, merit{float64(move.level), move.swing}, move)
}

// addSpread takes the reposts of one story, and the group's targets that carry it.
func (d *edition) addSpread(reposts []change, carriers []string) {
	carriers = slices.DeleteFunc(slices.Clone(carriers), func(id string) bool { return !d.hears(id) })
	needed := 2
	if d.group.Keywords.Scores() {
		needed = d.group.Spread
	}
	i := slices.IndexFunc(reposts, func(c change) bool { return d.hears(c.target) })
	if i >= 0 && len(carriers) >= needed && d.byStory[reposts[i].Story] == nil {
		offer(d.stories, merit{float64(len(carriers))}, reposts[i]).carriers = carriers
	}
}
