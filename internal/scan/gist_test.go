package scan_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
)

// settle scans a page whose footer differs each time, until the target has a gist and has used it.
func (r *rig) settle(id, page string) {
	r.Helper()
	for visit := range 3 {
		r.expect(id, fmt.Sprintf("%s<footer>%d</footer>", page, visit), "")
	}
	if r.gist(id) == "" {
		r.Fatal("scans that found nothing left no gist")
	}
}

func (r *rig) gist(id string) string {
	r.Helper()
	status, _, err := r.Store.Status(r.Context(), id)
	if err != nil {
		r.Fatal(err)
	}
	return status.Memory.Gist
}

func TestChangesAfterStillScansAreTold(t *testing.T) {
	r := newRig(t, news)
	r.settle("n", rows("a", "b"))
	r.expect("n", rows("c", "a", "b"), "normal added c")
	if gist := r.gist("n"); gist != "" {
		t.Errorf("a scan that found a change left the gist %q", gist)
	}
	r.expect("n", rows("a", "b"), "normal removed c")
	r.settle("n", rows("a", "b"))
	if result := r.scan("n", "<h1>Verify you are human</h1>"); result.Outcome != radar.ScanBroken {
		t.Errorf("a wall was %s", result.Outcome)
	}
	if result := r.expect("n", rows("a", "b"), "normal recovered"); result.Items != 2 {
		t.Errorf("the scan counts %d items", result.Items)
	}
}

func TestAGistDoesNotOutlastItsRules(t *testing.T) {
	r := newRig(t, shop)
	r.settle("p", "<b>5</b><i>sale</i><u>sale</u>")
	r.edit(`targets: [{id: p, url: SITE/p, fields: {price: b, gift: u}}]`)
	r.expect("p", "<b>5</b><i>sale</i><u>sale</u>", "")
	r.expect("p", "<b>5</b><i>sale</i><u>mug</u>", "normal modified gift sale>mug")
}

func TestAChangeThatGoesBackIsNotConfirmed(t *testing.T) {
	r := newRig(t, with(shop, "confirm: 2"))
	r.settle("p", "<b>5</b><i>sale</i>")
	for _, promo := range []string{"gift", "sale", "gift", "sale"} {
		r.expect("p", "<b>5</b><i>"+promo+"</i>", "")
	}
}

// A reply that changed nothing gives its memory to the next, which must reach no other target.
func TestASharedReplyIsNotRecycled(t *testing.T) {
	r := newRig(t, `targets:
  - {id: p, url: SITE/p, fields: {promo: i}}
  - {id: twin, url: SITE/p, fields: {promo: u}}
  - {id: other, url: SITE/other, fields: {promo: u}}`)
	r.now = time.Now().Add(-time.Hour)
	page := func(promo string) string {
		return "<i>sale</i><u>" + promo + "</u>" + strings.Repeat("<p>More</p>", 5000)
	}
	r.expect("p", page("mug"), "")
	r.expect("twin", page("mug"), "")
	for range 5 {
		r.expect("p", page("mug"), "")
		r.expect("other", page("cup"), "")
		r.expect("twin", page("mug"), "")
	}
}

// Texts point into the reply that they were read from, so none may be kept of one whose memory the next reply overwrites.
func TestLaterRepliesLeaveEarlierResultsAsTheyWere(t *testing.T) {
	r := newRig(t, `targets:
  - {id: fields, url: SITE/fields, fields: {promo: i@title}}
  - {id: list, url: SITE/list, kind: list, items: {select: li, fields: {title: a, url: a@href}}}
  - {id: product, url: SITE/product, kind: product}
  - {id: page, url: SITE/page, ignore_lines: [Visit]}
  - {id: other, url: SITE/other, fields: {promo: i}}`)
	page := func(word string, visit int) string {
		return fmt.Sprintf(`<html><h1>Kettle %s</h1><p class=price>$5.00</p><i title="%[1]s"></i>%s<p>Visit %d</p><!--%s-->`,
			word, rows("a", word), visit, strings.Repeat("x", 40_000))
	}
	kept := func(id string, result scan.Result) string {
		status, _, statusErr := r.Store.Status(r.Context(), id)
		state, _, stateErr := r.Store.State(r.Context(), status.Row)
		reply, _, replyErr := r.Store.LatestReply(r.Context(), status.Row, false)
		all, err := json.Marshal([]any{result, status, state, reply})
		if err := errors.Join(statusErr, stateErr, replyErr, err); err != nil {
			t.Fatal(err)
		}
		return string(all)
	}
	for _, id := range []string{"fields", "list", "product", "page"} {
		for visit, word := range []string{"mug", "mug", "mug", "cup", "cup", "cup", "jar"} {
			result := r.scan(id, page(word, visit))
			if changed := visit == 3 || visit == 6; changed != (len(result.Events) > 0) {
				t.Errorf("%s, visit %d: told %q (%s)", id, visit, told(result), result.Error.EN)
			}
			before := kept(id, result)
			for range 2 {
				r.scan("other", "<html>"+strings.Repeat("#", 40_000)+"<i>other</i>")
			}
			if after := kept(id, result); after != before {
				t.Errorf("%s, visit %d: %.600s\nbecame\n%.600s", id, visit, before, after)
			}
		}
	}
}
