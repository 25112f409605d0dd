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

var (
	tooManyEvents = radar.Say("more than the limit of 250,000 rows and values changed at once; select less of the reply, "+
		"or accept the page as it is now", "一次变化的行和值超过 250,000 个的上限；请缩小选择范围，或接受页面现在的样子")
	tooManySteps = radar.Say("more than the limit of 500,000 numbers are new or have moved; select less of the reply",
		"新增或变动的数字超过 500,000 个的上限；请缩小选择范围")
)

// isFull reports whether a bounded comparison has passed a limit, so that it need keep nothing more.
func (c *comparison) isFull() bool {
	switch {
	case !c.Bounded:
	case len(c.Events) > maxEvents:
		c.Excess = tooManyEvents
	case len(c.Steps) > maxSteps:
		c.Excess = tooManySteps
	}
	return !c.Excess.IsZero()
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
	c.Events = slices.Grow(c.Events, min(len(rows.old)+len(rows.fresh)-2*paired, maxEvents+1))
}
