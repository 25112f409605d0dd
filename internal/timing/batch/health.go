package batch

import (
	"cmp"
	"slices"
	"time"

	"plfm-radar/internal/radar"
)

const (
	// Reminder is how often an outage is mentioned again.
	Reminder = 24 * time.Hour
	// HealthSpan is how far back Channel.Health counts.
	HealthSpan = 30 * time.Minute
	// From massOutage targets down at once, they are told of together.
	massOutage = 5
	// After freeHealthAlerts, each one waits twice as long as the last, within these bounds.
	freeHealthAlerts                 = 4
	firstHealthPause, maxHealthPause = 5 * time.Second, 5 * time.Minute
)

// IsOutage reports whether a delivery tells of a target that is down.
func IsOutage(d radar.Delivery) bool { return d.Type == radar.Failing || d.Type == radar.Broken }

// cancelRecovered drops what one target's recovery has made pointless: its
// reminders, and an outage that ended within its hold, along with the recovery itself.
func (p *planner) cancelRecovered(own []radar.Delivery) (kept []radar.Delivery) {
	skip := func(d radar.Delivery, why radar.Phrase) {
		d.Status, d.Note = radar.DeliverySkipped, why
		p.Changed = append(p.Changed, d)
	}
	recovered := radar.Say("the target recovered", "目标已恢复")
	brief := radar.Say("the target recovered within the hold", "目标在等待期内已恢复")
	// A reminder's row is made late, but its event tells which outage it is of.
	slices.SortStableFunc(own, func(a, b radar.Delivery) int { return cmp.Compare(a.Event, b.Event) })
	var outage []radar.Delivery
	for _, d := range own {
		switch {
		case IsOutage(d):
			// One reminder a day is enough for a target that is both failing and broken.
			if last := len(outage) - 1; d.Reminder && last >= 0 && outage[last].Reminder {
				skip(outage[last], radar.Say("replaced by a later reminder", "已由之后的提醒取代"))
				outage = outage[:last]
			}
			outage = append(outage, d)
		case d.Type == radar.Recovered:
			told := len(outage) == 0
			for _, o := range outage {
				switch {
				case o.Reminder:
					told = true
					skip(o, recovered)
				case d.At.Before(o.Hold):
					skip(o, brief)
				default:
					told, kept = true, append(kept, o)
				}
			}
			if outage = nil; told {
				kept = append(kept, d)
			} else {
				skip(d, brief)
			}
		default:
			kept = append(kept, d)
		}
	}
	for _, d := range outage {
		switch t := p.target(d); {
		case d.Reminder && !t.Watched:
			skip(d, radar.Say("the target is no longer watched", "目标已不再监测"))
		case d.Reminder && t.Well: // the routes were changed, and the recovery went to another channel
			skip(d, recovered)
		case d.Reminder && t.Paused:
			p.wakeAt(p.now.Add(time.Hour))
		default:
			kept = append(kept, d)
		}
	}
	return kept
}

// Reminders returns the deliveries that will repeat, a day from now, the outages that a draft leaves open.
func (d Draft) Reminders(now time.Time) (reminders []radar.Delivery) {
	recovery := map[string]int64{}
	for _, told := range d.Deliveries {
		if told.Type == radar.Recovered {
			recovery[told.Target] = max(recovery[told.Target], told.Event)
		}
	}
	for _, told := range d.Deliveries {
		if IsOutage(told) && told.Event > recovery[told.Target] {
			told.Status, told.Reminder, told.Hold, told.Note = radar.DeliveryWaiting, true, now.Add(Reminder), radar.Phrase{}
			reminders = append(reminders, told)
		}
	}
	return reminders
}

// awaitRecoveries holds the first recoveries from a mass outage, since the other targets are likely to follow.
func (p *planner) awaitRecoveries(due, stillDown []radar.Delivery) bool {
	if len(stillDown) < massOutage || slices.ContainsFunc(due, func(d radar.Delivery) bool { return d.Type != radar.Recovered }) {
		return false
	}
	first := oldest(due)
	return p.wait(first.At.Add(p.target(first).Hold), due, radar.Say("in case more targets recover", "等待其他目标恢复"))
}

// health puts the due health events of all targets in one alert.
func (p *planner) health(waiting []radar.Delivery) {
	held, due := split(waiting, func(d radar.Delivery) bool { return d.Hold.After(p.now) })
	fresh := func(d radar.Delivery) bool { return IsOutage(d) && !d.Reminder }
	if down, _ := split(waiting, fresh); len(down) >= massOutage && slices.ContainsFunc(due, fresh) {
		var early []radar.Delivery
		early, held = split(held, fresh)
		due = append(due, early...)
	}
	for i, d := range held {
		if d.Reminder {
			p.wakeAt(d.Hold)
		} else {
			p.wait(d.Hold, held[i:i+1], radar.Say("in case the target recovers", "等待目标恢复"))
		}
	}
	if len(due) == 0 || p.quiet(due) || p.awaitRecoveries(due, held) {
		return
	}
	timer := radar.Timer{Name: "health"}
	var pause time.Duration
	if extra := p.Health - freeHealthAlerts; extra >= 0 {
		pause = min(firstHealthPause<<min(extra, 10), maxHealthPause)
	}
	if p.wait(p.ends(p.now, timer, pause), due, radar.Say("gathering health events", "正在汇总健康事件")) {
		return
	}
	p.Drafts = append(p.Drafts, Draft{Kind: radar.AlertHealth, Level: radar.Normal, Deliveries: due, Timers: []radar.Timer{timer}})
}
