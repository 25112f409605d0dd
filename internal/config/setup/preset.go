package setup

import (
	"context"
	"time"

	"plfm-radar/internal/config/preset"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

// withPreset proposes a preset for a request; at address, if the preset's own does not apply.
func (s Surveyor) withPreset(id, address string, request fetch.Request) (Proposal, bool) {
	settings := radar.Fields{{Name: "id", Value: radar.Text(s.freeID(id))}, {Name: "preset", Value: radar.Text(id)}}
	if address != "" {
		settings.Set("url", radar.Text(address))
	}
	t, err := s.Plan.Alone(settings, request.Trusted)
	if err != nil {
		return Proposal{}, false
	}
	why := radar.Say("the built-in preset %s", "内置预设 %s", id)
	return Proposal{Settings: settings, Why: why, Confidence: 1, Request: t.Request, rules: t.Rules}, true
}

// lookByPreset reads a known site's address through its preset. It reports false if there is none, or it does not work.
func (s Surveyor) lookByPreset(ctx context.Context, request fetch.Request) (Survey, bool) {
	id, address, known := preset.Recognise(request.URL.Reveal())
	if !known || len(request.Headers) > 0 {
		return Survey{}, false
	}
	p, ok := s.withPreset(id, address, request)
	if !ok {
		return Survey{}, false
	}
	reply, err := s.Client.Fetch(ctx, p.Request, fetch.Turn{})
	if err == nil {
		p.Result = p.extract(reply.Document, time.Now())
	}
	return Survey{Document: reply.Document, Proposals: []Proposal{p}}, err == nil && p.Result.Defect.IsZero()
}

// presetForReply proposes the preset of an aggregator, which is known by its reply on any host.
func (s Surveyor) presetForReply(doc radar.Document, request fetch.Request) []Proposal {
	id, known := preset.RecogniseReply(doc)
	if !known {
		return nil
	}
	p, ok := s.withPreset(id, request.URL.Reveal(), request)
	if p.Request, p.Result = request, p.extract(doc, time.Now()); !ok || !p.Result.Defect.IsZero() {
		return nil
	}
	return []Proposal{p}
}
