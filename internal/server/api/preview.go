package api

import (
	"context"
	"errors"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/setup"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/history/export"
	"plfm-radar/internal/history/matches"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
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

func (s *server) preview(ctx context.Context, in *Sent) (*reply[previewRecord], error) {
	settings, err := in.settings()
	if err != nil {
		return nil, err
	}
	t, result, err := s.manage.Preview(ctx, access.User(ctx), settings)
	if err != nil {
		return nil, err
	}
	return &reply[previewRecord]{previewRecord{t.Kind(), extracted(result), Matched{matches.In(t, result.Snapshot)}}}, nil
}

func (s *server) suggest(ctx context.Context, in *struct{ Body suggestRequest }) (out page[suggestionRecord], err error) {
	if kind := in.Body.Kind; kind != "" && !slices.Contains(config.Kinds(), kind) {
		return out, invalid("body.kind", radar.Say("the kind must be one of %s", "kind 只能是 %s 之一", strings.Join(config.Kinds(), ", ")))
	}
	survey, err := s.manage.Suggest(ctx, access.User(ctx), in.Body.URL, radar.Kind(in.Body.Kind))
	if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
		return out, refused(mistakes, store.KindTarget, inputLanguage(ctx))
	} else if err != nil {
		return out, err
	}
	if best := &survey.Proposals[0]; !survey.Doubt().IsZero() {
		best.Result.Warnings = append(best.Result.Warnings, survey.Doubt())
	}
	return whole(survey.Proposals, func(p setup.Proposal) suggestionRecord {
		if !survey.Warning.IsZero() {
			p.Result.Warnings = append(p.Result.Warnings, survey.Warning)
		}
		definition := targetDefinition{config.Conceal(store.KindTarget, store.OriginWeb, p.Settings)}
		return suggestionRecord{p.Why.EN, p.Confidence, definition, extracted(p.Result)}
	}), nil
}

func extracted(r extract.Result) Extracted {
	warnings := each(r.Warnings, func(p radar.Phrase) string { return p.EN })
	return Extracted{export.Contents(r.Snapshot), radar.OrNull(r.Defect.EN), warnings}
}
