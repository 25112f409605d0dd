package report

import (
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
	maxWithheld = 1000
	maxListed   = 200
	maxPrices   = 50
	maxTop      = 10
	maxOthers   = 50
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
	event int64
	high  bool
	// others are the later arrivals of its story that the same list would have had.
	others []int64
}

func (e entry) eventID() int64 { return e.event }

// reach is the group's targets that carry a story, and one of the events that it spread by.
type reach struct {
	entry
	story   int64
	targets []string
}

type priceID struct{ target, series int64 }

// priceMove is all of one price's steps in one currency.
type priceMove struct {
	trend.Summary
	currency string
	latest   int64
}

func (m *priceMove) eventID() int64 { return m.latest }

// edition gathers one audience's report from a stream of events.
type edition struct {
	*builder
	audience
	describe.Reader
	first time.Time
	// changes counts the events, and minor those in counts.
	changes, minor int
	hours          map[int64]int

	urgent, matches, low *leaders[subject, *entry]
	stories              *leaders[subject, reach]
	prices               *leaders[priceID, *priceMove]
	// counts holds the low events without a keyword, by target and type.
	counts map[string]map[radar.EventType]int
}

func newEdition(b *builder, a audience) *edition {
	urgent := maxListed
	if b.group.ReportOnly {
		urgent = maxWithheld
	}
	list := newLeaders[subject, *entry]
	return &edition{
		builder: b, audience: a, Reader: describe.Reader{Language: a.language, Zone: b.plan.Zone}, first: b.since,
		urgent: list(urgent), matches: list(maxListed), low: list(maxListed), stories: newLeaders[subject, reach](maxTop),
		prices: newLeaders[priceID, *priceMove](followedPrices),
		hours:  map[int64]int{}, counts: map[string]map[radar.EventType]int{},
	}
}

func (d *edition) add(c change) {
	d.changes++
	d.hours[c.At.Truncate(time.Hour).Unix()]++
	if c.At.Before(d.first) {
		d.first = c.At
	}
	arrival, departure := c.WholeItem && c.Type == radar.Added, c.WholeItem && c.Type != radar.Added
	about := subject{event: c.ID}
	if c.Story != 0 {
		about = subject{story: c.Story}
	}
	switch {
	case c.Level > radar.Low:
		offer(d.urgent, about, merit{float64(c.Level), c.Score}, c)
		if arrival && c.Score > 0 && !d.group.ReportOnly {
			d.stories.offer(about, merit{1, c.Score}, reach{entry: entry{event: c.ID}, story: c.Story})
		}
	case c.Matched && !departure:
		offer(d.matches, about, merit{c.Score}, c)
	default:
		if d.counts[c.target] == nil {
			d.counts[c.target] = map[radar.EventType]int{}
		}
		d.counts[c.target][c.Type]++
		d.minor++
		worth := merit{1}
		if departure {
			worth = merit{}
		}
		offer(d.low, about, worth, c)
	}
	if !c.Price.To.IsNull() {
		d.addPrice(c)
	}
}

// offer gives a change a line in a list, or adds it to the line that its story has there.
func offer(list *leaders[subject, *entry], about subject, worth merit, c change) {
	line, held := list.held(about)
	switch {
	case !held:
		line = &entry{event: c.ID}
	case c.Type == radar.Added && len(line.others) < maxOthers:
		line.others = append(line.others, c.ID)
	}
	line.high = line.high || c.Level == radar.High
	list.offer(about, worth, line)
}

func (d *edition) addPrice(c change) {
	id := priceID{c.Target, c.Price.Series}
	move, held := d.prices.held(id)
	if !held {
		move = &priceMove{}
	}
	// A step that does not start where the last ended follows a correction of the field.
	if !held || move.currency != c.Price.Currency || !move.Last.Equal(c.Price.From) {
		*move = priceMove{currency: c.Price.Currency}
		move.Add(c.At, c.Price.From)
	}
	low, high := move.Low, move.High
	move.Add(c.At, c.Price.To)
	if move.latest = c.ID; move.Low == low && move.High == high {
		return
	}
	// A sale that began and ended within the report is a move too, so the whole range counts.
	top, _ := move.High.Float()
	if bottom, _ := move.Low.Float(); top != 0 {
		d.prices.offer(id, merit{math.Abs(1 - bottom/top)}, move)
	}
}

// addSpread takes the reposts of one story, and the group's targets that carry it.
func (d *edition) addSpread(reposts []change, carriers []string) {
	carriers = slices.DeleteFunc(slices.Clone(carriers), func(id string) bool { return !d.hears(id) })
	if i := slices.IndexFunc(reposts, func(c change) bool { return d.hears(c.target) }); i >= 0 && len(carriers) > 1 {
		c := reposts[i]
		d.stories.offer(subject{story: c.Story}, merit{float64(len(carriers)), c.Score}, reach{entry{event: c.ID}, c.Story, carriers})
	}
}
