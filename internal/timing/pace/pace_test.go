package pace_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/timing/pace"
)

// It is a Thursday.
var noon = time.Date(2026, 3, 5, 12, 0, 0, 0, time.UTC)

func next(p pace.Pace, s radar.Status) time.Duration {
	s.ScannedAt = noon
	return p.Next(s, time.Time{}).Sub(noon)
}

func TestTargetsSpreadEvenlyAndKeepTheirInterval(t *testing.T) {
	var tenths [10]int
	for n := range 2000 {
		p := pace.Pace{Key: strconv.Itoa(n), Interval: time.Minute}
		first := p.Next(radar.Status{ScannedAt: noon}, time.Time{})
		tenths[first.Second()/6]++
		second := p.Next(radar.Status{ScannedAt: first.Add(2 * time.Second)}, time.Time{})
		if gap := second.Sub(first); (gap - time.Minute).Abs() > 5*time.Second {
			t.Fatalf("scans are %s apart", gap)
		}
	}
	if slices.Min(tenths[:]) < 160 || slices.Max(tenths[:]) > 240 {
		t.Errorf("targets in each tenth of the minute: %v", tenths)
	}
}

func TestASuspendedTargetIsProbedLessAndLess(t *testing.T) {
	for failures, want := range map[int]time.Duration{3: 2 * time.Minute, 4: 4 * time.Minute, 6: 10 * time.Minute, 5000: 10 * time.Minute} {
		if got := next(pace.Pace{Interval: time.Minute}, radar.Status{Failures: failures}); got != want {
			t.Errorf("after %d failures: %s", failures, got)
		}
	}
	if got := next(pace.Pace{Interval: time.Hour}, radar.Status{Failures: 9}); got != time.Hour {
		t.Errorf("an hourly target: %s", got)
	}
	if got := next(pace.Pace{Interval: time.Minute}, radar.Status{Failures: 1, NotBefore: noon.Add(time.Hour)}); got != time.Hour {
		t.Errorf("after Retry-After: %s", got)
	}
}

func TestASlowTargetTriesAgainWithinItsInterval(t *testing.T) {
	for interval, want := range map[time.Duration]time.Duration{24 * time.Hour: 6 * time.Hour, time.Hour: 15 * time.Minute, 30 * time.Minute: 10 * time.Minute} {
		for failures := 1; failures < pace.FailingFrom; failures++ {
			if got := next(pace.Pace{Interval: interval}, radar.Status{Failures: failures}); got != want {
				t.Errorf("every %s, after %d failures: %s", interval, failures, got)
			}
		}
	}
}

func TestFeedTTL(t *testing.T) {
	memory := radar.Memory{TTL: time.Hour}
	if heeded, named := (pace.Pace{Interval: time.Minute, HeedTTL: true}).Current(memory), (pace.Pace{Interval: time.Minute}).Current(memory); heeded != time.Hour || named != time.Minute {
		t.Errorf("got %s and %s", heeded, named)
	}
}

func TestPromisedGapsHoldInAnyPhase(t *testing.T) {
	for n := range 100 {
		key := strconv.Itoa(n)
		high := next(pace.Pace{Key: key, Interval: 5 * time.Minute, Priority: pace.High}, radar.Status{})
		low := next(pace.Pace{Key: key, Interval: 30 * time.Minute, Priority: pace.Low, HeedTTL: true}, radar.Status{})
		feed := next(pace.Pace{Key: key, Interval: 10 * time.Minute, HeedTTL: true}, radar.Status{Memory: radar.Memory{TTL: time.Hour}})
		if high > 5*time.Minute || low < 30*time.Minute || feed < time.Hour {
			t.Fatalf("high waits %s, low %s, and a feed with a ttl of an hour %s", high, low, feed)
		}
	}
}

func TestActiveHours(t *testing.T) {
	const weekdays = 0b0111110
	for name, c := range map[string]struct {
		active pace.Active
		at     time.Time
		want   time.Time
	}{
		"inside":         {pace.Active{From: 540, To: 1080}, noon, noon},
		"in the evening": {pace.Active{From: 540, To: 1080}, noon.Add(7 * time.Hour), noon.Add(21 * time.Hour)},
		"past midnight":  {pace.Active{From: 1320, To: 120}, noon.Add(13 * time.Hour), noon.Add(13 * time.Hour)},
		"on Saturday":    {pace.Active{From: 540, To: 1080, Days: weekdays}, noon.AddDate(0, 0, 2), noon.AddDate(0, 0, 4).Add(-3 * time.Hour)},
	} {
		c.active.Zone = time.UTC
		if got := (pace.Pace{Interval: time.Minute, Active: c.active}).Admit(c.at); got.Before(c.want) || got.Sub(c.want) > 5*time.Second {
			t.Errorf("%s: got %s", name, got)
		}
	}
}

// source returns the moments of a week at which it changes: at random, perHour on average, in bursts of a size within about half an hour.
func source(chance *rand.Rand, perHour float64, burst int) (changes []time.Time) {
	hours := func(h float64) time.Duration { return time.Duration(h * float64(time.Hour)) }
	for at := chance.ExpFloat64() / perHour; at < 168; at += chance.ExpFloat64() / perHour {
		for n, within := 0, at; n < burst; n, within = n+1, within+chance.ExpFloat64()*0.5/float64(burst) {
			changes = append(changes, noon.Add(hours(within)))
		}
	}
	slices.SortFunc(changes, time.Time.Compare)
	return changes
}

// week returns the requests that a pace makes over the sources, and the mean delay in noticing a change.
func week(p pace.Pace, sources [][]time.Time) (requests int, delay time.Duration) {
	count := 0
	for n, changes := range sources {
		p.Key, count = strconv.Itoa(n), count+len(changes)
		for s := (radar.Status{ScannedAt: noon}); len(changes) > 0 || s.ScannedAt.Sub(noon) < 168*time.Hour; requests++ {
			at, found := p.Next(s, time.Time{}), 0
			for ; len(changes) > 0 && changes[0].Before(at); changes, found = changes[1:], found+1 {
				delay += at.Sub(changes[0])
			}
			s.Memory.Rhythm, s.ScannedAt = pace.Observe(s.Memory.Rhythm, at.Sub(s.ScannedAt), found), at
		}
	}
	return requests, delay / time.Duration(count)
}

func TestAdaptiveScansLessForTheSameDelay(t *testing.T) {
	chance := rand.New(rand.NewPCG(7, 7))
	var sources [][]time.Time
	for range 10 {
		sources = append(sources, source(chance, 10, 1), source(chance, 1.0/12, 8), source(chance, 1.0/48, 1))
	}
	adaptive, delay := week(pace.Pace{Interval: 10 * time.Minute, Adaptive: &pace.Adaptive{Min: time.Minute, Max: 2 * time.Hour}}, sources)
	fixed, fixedDelay := week(pace.Pace{Interval: 2 * delay}, sources)
	ratio := float64(adaptive) / float64(fixed)
	t.Logf("adaptive: %d requests, mean delay %s; fixed: %d requests, mean delay %s; ratio %.2f", adaptive, delay.Round(time.Second), fixed, fixedDelay.Round(time.Second), ratio)
	if ratio > 0.5 || (delay-fixedDelay).Abs() > delay/20 {
		t.Error("adaptive scheduling should make at most half the requests for the same delay")
	}
}
