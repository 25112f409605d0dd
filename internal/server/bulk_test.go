package server

import (
	"fmt"
	"testing"
)

func TestSelectAllReachesTheMatchingTargetsOnOtherPages(t *testing.T) {
	plan := "language: en\ntargets:\n  - {id: other, url: 'http://127.0.0.1/other'}\n"
	for i := range 64 {
		plan += fmt.Sprintf("  - {id: shop-%d, url: 'http://127.0.0.1/%[1]d'}\n", i)
	}
	r := rigOf(t, nil, plan)
	page := r.get("/targets?name=shop")
	r.shows(page, ".bulk", "And the 14 on other pages")
	form := hidden(page, "#bulk")
	for _, box := range page.Find("#bulk [type=checkbox][name]").EachIter() {
		if value := box.AttrOr("value", ""); value != "shop-7" {
			form.Add(box.AttrOr("name", ""), value)
		}
	}
	r.shows(r.submit("/bulk/pause", form.Encode()), ".notice", "Paused 63 targets")
	if !r.status("shop-63").Paused || r.status("shop-7").Paused || r.status("other").Paused {
		t.Error("the wrong targets are paused")
	}
}
