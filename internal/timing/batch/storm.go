package batch

import (
	"slices"
	"time"

	"plfm-radar/internal/radar"
)

const (
	// From this many alerts awaiting a retry, the channel counts as down.
	ailingFrom = 5
	// While it is down, each such alert puts off the next by this much more, so that its return brings no flood.
	ailingStep, maxAilingPause = 2 * time.Minute, time.Hour
	// highPause is the longest that a storm keeps a high event waiting.
	highPause = 15 * time.Second
)

// calmStorm merges the drafts of a crowded channel into one high and one normal
// alert, and lets the next ones gather for a while. A channel is crowded from
// half its rate, which leaves room for high alerts, long ones and retries.
func (p *planner) calmStorm() {
	crowded := p.Sent+p.Queued+len(p.Drafts) > (p.Rate.Count+1)/2 || p.Ailing >= ailingFrom

	var calm, high, normal []Draft
	for _, draft := range p.Drafts {
		switch {
		case draft.Kind == radar.AlertHealth: // it has a pace of its own
			calm = append(calm, draft)
		case draft.Level == radar.High:
			high = append(high, draft)
		case p.Queued == 0: // behind a queue nothing is gained by leaving now, and by waiting more can be merged
			normal = append(normal, draft)
		}
	}
	p.Drafts = slices.Concat(p.pace(high, crowded), calm, p.pace(normal, crowded))
}

// pause is how long a storm gathers the changes of a level.
func (c Channel) pause(level radar.Level) time.Duration {
	normal := min(c.Rate.Per, max(time.Minute, 2*c.Rate.Per/time.Duration(c.Rate.Count)))
	urgent := min(normal/4, highPause)
	if c.Ailing >= ailingFrom {
		down := min(time.Duration(c.Ailing)*ailingStep, maxAilingPause)
		normal, urgent = max(normal, down), down/10
	}
	if level == radar.High {
		return urgent
	}
	return normal
}

func stormTimer(level radar.Level) radar.Timer { return radar.Timer{Name: "storm:" + level.String()} }

// StormEnds is when the latest storm lets the next alert of a level leave. It may be past.
func (c Channel) StormEnds(now time.Time, level radar.Level) time.Time {
	return c.ends(now, stormTimer(level), c.pause(level))
}

// pace returns the drafts of one level as they are, merged into one, or not yet.
func (p *planner) pace(drafts []Draft, crowded bool) []Draft {
	if len(drafts) == 0 {
		return nil
	}
	merged := Draft{Kind: radar.AlertChanges, Level: drafts[0].Level}
	for _, draft := range drafts {
		merged.Deliveries, merged.Timers = append(merged.Deliveries, draft.Deliveries...), append(merged.Timers, draft.Timers...)
	}
	end := p.StormEnds(p.now, merged.Level)
	// A storm lasts for as long as each pause gathers something to merge.
	lasting := len(drafts) > 1 && p.now.Before(end.Add(p.pause(merged.Level)))
	switch {
	case p.wait(end, merged.Deliveries, radar.Say("the channel is busy", "渠道繁忙")):
		return nil
	case !crowded && !lasting:
		return drafts
	case len(drafts) == 1:
		merged.Topic = drafts[0].Topic
	}
	merged.Timers = append(merged.Timers, stormTimer(merged.Level))
	return []Draft{merged}
}
