package scan_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func TestAnUpgradeDoesNotAnnounceWhatLayBehindAStubOrInAFrame(t *testing.T) {
	for _, outer := range []string{
		`<html><p>Hours</p><iframe src="/inner"></iframe>`,
		`<html><meta http-equiv="refresh" content="0;url=/inner"><p>Hours</p>`,
	} {
		r := newRig(t, `targets: [{id: p, url: SITE/p}]`)
		r.scan("p", "<html><p>Hours</p>")
		r.storedBeforeUpgrade(outer)
		r.serve("/inner", "<html><p>The pool is open all day")
		r.expect("p", outer, "")
		r.serve("/inner", "<html><p>The pool is shut all day")
		if result := r.scan("p", outer); len(result.Events) != 1 || result.Events[0].Type != radar.Modified {
			t.Errorf("%s: got %q", outer, told(result))
		}
	}
}

// storedBeforeUpgrade has p's last reply stored as it was sent, and read by another release.
func (r *rig) storedBeforeUpgrade(page string) {
	r.Helper()
	err := r.Store.Write(r.Context(), func(ctx context.Context, tx store.Tx) error {
		status, _, statusErr := tx.Status(ctx, "p")
		state, _, stateErr := tx.State(ctx, status.Row)
		stored := radar.Document{URL: r.site.URL + "/p", ContentType: "text/html", Body: []byte(page)}
		return errors.Join(statusErr, stateErr, storetest.AddSnapshot(ctx, tx, status.Row, r.now, state, stored))
	})
	if err != nil {
		r.Fatal(err)
	}
	r.misread("p", func(*radar.Snapshot) {})
}

func TestAnUpgradeKeepsAChangeBesideAFrame(t *testing.T) {
	const frame = `<iframe src="/inner"></iframe>`
	r := newRig(t, `targets: [{id: p, url: SITE/p}]`)
	r.scan("p", "<html><p>Summer hours</p>")
	r.storedBeforeUpgrade("<html><p>Summer hours</p>" + frame)
	r.serve("/inner", "<html><p>The pool is open all day")
	events := r.scan("p", "<html><p>Winter hours</p>"+frame).Events
	if len(events) != 1 || events[0].Level != radar.Normal || events[0].New.String() != "Winter hours" {
		t.Errorf("got %+v", events)
	}
}

func TestAChangeJustBeforeAnEditIsTold(t *testing.T) {
	r := newRig(t, shop)
	r.scan("p", "<b>$100</b><u>$50</u>")
	r.edit(strings.Replace(shop, "price: b", "price: u", 1))
	r.expect("p", "<b>$100</b><u>$40</u>", "high modified price 50>40")

	// The reply of this scan is not stored, so nobody knows when the other price moved.
	r.expect("p", "<b>$90</b><u>$40</u>", "")
	r.edit(shop)
	r.expect("p", "<b>$90</b><u>$40</u>", "")

	r = newRig(t, news)
	r.scan("n", rows("b", "a"))
	r.edit(strings.Replace(news, "select: li", "select: ul > li", 1))
	r.expectSent("n", rows("c", "b", "a"), "normal added c")
}

func TestFiltersThatNeverFoundAnythingWarn(t *testing.T) {
	r := newRig(t, `targets: [{id: p, url: SITE/p, allow_empty: true, filters: [select b]}]`)
	for _, step := range []struct {
		page  string
		warns bool
	}{{"<p>a", true}, {"<p>a", true}, {"<b>here</b>", false}, {"<p>a", false}} {
		r.scan("p", step.page)
		status, _, err := r.Store.Status(t.Context(), "p")
		if err != nil || status.Warning.IsZero() == step.warns {
			t.Errorf("%s: the warning is %q: %v", step.page, status.Warning.EN, err)
		}
	}
}
