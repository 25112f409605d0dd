package scan_test

import (
	"context"
	"errors"
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

func TestAnUpgradeDoesNotAnnounceWhatLayBehindAStubOrInAFrame(t *testing.T) {
	for _, outer := range []string{
		`<html><p>Hours</p><iframe src="/inner"></iframe>`,
		`<html><meta http-equiv="refresh" content="0;url=/inner"><p>Hours</p>`,
	} {
		r := newRig(t, `targets: [{id: p, url: SITE/p}]`)
		r.scan("p", "<html><p>Hours</p>")
		err := r.Store.Write(t.Context(), func(ctx context.Context, tx store.Tx) error {
			status, _, statusErr := tx.Status(ctx, "p")
			state, _, stateErr := tx.State(ctx, status.Row)
			stored := radar.Document{URL: r.site.URL + "/p", ContentType: "text/html", Body: []byte(outer)}
			return errors.Join(statusErr, stateErr, tx.AddSnapshot(ctx, status.Row, r.now, state, stored))
		})
		if err != nil {
			t.Fatal(err)
		}
		r.misread("p", func(*radar.Snapshot) {})
		r.serve("/inner", "<html><p>The pool is open all day")
		r.expect("p", outer, "")
		r.serve("/inner", "<html><p>The pool is shut all day")
		if result := r.scan("p", outer); len(result.Events) != 1 || result.Events[0].Type != radar.Modified {
			t.Errorf("%s: got %q", outer, told(result))
		}
	}
}
