package editor

import (
	"fmt"
	"strings"
	"testing"

	"plfm-radar/internal/config/curl"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/history/export"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
)

// publishUnclear serves a page between an article and a list, with as many links as leave the reader unsure.
func publishUnclear(r *rig, path string) {
	const prose = "<p>The harbour office explains, at some length, how moorings are given out and what they cost each season.</p>"
	for paragraphs := 1; paragraphs < 20; paragraphs += 2 {
		var links strings.Builder
		for n := range 12 {
			fmt.Fprintf(&links, `<li><a href="/notes/%d">Notice about mooring number %[1]d in the harbour</a></li>`, n)
			r.publish(path, "<title>Moorings</title><h1>Moorings</h1>"+strings.Repeat(prose, paragraphs)+"<ul>"+links.String()+"</ul>")
			survey, err := manage.New(r.Engine).Suggest(r.Context(), radar.Owner(radar.ViaPages), r.site+path, "")
			if r.must(err); !survey.Doubt().IsZero() {
				return
			}
		}
	}
	r.Fatal("no mixture of prose and links gives a weak guess")
}

func TestAWeakGuessAsksUntilTheUserHasChosen(t *testing.T) {
	r := start(t, loopback)
	publishUnclear(r, "/unclear")
	if sure := r.get("/new-target").press("look", "url", "SITE/kettle"); len(sure.all("#weak-guess")) > 0 {
		t.Error("a clear product is asked about")
	}
	p := r.get("/new-target").press("look", "url", "SITE/unclear").shows("#weak-guess", "not sure")
	if p = p.press("preview").shows("#weak-guess", "not sure").choose(0).press("preview"); len(p.all("#weak-guess")) > 0 {
		t.Error("it still asks")
	}
}

func TestAScansWeakGuessIsMarkedUntilItIsConfirmed(t *testing.T) {
	r := start(t, loopback)
	publishUnclear(r, "/unclear")
	r.define(target, "{id: a, kind: auto, url: SITE/unclear}")
	r.scanAll()
	r.scanAll()
	isMarked := func() bool {
		status, _, err := r.Store.Status(t.Context(), "a")
		r.must(err)
		return r.Plan().Target("a").IsGuess(status)
	}
	if !isMarked() {
		t.Fatal("it is not marked")
	}
	r.post("/edit/a/readings", nil).shows(".ways", "whole page")
	if r.post("/edit/a/confirm", nil); isMarked() {
		t.Error("it is still marked")
	}
}

func TestAWeakGuessOfAddIsInTheRecordUntilItIsConfirmed(t *testing.T) {
	r := start(t, loopback)
	publishUnclear(r, "/unclear")
	m, user := manage.New(r.Engine), radar.Owner(radar.ViaCommand)
	address := manage.Address{Command: curl.Command{Request: fetch.Request{URL: radar.Secret(r.site + "/unclear")}}}
	added, err := m.AddAddress(t.Context(), user, address, manage.Confirmed)
	r.must(err)
	r.scanAll()
	isMarked := func() bool {
		statuses, err := r.Store.StatusesWithGuesses(t.Context())
		r.must(err)
		return export.Target(r.Plan().Target(added.Target.ID), statuses[added.Target.ID]).WeakGuess
	}
	if !isMarked() {
		t.Fatal("it is not marked")
	}
	if err := m.ConfirmGuess(t.Context(), user, added.Target.ID); err != nil || isMarked() {
		t.Errorf("it is still marked: %v", err)
	}
}
