package fetch

import (
	"container/list"
	"context"
	"errors"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"plfm-radar/internal/radar"
)

const (
	// maxHold is the longest Retry-After that is believed.
	maxHold = 24 * time.Hour
	// maxHoldWait is the longest hold that a scan sits out; past it, it is postponed.
	maxHoldWait = 15 * time.Second
	// minSweep is how many hosts are remembered before idle ones are looked for.
	minSweep = 64
)

// RetryAfter reads the Retry-After header, in seconds or as a date, or else the end of a
// spent quota, up to 24 hours. It reports false if that is missing, unreadable or past.
func RetryAfter(h http.Header, now time.Time) (time.Duration, bool) {
	value := strings.TrimSpace(h.Get("Retry-After"))
	if seconds, err := strconv.ParseUint(value, 10, 32); err == nil || errors.Is(err, strconv.ErrRange) {
		return min(time.Duration(seconds)*time.Second, maxHold), true
	}
	if at, err := http.ParseTime(value); err == nil && !at.Before(now) {
		return min(at.Sub(now), maxHold), true
	}
	return quotaReset(h, now)
}

// quotaReset reads the X-RateLimit headers of GitHub and many other APIs, if they say that no request is left.
func quotaReset(h http.Header, now time.Time) (time.Duration, bool) {
	// APIs give the reset as seconds from now, as a Unix time, or as one in milliseconds.
	const unixSeconds, unixMillis = 1e9, 1e12
	seconds, err := strconv.ParseFloat(h.Get("X-RateLimit-Reset"), 64)
	if err != nil || h.Get("X-RateLimit-Remaining") != "0" {
		return 0, false
	}
	if seconds >= unixMillis {
		seconds /= 1000
	}
	if seconds >= unixSeconds {
		if theirs, err := http.ParseTime(h.Get("Date")); err == nil {
			now = theirs // this machine's clock may be wrong
		}
		seconds -= float64(now.Unix())
	}
	if seconds >= 0 {
		return time.Duration(min(seconds, maxHold.Seconds()) * float64(time.Second)), true
	}
	return 0, false
}

// hosts gives scans their turns at each host:port, in order of arrival.
type hosts struct {
	mu          sync.Mutex
	interval    time.Duration
	concurrency int
	known       map[string]*host
	sweepAt     int
}

type host struct {
	active    int
	lastStart time.Time
	heldUntil time.Time
	// waiting holds a wake-up channel for each scan. Only the first watches the
	// clock, and it wakes the next as it goes.
	waiting list.List
}

func (hs *hosts) configure(interval time.Duration, concurrency int) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	hs.interval, hs.concurrency = interval, concurrency
	for _, h := range hs.known {
		h.wakeFirst()
	}
}

// enter waits for a turn at a host, which lasts until leave is called.
func (hs *hosts) enter(ctx context.Context, name string) (leave func(), err error) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	h := hs.find(name)
	wake := make(chan struct{}, 1)
	place := h.waiting.PushBack(wake)
	defer func() {
		h.waiting.Remove(place)
		h.wakeFirst()
	}()
	for ctx.Err() == nil {
		now := time.Now()
		held := h.heldUntil.Sub(now)
		if held > maxHoldWait {
			return nil, postponed(name, h.heldUntil)
		}
		var due <-chan time.Time
		if h.waiting.Front() == place && h.active < hs.concurrency {
			wait := max(held, h.lastStart.Add(hs.interval).Sub(now))
			if wait <= 0 {
				h.active++
				h.lastStart = now
				return func() { hs.leave(h) }, nil
			}
			due = time.After(wait)
		}
		hs.mu.Unlock()
		select {
		case <-wake:
		case <-due:
		case <-ctx.Done():
		}
		hs.mu.Lock()
	}
	return nil, ctx.Err()
}

func (hs *hosts) leave(h *host) {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	h.active--
	h.wakeFirst()
}

// hold keeps scans away from a host until the time given at least, and returns when the hold ends.
func (hs *hosts) hold(name string, until time.Time) time.Time {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	h := hs.find(name)
	if until.After(h.heldUntil) {
		h.heldUntil = until
		h.wakeFirst()
	}
	return h.heldUntil
}

// checkHold postpones a scan that is redirected to a held host. It never waits,
// because the scan still occupies a turn at the host it began with.
func (hs *hosts) checkHold(name string) error {
	hs.mu.Lock()
	defer hs.mu.Unlock()
	if h := hs.known[name]; h != nil && h.heldUntil.After(time.Now()) {
		return postponed(name, h.heldUntil)
	}
	return nil
}

// find returns a host's state. Each time the table has doubled, it forgets the
// hosts that it would treat the same as new ones.
func (hs *hosts) find(name string) *host {
	if h := hs.known[name]; h != nil {
		return h
	}
	if hs.known == nil {
		hs.known = map[string]*host{}
	}
	if len(hs.known) >= hs.sweepAt {
		now := time.Now()
		maps.DeleteFunc(hs.known, func(_ string, h *host) bool {
			return h.active == 0 && h.waiting.Len() == 0 && !h.heldUntil.After(now) && now.Sub(h.lastStart) >= hs.interval
		})
		hs.sweepAt = max(2*len(hs.known), minSweep)
	}
	hs.known[name] = new(host)
	return hs.known[name]
}

func (h *host) wakeFirst() {
	if first := h.waiting.Front(); first != nil {
		select {
		case first.Value.(chan struct{}) <- struct{}{}:
		default:
		}
	}
}

func postponed(name string, until time.Time) *Error {
	return &Error{Postponed: true, RetryAt: until, Cause: radar.Say(
		"%s asked for a pause, so the scan is put off for %s",
		"%s 要求暂停访问，本次扫描推迟 %s", name, time.Until(until).Round(time.Second))}
}
