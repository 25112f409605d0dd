// Package pace works out when a target is next scanned.
package pace

import (
	"crypto/sha256"
	"encoding/binary"
	"strconv"
	"time"

	"plfm-radar/internal/radar"
)

const (
	// FailingFrom is how many fetches in a row must fail before it is an outage, and the target is suspended.
	FailingFrom = 3

	maxJitter = 5 * time.Second
	// A suspended target is probed at least this often, unless its own interval is longer.
	maxProbe = 10 * time.Minute
	// A list that shrank is looked at again this soon.
	maxRecheck = time.Minute
	// A feed's ttl is believed up to this long.
	maxTTL = 24 * time.Hour
)

// Priority chooses a target's lane, and its interval where none is named.
type Priority string

// The priorities.
const (
	High   Priority = "high"
	Normal Priority = "normal"
	Low    Priority = "low"
)

// Default adjusts a kind's default interval to a priority.
func (p Priority) Default(interval time.Duration) time.Duration {
	switch p {
	case High:
		return min(interval, 5*time.Minute)
	case Low:
		return max(interval, 30*time.Minute)
	default:
		return interval
	}
}

// Pace is one target's schedule.
type Pace struct {
	// Key gives the target its phase. Targets with one key and interval fall due together.
	Key      string
	Interval time.Duration
	// HeedTTL lets a feed ask for a longer interval.
	HeedTTL  bool
	Priority Priority
	// Cron, if set, gives the next scan's time in place of the interval; so does Adaptive.
	Cron     func(after time.Time) time.Time
	Adaptive *Adaptive
	Active   Active
}

// Next returns when to scan after the scan that left a status. If round is set,
// the interval counts from it rather than keeping to the target's phase, so that
// a command which cron starts once an interval finds the target due every time.
func (p Pace) Next(s radar.Status, round time.Time) time.Time {
	interval := p.Current(s.Memory)
	var due time.Time
	switch {
	case p.Cron != nil:
		due = p.Cron(s.ScannedAt)
	case s.Failures >= FailingFrom:
		due = s.ScannedAt.Add(probeAfter(interval, s.Failures))
	case (s.Memory.Shrunk || s.Memory.Doubted && s.Failures == 0) && interval > maxRecheck:
		due = s.ScannedAt.Add(maxRecheck)
	case s.Failures > 0 && interval > maxProbe:
		// One failure must not cost a daily target its day, nor an outage take three days to be told.
		due = s.ScannedAt.Add(max(interval/4, maxProbe))
	case !round.IsZero():
		due = round.Add(interval - jitterSpan(interval))
	case p.Adaptive != nil:
		due = s.ScannedAt.Add(interval + scatter(p.Key, jitterSpan(interval)))
	default:
		due = p.bound(nextSlot(p.Key, interval, s.ScannedAt), s.ScannedAt.Add(interval), s.Memory.TTL > 0)
	}
	if s.NotBefore.After(due) {
		due = s.NotBefore
	}
	return p.Admit(due).Truncate(time.Millisecond)
}

// bound keeps a slot to what is promised, even at the cost of its phase: a high
// target waits no longer than its interval, and a ttl or a low default is not cut short.
func (p Pace) bound(slot, whole time.Time, hasTTL bool) time.Time {
	if p.Priority == High && slot.After(whole) || p.HeedTTL && (hasTTL || p.Priority == Low) && slot.Before(whole) {
		return whole
	}
	return slot
}

// Current returns the interval now in force.
func (p Pace) Current(m radar.Memory) time.Duration {
	switch {
	case p.Adaptive != nil:
		return p.Adaptive.interval(m.Rhythm, p.Interval)
	case p.HeedTTL:
		return max(p.Interval, min(m.TTL, maxTTL))
	default:
		return p.Interval
	}
}

// Admit returns t if it is within the active hours, and otherwise a moment soon after they next begin.
func (p Pace) Admit(t time.Time) time.Time {
	start := p.Active.next(t)
	switch {
	case start.Equal(t):
		return t
	case p.Cron != nil:
		for tries := 0; tries < 1000 && !start.Equal(t); tries++ {
			t = p.Cron(start.Add(-time.Second))
			start = p.Active.next(t)
		}
		return start
	default:
		return start.Add(scatter(p.Key, jitterSpan(p.Interval)))
	}
}

// probeAfter doubles the wait with each failure from the third on.
func probeAfter(interval time.Duration, failures int) time.Duration {
	if interval >= maxProbe {
		return interval
	}
	return min(interval<<min(failures-FailingFrom+1, 10), maxProbe)
}

func jitterSpan(interval time.Duration) time.Duration { return min(maxJitter, interval/10) }

// nextSlot gives each key a phase of its own within the interval, which spreads
// targets evenly. A slot too soon after a scan that was out of step, such as the first, is passed over.
func nextSlot(key string, interval time.Duration, after time.Time) time.Time {
	phase := time.Unix(0, 0).Add(scatter(key, interval))
	slot := after.Add(interval/4).Sub(phase)/interval + 1
	return phase.Add(slot*interval + scatter(key+strconv.FormatInt(int64(slot), 10), jitterSpan(interval)))
}

// scatter maps a text to a fixed point within a span.
func scatter(key string, span time.Duration) time.Duration {
	sum := sha256.Sum256([]byte(key))
	return time.Duration(binary.BigEndian.Uint64(sum[:]) % uint64(max(span, 1)))
}
