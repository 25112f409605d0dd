package server

import (
	"context"
	"testing"

	"plfm-radar/internal/store"
)

func TestAWeakGuessShowsInTheListAndOnItsPage(t *testing.T) {
	r := newRig(t, "")
	r.scan("news", `{"state": "open"}`)
	status := r.status("news")
	status.Memory.Guessed = status.Memory.Rules
	r.must(r.Store.Write(t.Context(), func(ctx context.Context, tx store.Tx) error { return tx.SaveStatus(ctx, status) }))
	r.shows(r.get("/targets"), "#targets", "weak guess")
	r.shows(r.get("/targets/news"), "#trouble", "not sure")
	r.counts(r.submit("/edit/news/confirm", ""), "#trouble .notice", 0)
}
