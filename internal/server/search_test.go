package server

import (
	"fmt"
	"strings"
	"testing"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func TestSearchFindsAnEventByItsReasonAndByAllOfItsItem(t *testing.T) {
	r := newRig(t, "")
	reason := r.dropPrice()[0].Reason
	r.shows(r.get("/search?q="+strings.Fields(reason.EN)[0]), ".event", reason.EN)

	r = rigOf(t, r.site, fmt.Sprintf(`targets: [{id: wire, url: "%s/wire", kind: list,
  items: {select: "$[*]", fields: {title: $.title, summary: $.summary}}}]`, r.site.URL))
	r.scan("wire", `[{"title": "old"}]`)
	long := strings.Repeat("All offices are to take note. ", 400) + "Ferries are exempt."
	r.scan("wire", fmt.Sprintf(`[{"title": "Notice", "summary": %q}, {"title": "old"}]`, long))
	r.shows(r.get("/search?q=ferries"), "[data-event]", "Notice")

	copied := storetest.SQLite(t)
	_, err := r.Store.CopyTo(t.Context(), copied)
	r.must(err)
	if found, err := copied.Browse(t.Context(), store.EventQuery{Text: "ferries"}); err != nil || len(found) != 1 {
		t.Errorf("a copy finds %d events, %v", len(found), err)
	}
}
