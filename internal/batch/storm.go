package batch

import (
	"time"

	"plfm-radar/internal/radar"
)

const (
	// From this many alerts awaiting a retry, the channel counts as down.
	ailingFrom = 5
	// While it is down, new alerts are made this seldom, so that its return brings no flood.
	ailingPause = 10 * time.Minute
	// highPause is the longest that a storm keeps a high event waiting.
	highPause = 15 * time.Second
)

// calmStorm merges the drafts of a crowded channel into one high and one normal
// alert, and lets the next ones gather for a while. A channel is crowded from
// half its rate, which leaves room for high alerts, long ones and retries.
func (p *planner) calmStorm() {
	pause := min(p.Rate.Per, max(time.Minute, 2*p.Rate.Per/time.Duration(p.Rate.Count)))
	pauses := map[radar.Level]time.Duration{radar.Normal: pause, radar.High: min(pause/4, highPause)}
	ailing := p.Ailing >= ailingFrom
	if ailing {
		pauses = map[radar.Level]time.Duration{radar.Normal: ailingPause, radar.High: time.Minute}
	}
	crowded := ailing || p.Sent+p.Queued+len(p.Drafts) > (p.Rate.Count+1)/2

	drafts := p.Drafts
	p.Drafts = nil
	merged := map[radar.Level]int{}
	for _, draft := range drafts {
		timer := radar.Timer{Name: "storm:" + draft.Level.String()}
		if draft.Kind == radar.AlertHealth {
			p.Drafts = append(p.Drafts, draft) // health has a pace of its own
			continue
		}
		// Behind a queue nothing is gained by leaving now, and by waiting more can be merged.
		if draft.Level < radar.High && p.Queued > 0 ||
			p.wait(p.ends(timer, pauses[draft.Level]), draft.Deliveries, radar.Say("the channel is busy", "渠道繁忙")) {
			continue
		}
		if i, found := merged[draft.Level]; found {
			into := &p.Drafts[i]
			into.Topic, into.Deliveries, into.Timers = "", append(into.Deliveries, draft.Deliveries...), append(into.Timers, draft.Timers...)
			continue
		}
		if crowded {
			merged[draft.Level], draft.Timers = len(p.Drafts), append(draft.Timers, timer)
		}
		p.Drafts = append(p.Drafts, draft)
	}
}
