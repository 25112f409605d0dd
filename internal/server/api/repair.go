package api

import (
	"context"

	"plfm-radar/internal/history/export"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
)

type repair struct {
	Fixes   []fix    `json:"fixes" nullable:"false"`
	Reason  string   `json:"reason,omitempty" doc:"Why there are no fixes."`
	Missing []string `json:"missing,omitempty" doc:"The lost fields that the fixes do not bring back; items stands for the rows."`
	Mended  []string `json:"mended,omitempty" doc:"The other broken targets of its template that the fixes mend too."`
}

type fix struct {
	Setting  string        `json:"setting" example:"fields.price"`
	Old      string        `json:"old"`
	New      string        `json:"new"`
	Reads    []radar.Value `json:"reads" nullable:"false" doc:"What the new selector reads: one value, or those of the first rows."`
	Last     []radar.Value `json:"last,omitempty" doc:"What the old selector last read."`
	Rows     int           `json:"rows,omitempty" doc:"How many rows it finds, if it selects rows."`
	Template string        `json:"template,omitempty" doc:"The template in which the selector is changed, if it is not changed in the target."`
	InFile   bool          `json:"in_file" doc:"The selector is in the configuration file, and has to be changed there."`
}

func (s *server) repairRoutes() {
	answer(s, route("POST /targets/{id}/accept", "accept-target", "Take a broken reply as the new baseline"), s.accept)
	propose := route("GET /targets/{id}/repair", "propose-repair", "Propose new selectors for a broken target")
	answer(s, propose, func(ctx context.Context, in *Named) (repair, error) {
		r, err := s.manage.ProposeRepair(ctx, access.User(ctx), in.ID)
		return repairOf(r), err
	})
	answer(s, route("POST /targets/{id}/repair", "repair-target", "Save the proposed selectors"), s.repair)
}

func (s *server) accept(ctx context.Context, in *struct {
	Named
	Confirming
}) (export.ScanRecord, error) {
	result, err := s.manage.Accept(ctx, access.User(ctx), in.ID, in.consent())
	return export.Scan(result.Scan), err
}

func (s *server) repair(ctx context.Context, in *struct {
	Named
	Confirming
}) (repair, error) {
	r, err := s.manage.Repair(ctx, access.User(ctx), in.ID, in.consent())
	return repairOf(r), err
}

func repairOf(r manage.Repair) repair {
	fixes := each(r.Fixes, func(f manage.Fix) fix {
		return fix{
			Setting: f.Setting(), Old: f.Old, New: f.New, Template: f.Template, InFile: f.InFile,
			Reads: append([]radar.Value{}, f.Reads.Values...), Last: f.Last.Values, Rows: f.Reads.Rows,
		}
	})
	return repair{Fixes: fixes, Reason: r.Why.EN, Missing: r.Missing, Mended: manage.IDs(r.Mended)}
}
