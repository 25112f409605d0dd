package api

import (
	"context"
	"net/http"
	"slices"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// SnoozeRequest says how long alerts are held.
type SnoozeRequest struct {
	For radar.Value `json:"for" doc:"A duration such as 2h, or a number of seconds. 0 ends the snooze."`
}

// steerRoutes change the standing of a target, whatever its origin.
func (s *server) steerRoutes() {
	pause := func(paused bool) func(context.Context, *Named) error {
		return func(ctx context.Context, in *Named) error {
			_, err := s.steer(ctx, pausing(paused), in.ID)
			return err
		}
	}
	perform(s, route("POST /targets/{id}/pause", "pause-target", "Stop scanning a target"), pause(true))
	perform(s, route("POST /targets/{id}/resume", "resume-target", "Scan a paused target again"), pause(false))
	perform(s, route("POST /targets/{id}/snooze", "snooze-target", "Hold a target's alerts for a while"), func(ctx context.Context, in *struct {
		Named
		Body SnoozeRequest
	}) error {
		_, err := s.snooze(ctx, in.Body, in.ID)
		return err
	})
	perform(s, answering(http.StatusAccepted, route("POST /targets/{id}/scan", "scan-target", "Make a target due now")), func(ctx context.Context, in *Named) error {
		due, err := s.scanNow(ctx, in.ID)
		if err == nil && len(due.IDs) == 0 {
			return huma.Error409Conflict("the target is paused or disabled, so it would not be scanned; resume or enable it first")
		}
		return err
	})
}

// targetsNamed returns each target once. A search's id stands for all its terms.
func (s *server) targetsNamed(ids []string) (targets []*config.Target, err error) {
	plan, seen := s.Plan(), map[string]bool{}
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		named := plan.Named(id)
		if len(named) == 0 {
			return nil, missing("target", id)
		}
		for _, t := range named {
			if !seen[t.ID] {
				seen[t.ID], targets = true, append(targets, t)
			}
		}
	}
	return targets, nil
}

// steering changes one target, and reports whether it applied to it.
type steering func(context.Context, store.Tx, *config.Target) (applied bool, err error)

func (s *server) steer(ctx context.Context, change steering, ids ...string) (out bulkResult, err error) {
	targets, err := s.targetsNamed(ids)
	if err != nil {
		return out, err
	}
	err = s.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error {
		out.IDs = []string{}
		for _, t := range targets {
			if applied, err := change(ctx, tx, t); err != nil {
				return err
			} else if applied {
				out.IDs = append(out.IDs, t.ID)
			}
		}
		return nil
	})
	return out, err
}

func pausing(paused bool) steering {
	return func(ctx context.Context, tx store.Tx, t *config.Target) (bool, error) {
		return true, tx.Pause(ctx, t.ID, paused)
	}
}

func (s *server) snooze(ctx context.Context, in SnoozeRequest, ids ...string) (bulkResult, error) {
	span, err := config.ParseDuration(in.For.String())
	if err != nil {
		return bulkResult{}, invalid("body.for", err.Error())
	}
	var until time.Time
	if span > 0 {
		until = s.now().Add(span)
	}
	return s.steer(ctx, func(ctx context.Context, tx store.Tx, t *config.Target) (bool, error) {
		return true, tx.Snooze(ctx, t.ID, until)
	}, ids...)
}

func (s *server) scanNow(ctx context.Context, ids ...string) (bulkResult, error) {
	return s.steer(ctx, func(ctx context.Context, tx store.Tx, t *config.Target) (bool, error) {
		status, _, err := tx.Status(ctx, t.ID)
		if err != nil || status.Paused || !t.Enabled {
			return false, err
		}
		return true, tx.ScanNow(ctx, t.ID)
	}, ids...)
}
