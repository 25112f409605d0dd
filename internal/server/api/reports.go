package api

import (
	"cmp"
	"context"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/backtest"
	"plfm-radar/internal/history/report"
	"plfm-radar/internal/history/stats"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/store"
)

// Recent is the start of a span that ends now.
type Recent struct {
	Since string `query:"since" doc:"RFC 3339, a date, or a span back from now such as 7d."`
	Group string `query:"group" doc:"Only this group."`
}

func (s *server) reportRoutes() {
	answer(s, route("GET /reports", "list-reports", "Build each group's report as of now, and send nothing"), s.reports)
	answer(s, route("GET /stats", "get-stats", "Count what was read, sent and opened"), s.stats)
	answer(s, route("POST /backtest", "run-backtest", "Replay the history under the saved rules or a draft"), s.backtest)
}

// recent returns a nil group if none is named.
func (s *server) recent(plan *config.Plan, in Recent) (since time.Time, group *config.Group, err error) {
	if in.Group != "" {
		if group = plan.Group(in.Group); group == nil {
			return since, nil, missing("group", in.Group)
		}
	}
	since, err = s.when("since", in.Since)
	return since, group, err
}

type reportQuery struct {
	Recent
	Period   report.Period  `query:"period" enum:"daily,weekly" default:"daily"`
	Language radar.Language `query:"language" enum:"en,zh"`
	All      bool           `query:"all" doc:"Lift the usual limit on a section's lines."`
}

func (s *server) buildReports(ctx context.Context, in *reportQuery) ([]*report.Report, error) {
	view := s.view(ctx)
	plan := view.Plan
	since, only, err := s.recent(plan, in.Recent)
	if err != nil {
		return nil, err
	}
	groups := report.Groups(plan)
	if only != nil {
		groups = []*config.Group{only}
	}
	options := report.Options{Period: in.Period, Since: since, Now: s.now(), Language: in.Language, All: in.All}
	return report.BuildAll(ctx, view.Store, plan, groups, options)
}

func (s *server) reports(ctx context.Context, in *reportQuery) (page[report.Report], error) {
	reports, err := s.buildReports(ctx, in)
	return page[report.Report]{Data: each(reports, func(r *report.Report) report.Report { return *r })}, err
}

func (s *server) stats(ctx context.Context, in *Recent) (stats.Stats, error) {
	view := s.view(ctx)
	plan := view.Plan
	since, only, err := s.recent(plan, *in)
	if err != nil {
		return stats.Stats{}, err
	}
	return stats.Read(ctx, view.Store, plan, stats.Options{Since: since, Now: s.now(), Group: only})
}

type backtestRequest struct {
	Target radar.Value `json:"target,omitempty" doc:"A TargetDefinition to try in place of the one with its id."`
	Group  radar.Value `json:"group,omitempty" doc:"A GroupDefinition to try in place of the one with its id, or as a new one."`
}

func (s *server) backtest(ctx context.Context, in *struct {
	Recent
	Target string `query:"target" doc:"Only this target."`
	Body   *backtestRequest
}) (out backtest.Result, err error) {
	view := s.view(ctx)
	plan := view.Plan
	if in.Body != nil {
		if plan, err = s.draft(ctx, *in.Body); err != nil {
			return out, err
		}
	}
	since, _, err := s.recent(plan, in.Recent)
	if in.Target != "" && plan.Target(in.Target) == nil {
		err = cmp.Or(err, missing("target", in.Target))
	}
	if err != nil {
		return out, err
	}
	return backtest.Run(ctx, view.Store, plan, backtest.Options{Since: since, Now: s.now(), Target: in.Target, Group: in.Group})
}

// draft returns the plan that saving a backtest's definitions would give.
func (s *server) draft(ctx context.Context, in backtestRequest) (*config.Plan, error) {
	var changes []manage.Change
	for _, sent := range (radar.Fields{{Name: string(store.KindGroup), Value: in.Group}, {Name: string(store.KindTarget), Value: in.Target}}) {
		if sent.Value.IsNull() {
			continue
		}
		if sent.Value.Kind() != radar.ObjectValue {
			return nil, invalid("body."+sent.Name, radar.Say("the %s must be a whole definition; to name a saved one, use the query",
				"%s 必须是完整的定义；要指定已保存的，请使用查询参数", sent.Name))
		}
		kind, settings := store.DefinitionKind(sent.Name), sent.Value.Object()
		old, err := s.manage.Definition(ctx, access.User(ctx), kind, settings.Get("id").String())
		if err != nil && manage.ReasonOf(err) != manage.Missing {
			return nil, err
		}
		changes = append(changes, manage.Change{Kind: kind, ID: old.Name, Settings: settings})
	}
	plan, _, err := s.manage.Try(ctx, access.User(ctx), changes...)
	return plan, err
}
