package editor

import (
	"net/http"
	"testing"
)

func TestSaveAnywayConfirmsOnlyWhatWasShown(t *testing.T) {
	r := start(t, loopback)
	r.define(target, "{id: lamp, url: SITE/lamp, kind: product}")
	yes := func(p *page) string { return attribute(p.all("[name=confirmed]")[0], "value") }
	first := r.get("/edit/lamp").press("save", "ignore_fields", "in_stock").is(http.StatusConflict)
	second := first.press("", "ignore_fields", "price", "confirmed", yes(first)).shows(".notice.warn", "price will no longer")
	r.wantStored(target, "lamp", "ignore_fields", "")
	second.press("", "confirmed", yes(second))
	r.wantStored(target, "lamp", "ignore_fields", `["price"]`)
}
