package api

import (
	"context"
	"net/http"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/export"
	"plfm-radar/internal/manage/setup"
	"plfm-radar/internal/scan"
)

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

func (s *server) repairRoutes() {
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

func (s *server) accept(ctx context.Context, in *Named) (record[scanShape], error) {
	plan, t, err := s.target(in.ID)
	if err != nil {
		return nil, err
	}
	result, err := s.Scanner.Accept(ctx, scan.Job{Plan: plan, Target: t})
	result.Target = t.ID
	return record[scanShape](export.Scan(result.Scan)), err
}

func (s *server) proposeRepair(ctx context.Context, id string) (setup.Repair, error) {
	_, t, err := s.target(id)
	if err != nil {
		return setup.Repair{}, err
	}
	return setup.ProposeRepair(ctx, s.Store, t)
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
