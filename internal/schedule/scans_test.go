package schedule_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/schedule"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
)

// timetable runs the scheduler with scans that only take time: 10 s on slow.example, for ever on endless.example, and none elsewhere.
type timetable struct {
	*engine.Engine
	scans *schedule.Scans

	mu      sync.Mutex
	started map[string][]time.Duration
	fault   error
}

func runTimetable(t *testing.T, yaml string, test func(*testing.T, *timetable)) {
	synctest.Test(t, func(t *testing.T) {
		tt, zero := &timetable{Engine: enginetest.Open(t, yaml), started: map[string][]time.Duration{}}, time.Now()
		tt.scans = &schedule.Scans{Store: tt.Store, Live: tt.Live, Log: tt.Log, Scan: func(ctx context.Context, job scan.Job) (scan.Result, error) {
			tt.mu.Lock()
			tt.started[job.Target.ID] = append(tt.started[job.Target.ID], time.Since(zero))
			fault := tt.fault
			tt.mu.Unlock()
			if strings.HasPrefix(job.Target.Request.Host(), "slow") {
				time.Sleep(10 * time.Second)
			}
			if strings.HasPrefix(job.Target.Request.Host(), "endless") {
				<-ctx.Done()
			}
			return scan.Result{Scan: radar.Scan{Outcome: radar.ScanOK}, DueAt: time.Now().Add(job.Target.Interval)}, fault
		}}
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		running.Go(func() { tt.scans.Run(ctx) })
		defer running.Wait()
		defer stop()
		test(t, tt)
	})
}

func (tt *timetable) after(d time.Duration, id string) string {
	time.Sleep(d)
	synctest.Wait()
	tt.mu.Lock()
	defer tt.mu.Unlock()
	return fmt.Sprint(tt.started[id])
}

func TestASlowHostDelaysOnlyItsOwnAndNotItsUrgentTargets(t *testing.T) {
	yaml := "targets:\n"
	for n := range 400 {
		yaml += fmt.Sprintf("  - {id: s%d, url: \"https://slow.example/%[1]d\"}\n", n)
	}
	yaml += "  - {id: quick, url: \"https://quick.example/\", interval: 4s}\n  - {id: urgent, url: \"https://slow.example/\", priority: high, interval: 5s}\n"
	runTimetable(t, yaml, func(t *testing.T, tt *timetable) {
		if quick, third, urgent := tt.after(13*time.Second, "quick"), tt.after(0, "s2"), tt.after(10*time.Second, "urgent"); quick != "[0s 4s 8s 12s]" || third != "[10s]" || urgent != "[0s 20s]" {
			t.Errorf("the quick host was scanned at %s, the slow one's third at %s and its urgent one at %s", quick, third, urgent)
		}
	})
}

func TestReloadsAndPausesTakeEffect(t *testing.T) {
	const first = "targets:\n  - {id: a, url: \"https://a.example/\", interval: 3s}\n"
	runTimetable(t, first, func(t *testing.T, tt *timetable) {
		time.Sleep(1100 * time.Millisecond)
		err := errors.Join(
			tt.Store.Write(t.Context(), func(ctx context.Context, tx store.Tx) error { return tx.Pause(ctx, "a", true) }),
			tt.Live.Apply(t.Context(), enginetest.File(t, first+"  - {id: b, url: \"https://b.example/\"}\n  - {id: off, url: \"https://b.example/\", enabled: false}\n")))
		if a, b, off := tt.after(10*time.Second, "a"), tt.after(0, "b"), tt.after(0, "off"); err != nil || a != "[0s]" || b != "[1.5s]" || off != "[]" {
			t.Errorf("scanned at %s, %s and %s: %v", a, b, off, err)
		}
	})
}

func TestADatabaseFaultFailsTheCheckUntilItPasses(t *testing.T) {
	runTimetable(t, `targets: [{id: a, url: "https://a.example/", interval: 1s}]`, func(t *testing.T, tt *timetable) {
		for _, fault := range []error{errors.New("disk is full"), nil} {
			tt.mu.Lock()
			tt.fault = fault
			tt.mu.Unlock()
			if tt.after(6*time.Second, "a"); !errors.Is(tt.scans.Check(), fault) {
				t.Errorf("with %v the check gives %v", fault, tt.scans.Check())
			}
		}
	})
}

func TestAScanThatOverrunsIsAStallUnlessItIsWritingItsBacklog(t *testing.T) {
	runTimetable(t, `targets: [{id: a, url: "https://endless.example/"}]`, func(t *testing.T, tt *timetable) {
		if tt.after(5*time.Minute, "a"); tt.scans.Check() == nil {
			t.Error("a scan that never ends is no stall")
		}
		err := tt.Store.Write(t.Context(), func(ctx context.Context, tx store.Tx) error {
			status, _, err := tx.Status(ctx, "a")
			return errors.Join(err, tx.AddPart(ctx, status.Row, time.Now(), store.PackedPart("[]")))
		})
		if tt.after(time.Second, "a"); err != nil || tt.scans.Check() != nil {
			t.Errorf("with a backlog the check gives %v (%v)", tt.scans.Check(), err)
		}
	})
}
