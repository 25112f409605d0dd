package api

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"plfm-radar/internal/config"
	"plfm-radar/internal/export"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/setup"
	"plfm-radar/internal/store"
)

type snoozeRequest struct {
	For radar.Value `json:"for" doc:"A duration such as 2h, or a number of seconds. 0 ends the snooze."`
}

type repair struct {
	Fixes  []fix  `json:"fixes" nullable:"false"`
	Reason string `json:"reason,omitempty" doc:"Why there are no fixes."`
}

type fix struct {
	Setting  string `json:"setting" example:"fields.price"`
	Old      string `json:"old"`
	New      string `json:"new"`
	Template string `json:"template,omitempty" doc:"The template that holds the selector."`
	InFile   bool   `json:"in_file" doc:"The selector is in the configuration file, and has to be changed there."`
}

func (s *server) targetRoutes() {
	pausing := func(paused bool) func(context.Context, *Named) error {
		return func(ctx context.Context, in *Named) error {
			return s.steer(ctx, in.ID, func(ctx context.Context, tx store.Tx) error { return tx.Pause(ctx, in.ID, paused) })
		}
	}
	perform(s, route("POST /targets/{id}/pause", "pause-target", "Stop scanning a target"), pausing(true))
	perform(s, route("POST /targets/{id}/resume", "resume-target", "Scan a paused target again"), pausing(false))
	perform(s, route("POST /targets/{id}/snooze", "snooze-target", "Hold a target's alerts for a while"), s.snooze)
	perform(s, answering(http.StatusAccepted, route("POST /targets/{id}/scan", "scan-target", "Make a target due now")), s.scanNow)
	answer(s, route("POST /targets/{id}/accept", "accept-target", "Take a broken reply as the new baseline"), s.accept)
	answer(s, route("GET /targets/{id}/repair", "propose-repair", "Propose new selectors for a broken target"), func(ctx context.Context, in *Named) (repair, error) {
		r, err := s.proposeRepair(ctx, in.ID)
		return repairOf(r), err
	})
	answer(s, route("POST /targets/{id}/repair", "repair-target", "Save the proposed selectors"), s.repair)
}

func (s *server) target(id string) (*config.Plan, *config.Target, error) {
	plan := s.Plan()
	if t := plan.Target(id); t != nil {
		return plan, t, nil
	}
	return nil, nil, missing("target", id)
}

// steer changes the standing of a target in the plan, whatever its origin.
func (s *server) steer(ctx context.Context, id string, change func(context.Context, store.Tx) error) error {
	if _, _, err := s.target(id); err != nil {
		return err
	}
	return s.Store.Write(ctx, change)
}

func (s *server) snooze(ctx context.Context, in *struct {
	Named
	Body snoozeRequest
}) error {
	span, err := config.ParseDuration(in.Body.For.String())
	if err != nil {
		return invalid("body.for", err.Error())
	}
	var until time.Time
	if span > 0 {
		until = s.now().Add(span)
	}
	return s.steer(ctx, in.ID, func(ctx context.Context, tx store.Tx) error { return tx.Snooze(ctx, in.ID, until) })
}

func (s *server) scanNow(ctx context.Context, in *Named) error {
	_, t, err := s.target(in.ID)
	if err != nil {
		return err
	}
	status, _, err := s.Store.Status(ctx, in.ID)
	if err != nil {
		return err
	}
	if status.Paused || !t.Enabled {
		return huma.Error409Conflict("the target is paused or disabled, so it would not be scanned; resume or enable it first")
	}
	return s.Store.Write(ctx, func(ctx context.Context, tx store.Tx) error { return tx.ScanNow(ctx, in.ID) })
}

func (s *server) accept(ctx context.Context, in *Named) (record[scanShape], error) {
	plan, t, err := s.target(in.ID)
	if err != nil {
		return nil, err
	}
	result, err := s.Scanner.Accept(ctx, scan.Job{Plan: plan, Target: t})
	if cause := errors.Unwrap(err); cause != nil && radar.Explain(cause) != radar.Verbatim(cause.Error()) {
		// Only a fault of the reply is worded for people.
		return nil, s.explain(http.StatusConflict, err)
	}
	result.Target = t.ID
	return record[scanShape](export.Scan(result.Scan)), err
}

func (s *server) proposeRepair(ctx context.Context, id string) (setup.Repair, error) {
	plan, t, err := s.target(id)
	if err != nil {
		return setup.Repair{}, err
	}
	return setup.ProposeRepair(ctx, s.Store, plan, t)
}

func (s *server) repair(ctx context.Context, in *Named) (repair, error) {
	r, err := s.proposeRepair(ctx, in.ID)
	if err != nil {
		return repair{}, err
	}
	if len(r.Fixes) == 0 {
		return repair{}, s.explain(http.StatusConflict, r.Why.Err())
	}
	return repairOf(r), r.Apply(ctx, s.Live, s.Store)
}

func repairOf(r setup.Repair) repair {
	return repair{each(r.Fixes, func(f setup.Fix) fix { return fix{f.Setting(), f.Old, f.New, f.Template, f.InFile} }), r.Why.EN}
}
