package engine

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"plfm-radar/internal/history/archive"
	"plfm-radar/internal/history/report"
	"plfm-radar/internal/history/stats"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/scan/cheapest"
)

// chore is work that `serve` repeats, and that `scan` does once after its scans.
type chore struct {
	name  string
	every time.Duration
	do    func(context.Context) error
}

func (e *Engine) chores() []chore {
	return []chore{
		{"asking the language model", time.Second, func(ctx context.Context) error { return e.Model.Work(ctx, e.Plan) }},
		{"tidying the database", time.Hour, e.Tidy},
		{"counting for the statistics", time.Minute, func(ctx context.Context) error { return stats.Tally(ctx, e.Store, e.Plan()) }},
		{"making reports", 5 * time.Second, func(ctx context.Context) error { return report.Send(ctx, e.Store, e.Plan(), e.Scanner.Now()) }},
		{"the heartbeat", time.Minute, e.heartbeat},
	}
}

func (e *Engine) attend(ctx context.Context, c chore) {
	if err := panics.Catch(func() error { return c.do(ctx) }); err != nil && ctx.Err() == nil {
		e.Log.Warn(c.name+" failed", "error", err)
	}
}

// repeatChores does each chore at its own pace until ctx ends. In a cluster only the leader does.
func (e *Engine) repeatChores(ctx context.Context) {
	var workers sync.WaitGroup
	defer workers.Wait()
	comparer := cheapest.Comparer{Store: e.Store, Scheduled: true}
	comparing := chore{"comparing shops", 3 * time.Second, func(ctx context.Context) error {
		_, err := comparer.Compare(ctx, e.Plan(), e.Scanner.Now())
		return err
	}}
	for _, c := range append(e.chores(), comparing) {
		workers.Go(func() {
			for wait := time.Second; ; wait = c.every {
				select {
				case <-ctx.Done():
					return
				case <-time.After(wait):
					e.attend(ctx, c)
				}
			}
		})
	}
}

// heartbeat tells an outside monitor that the radar works, so that its silence is noticed.
func (e *Engine) heartbeat(ctx context.Context) error {
	request := e.Plan().Heartbeat
	if request.URL == "" {
		return nil
	}
	if err := e.Check(); err != nil {
		return fmt.Errorf("it is held back while the radar does not work: %w", err)
	}
	response, err := e.Client.Send(ctx, request)
	if err == nil && response.Status >= http.StatusMultipleChoices {
		return fmt.Errorf("heartbeat_url answered HTTP %d", response.Status)
	}
	return err
}

// Tidy applies the retention: it archives, thins and deletes what is old, and gives the space back.
func (e *Engine) Tidy(ctx context.Context) error {
	now, plan := e.Scanner.Now(), e.Plan()
	// A backlog that finds the disk full must not keep the retention from making room.
	finished := e.Scanner.FinishBacklogs(ctx, plan)
	// The statistics count rows before they go.
	if err := stats.Tally(ctx, e.Store, plan); err != nil {
		return err
	}
	if plan.Model == nil { // a model that is set up later must not be sent old events
		finished = errors.Join(finished, e.Store.DropQuestions(ctx))
	}
	archived := archive.Archive{Store: e.Store, Folder: e.Archive}.Move(ctx, now, plan.Retention)
	return errors.Join(finished, archived, e.Store.Tidy(ctx, now, plan.Zone, plan.Retention))
}
