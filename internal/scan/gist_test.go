package scan_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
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
