package diff

import (
	"slices"

	"plfm-radar/internal/radar"
)

// A change takes about a kilobyte until its scan is recorded, and a step half of that.
const (
	maxEvents = 250_000
	maxSteps  = 500_000
)

// Flood stands for more changes than a small machine can hold as events.
type Flood struct {
	Counts  map[radar.EventType]int
	Example radar.Event
}

// overflows counts an event that a bounded comparison has no room for.
func (c *comparison) overflows(kind radar.EventType) bool {
	if !c.Bounded || len(c.Events) < maxEvents {
		return false
	}
	if c.Flood == nil {
		c.Flood = &Flood{Counts: map[radar.EventType]int{}, Example: c.Events[0]}
	}
	c.Flood.Counts[kind]++
	return true
}

// joinFlood counts in the events that did find room, whose memory is needed to store so large a snapshot.
func (c *comparison) joinFlood() {
	if c.Flood == nil {
		return
	}
	for i := range c.Events {
		c.Flood.Counts[c.Events[i].Type]++
	}
	c.Events = nil
}

// hasRoomForSteps is false once a bounded comparison has its fill of them. The history then keeps the snapshot for the rest.
func (c *comparison) hasRoomForSteps() bool {
	isFull := c.Bounded && len(c.Steps) >= maxSteps
	c.Changed = c.Changed || isFull
	return !isFull
}

// reserveEvents makes room for the rows that came and went at once, since growing to that size would take twice the memory.
func (c *comparison) reserveEvents(rows *alignment) {
	if c.Edit.all || c.Edit.rows {
		return
	}
	paired := 0
	for _, j := range rows.from {
		if j != absent {
			paired++
		}
	}
	c.Events = slices.Grow(c.Events, min(len(rows.old)+len(rows.fresh)-2*paired, maxEvents))
}
