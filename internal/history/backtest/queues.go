package backtest

import (
	"cmp"
	"slices"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/timing/batch"
)

// queue is what waits of one target on one channel, oldest first. A queue that could send nothing
// by itself sleeps and is left out of the channel's plan, or each event would cost as much as all that waits.
type queue struct {
	waiting []radar.Delivery
	// timers are the target's own, without the channel's.
	timers map[radar.Timer]time.Time
	// until is when its sleep ends; zero if it is awake.
	until time.Time
}

func (o *outlet) queueOf(target string) *queue {
	if o.queues[target] == nil {
		o.queues[target] = &queue{timers: map[radar.Timer]time.Time{}}
	}
	return o.queues[target]
}

func (o *outlet) enqueue(d radar.Delivery) {
	q := o.queueOf(d.Target)
	if len(q.waiting) == 0 {
		o.busy = append(o.busy, q)
	}
	if d.Story != 0 && !slices.Contains(o.stories[d.Story], q) {
		o.stories[d.Story] = append(o.stories[d.Story], q)
	}
	// Whatever keeps a normal delivery past its own hold keeps a new one as long.
	isKept := func(other radar.Delivery) bool { return other.Level == radar.Normal && !other.Hold.After(o.now) }
	if d.Level == radar.High || d.Type.IsHealth() || !slices.ContainsFunc(q.waiting, isKept) {
		q.until = time.Time{}
	}
	q.waiting = append(q.waiting, d)
}

// sleep returns until when a queue would wait if it were alone; zero if it would not.
// Health events never sleep, since those of all targets are weighed together.
func (o *outlet) sleep(q *queue) time.Time {
	if slices.ContainsFunc(q.waiting, func(d radar.Delivery) bool { return d.Type.IsHealth() }) {
		return time.Time{}
	}
	ch := o.settings
	alone := batch.Plan(o.now, batch.Channel{Rate: ch.Limit, Quiet: ch.Quiet, Digest: ch.Digest, Timers: q.timers}, q.waiting, o.target)
	if len(alone.Drafts) > 0 {
		return time.Time{}
	}
	return alone.Wake
}

// plan gives what batch.Plan would for all that waits. It also returns the queues that it looked at.
func (o *outlet) plan(state batch.Channel) (result batch.Result, awake []*queue) {
	var alarm time.Time
	for _, q := range o.busy {
		if !q.until.After(o.now) {
			q.until = o.sleep(q)
		}
		if q.until.IsZero() {
			awake = append(awake, q)
		}
		alarm = sooner(alarm, q.until)
	}
	result = batch.Plan(o.now, state, merged(awake), o.target)
	if along := o.takenAlong(result.Drafts); len(along) > 0 {
		awake = append(awake, along...)
		result = batch.Plan(o.now, state, merged(awake), o.target)
	}
	result.Wake = sooner(result.Wake, alarm)
	return result, awake
}

// takenAlong wakes the queues that some drafts may take from: by a story that they share, or into a digest.
func (o *outlet) takenAlong(drafts []batch.Draft) (woken []*queue) {
	wake := func(queues []*queue) {
		for _, q := range queues {
			if !q.until.IsZero() {
				q.until, woken = time.Time{}, append(woken, q)
			}
		}
	}
	for _, draft := range drafts {
		if o.settings.Digest > 0 {
			wake(o.busy)
		}
		for _, d := range draft.Deliveries {
			wake(o.stories[d.Story])
		}
	}
	return woken
}

func merged(queues []*queue) (waiting []radar.Delivery) {
	for _, q := range queues {
		waiting = append(waiting, q.waiting...)
	}
	slices.SortFunc(waiting, func(a, b radar.Delivery) int { return cmp.Compare(a.ID, b.ID) })
	return waiting
}

// sooner takes the zero time for never.
func sooner(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
