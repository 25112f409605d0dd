package batch

import (
	"flag"
	"os"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"plfm-radar/internal/radar"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestQuietHoursEnd(t *testing.T) {
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	night, lunch := Hours{22 * 60, 8 * 60, berlin}, Hours{12 * 60, 13*60 + 30, berlin}
	for _, c := range []struct {
		hours Hours
		now   string
		left  time.Duration
	}{
		{night, "2026-01-05 21:59", 0},
		{night, "2026-01-05 22:00", 10 * time.Hour},
		{night, "2026-01-06 07:59", time.Minute},
		{night, "2026-01-06 08:00", 0},
		{night, "2026-03-28 22:00", 9 * time.Hour},
		{night, "2026-10-24 22:00", 11 * time.Hour},
		{lunch, "2026-01-05 13:00", 30 * time.Minute},
		{lunch, "2026-01-05 23:00", 0},
		{Hours{Zone: berlin}, "2026-01-05 00:00", 0},
	} {
		now, err := time.ParseInLocation("2006-01-02 15:04", c.now, berlin)
		if err != nil {
			t.Fatal(err)
		}
		if end := c.hours.End(now); end.IsZero() != (c.left == 0) || c.left > 0 && end.Sub(now) != c.left {
			t.Errorf("%v at %s ends at %s, want in %s", c.hours, c.now, end, c.left)
		}
	}
}

// Whatever the settings, following Wake alone sends every change exactly once, and never spins.
func TestEveryChangeLeavesOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		minutes := func(label string, most int) time.Duration {
			return time.Duration(rapid.IntRange(0, most).Draw(t, label)) * time.Minute
		}
		now := time.Date(2026, 1, 5, 0, 0, 0, 0, time.UTC)
		channel := Channel{
			Rate:   radar.Rate{Count: rapid.IntRange(1, 20).Draw(t, "rate"), Per: time.Minute},
			Quiet:  Hours{rapid.IntRange(0, 90).Draw(t, "from"), rapid.IntRange(0, 90).Draw(t, "to"), time.UTC},
			Digest: minutes("digest", 1) * 20, Ailing: rapid.IntRange(0, 6).Draw(t, "ailing"), Timers: map[radar.Timer]time.Time{},
		}
		target := Target{Timing: Timing{Window: minutes("window", 30), Merge: minutes("merge", 10)}, SnoozedUntil: now.Add(minutes("snooze", 20))}
		var coming, waiting []radar.Delivery
		for i, at := 0, now; i < 30; i++ {
			at = at.Add(minutes("gap", 5))
			coming = append(coming, radar.Delivery{
				ID: int64(i), Type: radar.Modified, At: at, Hold: at.Add(minutes("hold", 5)), Target: rapid.StringMatching("[abc]").Draw(t, "target"),
				Topic: rapid.StringMatching("[xy]").Draw(t, "topic"), Level: rapid.SampledFrom([]radar.Level{radar.Normal, radar.High}).Draw(t, "level"),
			})
		}
		for len(coming)+len(waiting) > 0 {
			for len(coming) > 0 && !coming[0].At.After(now) {
				waiting, coming = append(waiting, coming[0]), coming[1:]
			}
			result := Plan(now, channel, waiting, func(radar.Delivery) Target { return target })
			for _, draft := range result.Drafts {
				for _, d := range draft.Deliveries {
					i := slices.IndexFunc(waiting, func(w radar.Delivery) bool { return w.ID == d.ID })
					if i < 0 || d.Level < radar.High && !channel.Quiet.End(now).IsZero() {
						t.Fatalf("delivery %d left twice, or in quiet hours", d.ID)
					}
					waiting = slices.Delete(waiting, i, i+1)
				}
				for _, timer := range draft.Timers {
					channel.Timers[timer] = now
				}
			}
			if len(waiting) > 0 && !result.Wake.After(now) {
				t.Fatalf("%d wait at %s, and the next look is at %s", len(waiting), now, result.Wake)
			}
			if now = result.Wake; len(coming) > 0 && (now.IsZero() || coming[0].At.Before(now)) {
				now = coming[0].At
			}
		}
	})
}
