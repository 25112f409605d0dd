// Package batch decides which waiting events leave a channel now, and which travel together.
package batch

import (
	"fmt"
	"slices"
	"time"

	"plfm-radar/internal/radar"
)

// Timing is the three waits of one target.
type Timing struct{ Window, Hold, Merge time.Duration }

// Target is what batching needs to know of a delivery's target.
type Target struct {
	Timing
	SnoozedUntil time.Time
	// Watched is false once the target is removed or switched off, and Well is true if it
	// can be read again. Either ends its reminders, and Paused suspends them.
	Watched, Well, Paused bool
}

// Channel is one channel's settings and recent past.
type Channel struct {
	Rate  radar.Rate
	Quiet Hours
	// Digest, if set, gathers the normal events of all targets for that long.
	Digest time.Duration
	// Sent counts the messages within the rate's period, and Health the health alerts within HealthSpan.
	Sent, Health int
	// Queued counts the alerts that are due and not yet sent, and Ailing those that await a retry while the channel fails.
	Queued, Ailing int
	Timers         map[radar.Timer]time.Time
}

// Draft is an alert to be.
type Draft struct {
	Kind  radar.AlertKind
	Level radar.Level
	// Topic is set when several of one target's high events share it.
	Topic      string
	Deliveries []radar.Delivery
	// Timers start anew when it leaves.
	Timers []radar.Timer
}

// Result is what to do now.
type Result struct {
	// Drafts have the high ones first.
	Drafts []Draft
	// Changed are the deliveries that were skipped, or that now wait for another reason.
	Changed []radar.Delivery
	// Wake is when to look again, even if nothing arrives; zero if nothing waits for a time.
	Wake time.Time
}

// Plan sorts a channel's waiting deliveries, given oldest first, into alerts.
func Plan(now time.Time, channel Channel, waiting []radar.Delivery, target func(radar.Delivery) Target) Result {
	p := planner{now: now, Channel: channel, target: target, notes: map[int64]radar.Phrase{}}
	var health []radar.Delivery
	for _, own := range radar.GroupBy(waiting, func(d radar.Delivery) string { return d.Target }) {
		ailments, changes := split(own, func(d radar.Delivery) bool { return d.Type.IsHealth() })
		ailments = p.cancelRecovered(ailments)
		if until := target(own[0]).SnoozedUntil; p.wait(until, slices.Concat(ailments, changes), radar.Say("snoozed", "已暂停提醒")) {
			continue
		}
		health = append(health, ailments...)
		aside, changes := split(changes, func(d radar.Delivery) bool { return d.Level == radar.Low })
		p.aside = append(p.aside, aside...)
		p.changes(changes)
	}
	p.digest()
	p.joinStories()
	p.health(health)
	p.calmStorm()
	for _, d := range waiting {
		if note, waits := p.notes[d.ID]; waits && note != d.Note {
			d.Note = note
			p.Changed = append(p.Changed, d)
		}
	}
	return p.Result
}

type planner struct {
	Channel
	Result
	now    time.Time
	target func(radar.Delivery) Target
	// gathered are the normal events that wait for the digest.
	gathered []radar.Delivery
	// aside are those that the language model made low. A digest takes them along.
	aside []radar.Delivery
	// gathering are those that wait for their target's window, or their hold.
	gathering []radar.Delivery
	notes     map[int64]radar.Phrase
}

func (p *planner) wakeAt(t time.Time) {
	if p.Wake.IsZero() || t.Before(p.Wake) {
		p.Wake = t
	}
}

// wait reports whether until is still ahead, and if so notes why the deliveries are held.
func (p *planner) wait(until time.Time, held []radar.Delivery, why radar.Phrase) bool {
	if !until.After(p.now) || len(held) == 0 {
		return false
	}
	p.wakeAt(until)
	local, layout := until.In(p.Quiet.Zone), "15:04"
	if local.YearDay() != held[0].At.In(p.Quiet.Zone).YearDay() {
		layout = "01-02 15:04"
	}
	note := radar.Say("held until %s (%s)", "暂缓到 %s（%s）", local.Format(layout), why)
	for _, d := range held {
		p.notes[d.ID] = note
	}
	return true
}

// ends is when a timer of the given length runs out; the zero time if it never ran.
func (c Channel) ends(now time.Time, timer radar.Timer, length time.Duration) time.Time {
	since, ran := c.Timers[timer]
	if !ran || since.After(now.Add(length)) { // the latter only after the clock was set back
		return time.Time{}
	}
	return since.Add(length)
}

func (p *planner) quiet(held []radar.Delivery) bool {
	return p.wait(p.Quiet.End(p.now), held, radar.Say("quiet hours", "免打扰时段"))
}

// changes plans one target's high and normal events.
func (p *planner) changes(own []radar.Delivery) {
	if len(own) == 0 {
		return
	}
	high, normal := split(own, func(d radar.Delivery) bool { return d.Level == radar.High })
	draft := p.urgent(high)
	window := radar.Timer{Target: own[0].Target, Name: "window"}
	var windowEnd time.Time
	if len(normal) > 0 {
		windowEnd = p.ends(p.now, window, p.target(normal[0]).Window)
	}
	leaving := normal
	switch {
	case p.quiet(normal):
		leaving = nil
	case len(draft.Deliveries) > 0: // the high events take them along
	case p.Digest > 0:
		p.gathered, leaving = append(p.gathered, normal...), nil
	case p.wait(windowEnd, normal, radar.Say("for the summary", "等待汇总")):
		p.gathering, leaving = append(p.gathering, normal...), nil
	default:
		leaving = p.pastHold(normal)
	}
	if len(leaving) > 0 && !windowEnd.After(p.now) {
		draft.Timers = append(draft.Timers, window)
	}
	if draft.Deliveries = append(draft.Deliveries, leaving...); len(draft.Deliveries) > 0 {
		p.Drafts = append(p.Drafts, draft)
	}
}

// urgent starts a draft with the high events whose topic is not being merged.
func (p *planner) urgent(high []radar.Delivery) Draft {
	draft := Draft{Kind: radar.AlertChanges, Level: radar.Normal}
	for _, same := range radar.GroupBy(high, func(d radar.Delivery) string { return d.Topic }) {
		// A field's path can be longer than a database key may be.
		merge := radar.Timer{Target: same[0].Target, Name: fmt.Sprintf("merge:%.200s", same[0].Topic)}
		end := p.ends(p.now, merge, p.target(same[0]).Merge)
		if p.wait(end, same, radar.Say("merging high events of one topic", "合并同一主题的重要变化")) {
			continue
		}
		if draft.Topic == "" && len(same) > 1 {
			draft.Topic = same[0].Topic
		}
		draft.Level, draft.Deliveries, draft.Timers = radar.High, append(draft.Deliveries, same...), append(draft.Timers, merge)
	}
	return draft
}

// pastHold returns the events whose hold is over. The first held one to leave
// takes the others along, which would otherwise miss the window that it opens.
func (p *planner) pastHold(normal []radar.Delivery) []radar.Delivery {
	held, ready := split(normal, func(d radar.Delivery) bool { return d.Hold.After(p.now) })
	if slices.ContainsFunc(ready, func(d radar.Delivery) bool { return !d.Hold.IsZero() && p.target(d).Window > 0 }) {
		return normal
	}
	p.gathering = append(p.gathering, held...)
	for i, d := range held {
		p.wait(d.Hold, held[i:i+1], radar.Say("gathering related items", "等待相关条目"))
	}
	return ready
}

func (p *planner) digest() {
	var due time.Time
	switch {
	case len(p.gathered) > 0:
		due = oldest(p.gathered).At.Add(p.Digest)
	case len(p.aside) > 0: // by themselves they are worth one message a day
		due = oldest(p.aside).At.Add(max(p.Digest, 24*time.Hour))
	default:
		return
	}
	all := slices.Concat(p.gathered, p.aside)
	if !p.wait(due, all, radar.Say("for the digest", "等待定时汇总")) && !p.quiet(all) {
		p.Drafts = append(p.Drafts, Draft{Kind: radar.AlertChanges, Level: radar.Normal, Deliveries: all})
	}
}

func oldest(deliveries []radar.Delivery) radar.Delivery {
	return slices.MinFunc(deliveries, func(a, b radar.Delivery) int { return a.At.Compare(b.At) })
}

func split(deliveries []radar.Delivery, test func(radar.Delivery) bool) (yes, no []radar.Delivery) {
	for _, d := range deliveries {
		if test(d) {
			yes = append(yes, d)
		} else {
			no = append(no, d)
		}
	}
	return yes, no
}
