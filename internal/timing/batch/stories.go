package batch

import (
	"slices"

	"plfm-radar/internal/radar"
)

// joinStories puts all that is known of a story in the first message that tells of it. Nothing leaves later for that:
// drafts that share a story become one, and take along what only waits to be gathered.
func (p *planner) joinStories() {
	var joined []Draft
	draftOf := map[int64]int{}
	for _, draft := range p.Drafts {
		at := len(joined)
		for _, d := range draft.Deliveries {
			if other, told := draftOf[d.Story]; told {
				at = min(at, other)
			}
		}
		if at == len(joined) {
			draft.Deliveries, draft.Timers = slices.Clip(draft.Deliveries), slices.Clip(draft.Timers) // takeIn appends
			joined = append(joined, draft)
		} else {
			joined[at].takeIn(draft)
		}
		for _, d := range draft.Deliveries {
			if d.Story != 0 {
				draftOf[d.Story] = at
			}
		}
	}
	for _, d := range p.gathering {
		if at, told := draftOf[d.Story]; told {
			joined[at].takeIn(Draft{Deliveries: []radar.Delivery{d}})
			delete(p.notes, d.ID)
		}
	}
	p.Drafts = joined
}

func (d *Draft) takeIn(other Draft) {
	d.Level = max(d.Level, other.Level)
	d.Topic = ""
	d.Deliveries = append(d.Deliveries, other.Deliveries...)
	d.Timers = append(d.Timers, other.Timers...)
}
