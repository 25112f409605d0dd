package setup

import (
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
)

// Draft is the proposal that a compiled target amounts to, read from a document that its request gave.
func Draft(t *config.Target, doc radar.Document) Proposal {
	return Proposal{Request: t.Request, Result: t.Extractor.Extract(doc, time.Now()), rules: t.Rules}
}
