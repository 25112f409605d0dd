package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"plfm-radar/internal/history/export"
	"plfm-radar/internal/history/report"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/store"
)

const (
	mediaYAML  = "application/yaml"
	mediaHTML  = "text/html"
	mediaCSV   = "text/csv"
	mediaLines = "application/jsonl"
	inUTF8     = "; charset=utf-8"
)

// giving describes an operation whose reply is text of one of these media types.
func giving(op huma.Operation, media ...string) huma.Operation {
	content := map[string]*huma.MediaType{}
	for _, name := range media {
		content[name] = &huma.MediaType{Schema: &huma.Schema{Type: huma.TypeString}}
	}
	op.Responses = map[string]*huma.Response{"200": {Content: content}}
	return op
}

func (s *server) downloadRoutes() {
	handle(s, giving(route("GET /export", "export-configuration", "Export all definitions as a configuration file"), mediaYAML), s.exportConfiguration)
	handle(s, giving(route("GET /export/{table}", "export-history", "Stream one table of the history, oldest first"), mediaLines, mediaCSV), s.exportHistory)
	handle(s, giving(route("GET /reports/html", "export-reports", "Build the reports as one HTML file with charts"), mediaHTML), s.exportReports)
}

type configurationFile struct {
	ContentType string `header:"Content-Type"`
	Body        []byte
}

func (s *server) exportConfiguration(ctx context.Context, _ *struct{}) (*configurationFile, error) {
	file, err := s.manage.Export(ctx, access.User(ctx))
	return &configurationFile{mediaYAML, []byte(file)}, err
}

type reportFile struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func (s *server) exportReports(ctx context.Context, in *reportQuery) (*reportFile, error) {
	reports, err := s.buildReports(ctx, in)
	if err != nil {
		return nil, err
	}
	file, err := report.Page(reports...)
	// It is a download because the dashboard's policy would block the styles inside it.
	return &reportFile{mediaHTML + inUTF8, "attachment; filename=report.html", []byte(file)}, err
}

func (s *server) exportHistory(ctx context.Context, in *struct {
	Table  string        `path:"table" enum:"events,items,series,snapshots,scans,alerts,values"`
	Format export.Format `query:"format" enum:"jsonl,csv,excel" default:"jsonl" doc:"excel is CSV with a byte order mark, names, local times and a column for each field."`
	Target string        `query:"target" doc:"Only this target, which may have been deleted."`
	Item   string        `query:"item" doc:"Only the item with this key."`
	Span
}) (_ *huma.StreamResponse, err error) {
	view := s.view(ctx)
	if in.Item != "" && !export.HasItems(in.Table) {
		return nil, invalid("query.item", radar.Say("item does not apply to %s", "item 不适用于 %s", in.Table))
	}
	if in.Table == export.Values && in.Span != (Span{}) {
		return nil, invalid("query",
			radar.Say("since and until do not apply to values", "since 和 until 不适用于 values"))
	}
	filter := store.Filter{Target: in.Target, Item: in.Item}
	if filter.Since, filter.Until, err = s.span(in.Span); err == nil && in.Target != "" {
		err = s.hasHistory(ctx, in.Target)
	}
	return &huma.StreamResponse{Body: func(c huma.Context) {
		_, w := humago.Unwrap(c)
		if w.Header().Set("Content-Type", mediaCSV+inUTF8); in.Format == export.JSONLines {
			w.Header().Set("Content-Type", mediaLines)
		}
		if err := export.Write(ctx, w, export.Source{Reader: view.Store, Plan: view.Plan}, in.Table, filter, in.Format); err != nil {
			if ctx.Err() == nil {
				s.Log.Error("an export failed", "table", in.Table, "error", err)
			}
			panic(http.ErrAbortHandler) // so that half a file does not pass for a whole one
		}
	}}, err
}
