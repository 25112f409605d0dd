package scan

import (
	"crypto/sha256"
	"encoding/binary"
	"strconv"
	"time"
)

const (
	maxJitter = 5 * time.Second
	// A suspended target is probed at least this often, unless its own interval is longer.
	maxProbe = 10 * time.Minute
	// A list that shrank is looked at again this soon.
	maxRecheck = time.Minute
)

func (r *run) nextDue() time.Time {
	interval := r.Target.Interval
	var due time.Time
	switch {
	case r.status.Failures >= failingFrom:
		due = r.at.Add(probeAfter(interval, r.status.Failures))
	case r.status.Memory.Shrunk && interval > maxRecheck:
		due = r.at.Add(maxRecheck)
	case !r.Round.IsZero():
		due = r.Round.Add(interval - jitterSpan(interval))
	default:
		due = nextSlot(r.Target.RequestKey, interval, r.at)
	}
	if r.status.NotBefore.After(due) {
		return r.status.NotBefore
	}
	return due
}

// longestWait is the furthest ahead that a due time can lie, unless the clock was set back.
func (r *run) longestWait() time.Duration { return 2*max(r.Target.Interval, maxProbe) + 24*time.Hour }

// probeAfter doubles the wait with each failure from the third on.
func probeAfter(interval time.Duration, failures int) time.Duration {
	if interval >= maxProbe {
		return interval
	}
	return min(interval<<min(failures-failingFrom+1, 10), maxProbe)
}

func jitterSpan(interval time.Duration) time.Duration { return min(maxJitter, interval/10) }

// nextSlot gives each request a phase of its own within the interval, which
// spreads targets evenly and keeps those that share a reply together. A slot
// too soon after a scan that was out of step, such as the first, is passed over.
func nextSlot(key string, interval time.Duration, after time.Time) time.Time {
	phase := time.Unix(0, 0).Add(scatter(key, interval))
	slot := after.Add(interval/4).Sub(phase)/interval + 1
	return phase.Add(slot*interval + scatter(key+strconv.FormatInt(int64(slot), 10), jitterSpan(interval))).Truncate(time.Millisecond)
}

// scatter maps a text to a fixed point within a span.
func scatter(key string, span time.Duration) time.Duration {
	sum := sha256.Sum256([]byte(key))
	return time.Duration(binary.BigEndian.Uint64(sum[:]) % uint64(span))
}
