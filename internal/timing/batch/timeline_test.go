package batch

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
)

var midnight = time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)

// arrivals reads events such as "12 a high price": a minute, a target, what it is, and a topic.
// They are numbered from 1. A scored event and an outage are held for five minutes.
func arrivals(t *testing.T, script string) (coming []radar.Delivery) {
	for i, line := range strings.Split(script, ", ") {
		words := append(strings.Fields(line), "")
		minute, err := strconv.Atoi(words[0])
		if err != nil {
			t.Fatal(err)
		}
		id := int64(i + 1)
		d := radar.Delivery{ID: id, Event: id, At: midnight.Add(time.Duration(minute) * time.Minute), Target: words[1], Type: radar.Modified, Level: radar.Normal, Topic: words[3]}
		switch what := radar.EventType(words[2]); {
		case what == "high":
			d.Level = radar.High
		case what.IsHealth():
			d.Type = what
		}
		if words[2] == "scored" || IsOutage(d) {
			d.Hold = d.At.Add(5 * time.Minute)
		}
		coming = append(coming, d)
	}
	return coming
}

// play returns each alert of two days as its minute and its events.
func play(channel Channel, target Target, coming []radar.Delivery) string {
	var alerts []string
	var waiting []radar.Delivery
	settle := func(d radar.Delivery) {
		waiting = slices.DeleteFunc(waiting, func(w radar.Delivery) bool { return w.ID == d.ID })
	}
	for now := midnight; now.Before(midnight.Add(48 * time.Hour)); now = now.Add(time.Minute) {
		for ; len(coming) > 0 && !coming[0].At.After(now); coming = coming[1:] {
			waiting = append(waiting, coming[0])
		}
		result := Plan(now, channel, waiting, func(radar.Delivery) Target { return target })
		for _, d := range result.Changed {
			if d.Status == radar.DeliverySkipped {
				settle(d)
			}
		}
		for _, draft := range result.Drafts {
			var events []int64
			for _, d := range draft.Deliveries {
				settle(d)
				events = append(events, d.Event)
			}
			for _, timer := range draft.Timers {
				channel.Timers[timer] = now
			}
			slices.Sort(events)
			waiting, alerts = append(waiting, draft.Reminders(now)...), append(alerts, fmt.Sprint(now.Sub(midnight).Minutes(), events))
		}
	}
	return strings.Join(alerts, ", ")
}

func TestWhenAnAlertLeaves(t *testing.T) {
	quiet := func(c *Channel, _ *Target) { c.Quiet.To = 60 }
	for _, c := range []struct {
		name, script, want string
		set                func(*Channel, *Target)
	}{
		{"one scan, one alert", "0 a normal, 0 a normal, 0 b normal", "0 [1 2], 0 [3]", nil},
		{"a summary opens the next window", "0 a normal, 5 a normal, 20 a normal, 31 a normal", "0 [1], 30 [2 3], 60 [4]", nil},
		{"a first again after an empty window", "0 a normal, 31 a normal", "0 [1], 31 [2]", nil},
		{"high takes the waiting along", "0 a normal, 1 a normal, 2 a high price", "0 [1], 2 [2 3]", nil},
		{"high merges by topic", "0 a high price, 2 a high price, 3 a high stock, 4 a high price", "0 [1], 3 [3], 10 [2 4]", nil},
		{"scored items wait, and leave together", "0 a scored, 3 a scored", "5 [1 2]", nil},
		{"a recovery within the hold", "0 a failing, 3 a recovered", "", nil},
		{"a reminder a day", "0 a failing, 1500 a recovered", "5 [1], 1445 [1], 1500 [2]", nil},
		{"health is apart from the window", "0 a normal, 1 a stale, 2 a normal", "0 [1], 1 [2], 30 [3]", nil},
		{"a mass outage", "0 a failing, 1 b failing, 2 c broken, 3 d failing, 4 e failing", "5 [1 2 3 4 5], 1445 [1 2 3 4 5]", nil},
		{"no reminder while paused", "0 a broken", "5 [1]", func(_ *Channel, t *Target) { t.Paused = true }},
		{"no reminder once removed", "0 a broken", "5 [1]", func(_ *Channel, t *Target) { t.Watched = false }},
		{"only high in quiet hours", "0 a normal, 1 a high price, 2 b stale", "1 [2], 60 [3], 60 [1]", quiet},
		{"a snooze holds high too", "0 a normal, 1 a high price", "20 [1 2]", func(_ *Channel, t *Target) { t.SnoozedUntil = midnight.Add(20 * time.Minute) }},
		{"a digest", "0 a normal, 10 b scored, 11 c high price", "11 [3], 60 [1 2]", func(c *Channel, _ *Target) { c.Digest = time.Hour }},
		{"a storm", "0 a normal, 0 b normal, 0 c high price, 0 d high price", "0 [3 4], 0 [1 2]", func(c *Channel, _ *Target) { c.Rate.Count = 4 }},
		{"a channel that is down", "0 a normal, 1 b normal, 2 c normal", "0 [1], 10 [2 3]", func(c *Channel, _ *Target) { c.Ailing = 5 }},
	} {
		t.Run(c.name, func(t *testing.T) {
			channel := Channel{Rate: radar.Rate{Count: 20, Per: time.Minute}, Quiet: Hours{Zone: time.UTC}, Timers: map[radar.Timer]time.Time{}}
			target := Target{Timing: Timing{Window: 30 * time.Minute, Hold: 5 * time.Minute, Merge: 10 * time.Minute}, Watched: true}
			if c.set != nil {
				c.set(&channel, &target)
			}
			if got := play(channel, target, arrivals(t, c.script)); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAHeldEventSaysUntilWhenAndWhy(t *testing.T) {
	channel := Channel{Rate: radar.Rate{Count: 20, Per: time.Minute}, Quiet: Hours{Zone: time.FixedZone("", 8*3600)}}
	for snooze, want := range map[time.Duration]string{0: "held until 08:05 (gathering related items)", 20 * time.Hour: "held until 01-06 04:00 (snoozed)"} {
		target := func(radar.Delivery) Target { return Target{SnoozedUntil: midnight.Add(snooze)} }
		changed := Plan(midnight, channel, arrivals(t, "0 a scored"), target).Changed
		if len(changed) != 1 || changed[0].Note.EN != want {
			t.Fatalf("got %+v, want %q", changed, want)
		}
		if again := Plan(midnight, channel, changed, target).Changed; len(again) > 0 {
			t.Errorf("the same note is written again: %+v", again)
		}
	}
}
