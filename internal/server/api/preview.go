package api

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/history/export"
	"plfm-radar/internal/manage/setup"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

type suggestRequest struct {
	URL  string `json:"url"`
	Kind string `json:"kind,omitempty" doc:"Propose only targets of this kind."`
}

func (s *server) previewRoutes() {
	taking(s, store.KindTarget, route("POST /preview", "preview-target", "Show what a target would extract, and store nothing"), s.preview)
	answer(s, route("POST /suggest", "suggest-targets", "Propose targets for an address, the best first"), s.suggest)
}

// tryTarget validates a target as a new one that nobody saves, so its request is never trusted.
// Hidden secrets come from the editable target with its id.
func (s *server) tryTarget(ctx context.Context, settings radar.Fields) (*config.Target, error) {
	var old store.Definition
	if saved := s.Plan().Named(settings.Get("id").String()); len(saved) > 0 && saved[0].Origin != store.OriginFile {
		var err error
		if old, _, err = s.Store.Definition(ctx, store.KindTarget, config.DefinitionOf(saved[0].ID)); err != nil {
			return nil, err
		}
	}
	id := setup.Surveyor{Plan: s.Plan()}.FreeID("")
	settings.Set("id", radar.Text(id))
	edit, err := editOf(store.KindTarget, settings, old)
	if err != nil {
		return nil, err
	}
	edit.ID, edit.Version = "", ""
	plan, _, err := s.Live.Try(ctx, edit)
	if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
		for i := range mistakes {
			mistakes[i].Subject = "" // the id is not the caller's
		}
	}
	if err != nil {
		return nil, err
	}
	return plan.Named(id)[0], nil // of a search, its first term
}

func (s *server) preview(ctx context.Context, in *Sent) (*reply[record[previewShape]], error) {
	settings, err := in.settings()
	if err != nil {
		return nil, err
	}
	t, err := s.tryTarget(ctx, settings)
	if err != nil {
		return nil, err
	}
	if t.Push != nil {
		return nil, invalid("body.kind", "a push target has no address, so there is nothing to preview")
	}
	fetched, err := s.Client.Fetch(ctx, t.Request, fetch.Turn{})
	if err != nil {
		return nil, s.explain(http.StatusBadGateway, err)
	}
	body := append(radar.Fields{text("kind", t.Kind())}, extracted(t.Extractor.Extract(fetched.Document, s.now()))...)
	return &reply[record[previewShape]]{record[previewShape](body)}, nil
}

func (s *server) suggest(ctx context.Context, in *struct{ Body suggestRequest }) (out page[record[suggestionShape]], err error) {
	if kind := in.Body.Kind; kind != "" && !slices.Contains(config.Kinds(), kind) {
		return out, invalid("body.kind", "the kind must be one of "+strings.Join(config.Kinds(), ", "))
	}
	t, err := s.tryTarget(ctx, radar.Fields{text("url", in.Body.URL)})
	if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
		return out, refused(mistakes, store.KindTarget)
	} else if err != nil {
		return out, err
	}
	survey, err := setup.Surveyor{Client: s.Client, Plan: s.Plan()}.Look(ctx, fetch.Request{URL: t.Request.URL}, radar.Kind(in.Body.Kind))
	if err != nil {
		return out, s.explain(http.StatusBadGateway, err)
	}
	return whole[suggestionShape](survey.Proposals, func(p setup.Proposal) radar.Fields {
		if !survey.Warning.IsZero() {
			p.Result.Warnings = append(p.Result.Warnings, survey.Warning)
		}
		definition := radar.Object(config.Conceal(store.KindTarget, store.OriginWeb, p.Settings))
		return append(radar.Fields{text("reason", p.Why.EN), {Name: "definition", Value: definition}}, extracted(p.Result)...)
	}), nil
}

func extracted(r extract.Result) radar.Fields {
	warnings := radar.TextList(each(r.Warnings, func(p radar.Phrase) string { return p.EN }))
	return append(export.Contents(r.Snapshot), text("error", r.Defect.EN), radar.Field{Name: "warnings", Value: warnings})
}
