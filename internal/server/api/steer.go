package api

import (
	"context"
	"net/http"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
)

// SnoozeRequest says how long alerts are held.
type SnoozeRequest struct {
	For radar.Value `json:"for" doc:"A duration such as 2h, or a number of seconds. 0 ends the snooze."`
}

// steerRoutes change the standing of a target, whatever its origin.
func (s *server) steerRoutes() {
	pause := func(paused bool) func(context.Context, *Named) error {
		return func(ctx context.Context, in *Named) error {
			_, err := s.pause(ctx, paused, in.ID)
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
	scanTarget := route("POST /targets/{id}/scan", "scan-target", "Make a target due now")
	perform(s, answering(http.StatusAccepted, scanTarget), func(ctx context.Context, in *Named) error {
		due, err := s.scanNow(ctx, in.ID)
		if err == nil && len(due.IDs) == 0 {
			return manage.NothingToScan
		}
		return err
	})
	perform(s, route("POST /targets/{id}/ignore", "ignore-field", "Have a target stop reporting a field"), s.ignore)
	perform(s, route("POST /targets/{id}/confirm", "confirm-guess", "Keep the rules of a weak guess"), s.confirmGuess)
}

func (s *server) confirmGuess(ctx context.Context, in *Named) error {
	return s.manage.ConfirmGuess(ctx, access.User(ctx), in.ID)
}

type ignoreRequest struct {
	Field string `json:"field" doc:"The path of a field, as its events give it."`
	Event int64  `json:"event,omitempty" doc:"The event that prompted this, which is recorded as noise."`
}

func (s *server) ignore(ctx context.Context, in *struct {
	Named
	Confirming
	Body ignoreRequest
}) error {
	return s.manage.Ignore(ctx, access.User(ctx), manage.Ignoring{Target: in.ID, Field: in.Body.Field, Event: in.Body.Event}, in.consent())
}

func targetsResult(targets []*config.Target, err error) (bulkResult, error) {
	return bulkResult{IDs: manage.IDs(targets)}, err
}

func (s *server) pause(ctx context.Context, paused bool, ids ...string) (bulkResult, error) {
	return targetsResult(s.manage.Pause(ctx, access.User(ctx), sorted(ids), paused))
}

func (s *server) snooze(ctx context.Context, in SnoozeRequest, ids ...string) (bulkResult, error) {
	span, err := config.ParseDuration(in.For.String())
	if err != nil {
		return bulkResult{}, invalid("body.for", radar.Explain(err))
	}
	return targetsResult(s.manage.Snooze(ctx, access.User(ctx), sorted(ids), span))
}

func (s *server) scanNow(ctx context.Context, ids ...string) (bulkResult, error) {
	return targetsResult(s.manage.ScanNow(ctx, access.User(ctx), sorted(ids)))
}

// sorted gives a reply's ids the same order, whatever that of the request.
func sorted(ids []string) []string { return slices.Compact(slices.Sorted(slices.Values(ids))) }
