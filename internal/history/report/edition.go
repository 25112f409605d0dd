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

// entry is an event that may get a line. For a story that has spread it says how far.
type entry struct {
	event   int64
	sources int
	firstOn string
}

func (e entry) eventID() int64 { return e.event }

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
	first   time.Time
	changes int
	hours   map[int64]int

	urgent, matches, low, stories *leaders[subject, entry]
	prices                        *leaders[priceID, *priceMove]
	// counts holds the low events without a keyword, by target and type.
	counts map[string]map[radar.EventType]int
}

func newEdition(b *builder, a audience) *edition {
	urgent := maxListed
	if b.group.ReportOnly {
		urgent = maxWithheld
	}
	list := newLeaders[subject, entry]
	return &edition{
		builder: b, audience: a, Reader: describe.Reader{Language: a.language, Zone: b.plan.Zone}, first: b.since,
		urgent: list(urgent), matches: list(maxListed), low: list(maxListed), stories: list(maxTop),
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
	about, line := subject{event: c.ID}, entry{event: c.ID}
	if arrival && c.Story != 0 {
		about = subject{story: c.Story}
	}
	story := about
	if c.Related {
		about = subject{event: c.ID}
	}
	switch {
	case c.Level > radar.Low:
		d.urgent.offer(about, merit{float64(c.Level), c.Score}, line)
		if arrival && c.Score > 0 && !d.group.ReportOnly {
			d.stories.offer(story, merit{1, c.Score}, line)
		}
	case c.Matched && !departure:
		d.matches.offer(about, merit{c.Score}, line)
	default:
		if d.counts[c.target] == nil {
			d.counts[c.target] = map[radar.EventType]int{}
		}
		d.counts[c.target][c.Type]++
		worth := merit{1}
		if departure {
			worth = merit{}
		}
		d.low.offer(subject{event: c.ID}, worth, line)
	}
	if !c.Price.To.IsNull() {
		d.addPrice(c)
	}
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
		d.stories.offer(subject{story: c.Story}, merit{float64(len(carriers)), c.Score}, entry{c.ID, len(carriers), carriers[0]})
	}
}
