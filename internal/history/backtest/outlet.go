package backtest

import (
	"slices"
	"time"

	"plfm-radar/internal/alert"
	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/timing/batch"
)

// outlet is one channel on a simulated clock, on which every send succeeds as soon as the rate allows.
type outlet struct {
	Channel
	// settings is nil for a channel that has left the plan.
	settings *config.Channel
	target   func(radar.Delivery) batch.Target
	// counts is false for the deliveries that only shape the timing: those of the warm-up, and of other groups.
	counts func(radar.Delivery) bool

	now, wake time.Time
	lastID    int64
	events    map[int64]radar.Event
	timers    map[radar.Timer]time.Time
	// queues are by target and by story, and busy those that hold something.
	queues  map[string]*queue
	stories map[int64][]*queue
	busy    []*queue
	// sends are when the latest alerts left or will leave, and health when the health alerts were made.
	sends, health []time.Time
	alerts        []Alert
	// real holds the rows of the alerts that were made.
	real map[int64]bool
}

func (r *replay) outlet(id string) *outlet {
	if r.outlets[id] == nil {
		r.outlets[id] = &outlet{
			Channel: Channel{ID: id}, settings: r.plan.Channel(id), target: alert.BatchTarget(r.plan, nil),
			counts: func(d radar.Delivery) bool { return !d.At.Before(r.Since) && r.inScope(d.Group) },
			events: map[int64]radar.Event{}, timers: map[radar.Timer]time.Time{}, real: map[int64]bool{},
			queues: map[string]*queue{}, stories: map[int64][]*queue{},
		}
	}
	return r.outlets[id]
}

// happened counts a real delivery.
func (o *outlet) happened(x store.Routing) {
	switch {
	case x.Alert != 0:
		o.real[x.Alert] = true
		o.Was.Alerts, o.Was.Events = len(o.real), o.Was.Events+1
	case !x.Reminder:
		o.Was.Waiting++
	}
}

// add takes a delivery. It is looked at once the clock moves on, together with the rest of its scan.
// One that a storm would hold anyway is left until its pause ends, or each would cost as much as all that wait.
func (o *outlet) add(d radar.Delivery, e radar.Event) {
	o.runUntil(d.At)
	if d.At.After(o.now) {
		o.now = d.At
	}
	due := o.now
	if paused := o.state().StormEnds(o.now, d.Level); paused.After(due) && !d.Type.IsHealth() {
		due = paused
	}
	o.wake = sooner(o.wake, due)
	o.hold(d, e)
}

func (o *outlet) hold(d radar.Delivery, e radar.Event) {
	o.lastID++
	d.ID = o.lastID
	o.events[d.ID] = e
	o.enqueue(d)
}

func (o *outlet) runUntil(end time.Time) {
	for !o.wake.IsZero() && o.wake.Before(end) {
		o.now, o.wake = o.wake, time.Time{}
		o.gather()
	}
}

func (o *outlet) finish(until time.Time) {
	o.runUntil(until.Add(time.Millisecond))
	for _, d := range merged(o.busy) {
		if !d.Reminder && o.counts(d) {
			o.Would.Waiting++
		}
	}
}

// free returns when the rate lets another message leave.
func (o *outlet) free() time.Time {
	times, limit := []time.Time{o.now}, o.settings.Limit
	if n := len(o.sends); n > 0 {
		times = append(times, o.sends[n-1].Add(o.settings.Gap()))
	}
	if n := len(o.sends); n >= limit.Count {
		times = append(times, o.sends[n-limit.Count].Add(limit.Per))
	}
	return slices.MaxFunc(times, time.Time.Compare)
}

func (o *outlet) state() batch.Channel {
	ch := o.settings
	return batch.Channel{Rate: ch.Limit, Quiet: ch.Quiet, Digest: ch.Digest, Sent: len(o.sends), Health: len(o.health), Timers: o.timers}
}

func (o *outlet) gather() {
	ch := o.settings
	o.sends = slices.DeleteFunc(o.sends, func(t time.Time) bool { return !t.After(o.now.Add(-ch.Limit.Per)) })
	o.health = slices.DeleteFunc(o.health, func(t time.Time) bool { return !t.After(o.now.Add(-batch.HealthSpan)) })
	if free := o.free(); free.After(o.now) {
		o.wake = free
		return
	}
	result, awake := o.plan(o.state())
	o.wake = result.Wake
	for _, d := range result.Changed {
		if d.Status == radar.DeliverySkipped {
			delete(o.events, d.ID)
		}
	}
	for _, draft := range result.Drafts {
		o.post(draft)
		o.wake = o.now // for the reminders that it left
	}
	for _, q := range awake {
		q.waiting = slices.DeleteFunc(q.waiting, func(d radar.Delivery) bool {
			_, waits := o.events[d.ID]
			return !waits
		})
	}
	if len(awake) > 0 {
		o.busy = slices.DeleteFunc(o.busy, func(q *queue) bool { return len(q.waiting) == 0 })
	}
}

func (o *outlet) post(draft batch.Draft) {
	alert := Alert{At: o.now, Channel: o.ID, Kind: draft.Kind, Level: draft.Level}
	for _, reminder := range draft.Reminders(o.now) {
		o.hold(reminder, o.events[reminder.ID])
	}
	for _, d := range draft.Deliveries {
		e := o.events[d.ID]
		delete(o.events, d.ID)
		if o.counts(d) {
			if alert.Events++; alert.Events == 1 || e.At.Before(alert.First.At) {
				alert.First = e
			}
		}
	}
	for _, timer := range draft.Timers {
		o.timers[timer] = o.now
		if timer.Target != "" {
			o.queueOf(timer.Target).timers[timer] = o.now
		}
	}
	if o.sends = append(o.sends, o.free()); draft.Kind == radar.AlertHealth {
		o.health = append(o.health, o.now)
	}
	if alert.Events > 0 {
		o.Would.add(Tally{Alerts: 1, Events: alert.Events})
		o.alerts = latest(append(o.alerts, alert))
	}
}
