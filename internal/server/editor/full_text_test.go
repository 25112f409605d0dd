package editor

import (
	"testing"

	"plfm-radar/internal/store"
)

func TestFullTextIsProposedWhereKeywordsSeeOnlyTitles(t *testing.T) {
	r := start(t, loopback)
	r.publish("/notices", `<ul><li><a href="/1">Roof works</a><p>At the school</p><li><a href="/2">New road</a><p>By the river</p></ul>`)
	r.define(store.KindGroup, "{id: g, keywords: [asbestos]}")
	const list = "url: SITE/notices, kind: list, items: {select: li, fields: {title: a, url: a@href"
	r.define(target, "{id: titles, group: g, "+list+"}}}")
	r.define(target, "{id: bodies, group: g, "+list+", content: p}}}")
	r.define(target, "{id: ungrouped, "+list+"}}}")
	r.define(target, "{id: declined, group: g, full_text: false, "+list+"}}}")
	for _, id := range []string{"bodies", "ungrouped", "declined"} {
		if len(r.get("/edit/"+id).press("preview").all("#titles-only")) > 0 {
			t.Errorf("it is proposed for %s", id)
		}
	}
	r.get("/groups/g").shows("#titles-only", "titles")
	p := r.get("/edit/titles").shows("#titles-only", "only the titles").press("full_text")
	if len(p.all("#titles-only")) > 0 {
		t.Error("it is still proposed")
	}
	p.press("save")
	r.wantStored(target, "titles", "full_text", "true")
}
