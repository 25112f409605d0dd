package editor

import (
	"net/http"
	"net/url"
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

func TestEachPastedAddressIsRecognisedAndABadLineLosesNoOther(t *testing.T) {
	r := start(t, loopback+"groups: [{id: g}]")
	p := r.get("/new-target/many?group=g").press("preview", "addresses", "SITE/kettle\nshops").shows(".price", "¥199")
	p = p.press("save", "addresses", "1. SITE/kettle My kettle\nshops\nSITE/news，SITE/gone\nftp://files.example/\nSITE/kettle").is(http.StatusOK)
	p.shows(".notice", "Added 3 targets. Skipped 1").shows("#results", "the line holds no address").shows("#progress", "4 to go")
	p.shows("#f-addresses", "shops\nftp://files.example/")
	r.wantStored(target, "page-2", "group", `["g"]`)
	r.scanAll()
	p = r.get(resultsPath+"?new=1_page&new=3_page-2&new=3_page-3&new=4_deleted").shows("#progress", "Each has been tried")
	p.shows("[data-target=page]", "My kettle").shows("[data-target=page]", "¥199")
	p.shows("[data-target=page-2] .badge", "list").shows("[data-target=page-3]", "404")
}

func TestManyAddressesShareATemplate(t *testing.T) {
	r := start(t, loopback)
	p := r.get("/new-target").press("look", "url", "SITE/kettle SITE/teapot").shows("#f-addresses", "/kettle\n")
	p = p.press("preview", "addresses", "SITE/kettle\r\nSITE/teapot\nSITE/kettle", "use", newTemplate).shows(".price", "¥199")
	p.press("save", "interval", "1h").shows(".notice", "Added 2 targets. Skipped 1").shows("#results", "waiting")
	r.wantStored(store.KindSettings, "web", "templates.page", `{"kind":"product"}`)
	r.wantStored(target, "page-2", "use", "page")
	r.get("/new-target/many").press("save", "addresses", "SITE/third", "use", "page").shows(".notice", "Added 1 target.")
	if third := r.Plan().Target("page-3"); third.Kind() != radar.KindProduct {
		t.Errorf("the third is of kind %s", third.Kind())
	}
}

func TestASpreadsheetsRowsGiveTheirAddressesAndNames(t *testing.T) {
	r := start(t, loopback)
	r.get("/new-target/many").press("save", "addresses", "\ufeffSITE/kettle\tKettle\r\nCup\tSITE/cup\r\n")
	r.wantStored(target, "page", "url", r.site+"/kettle")
	r.wantStored(target, "page-2", "name", "Cup")
}

func TestSeveralAddressesInTheBoxForOneKeepTheirGroup(t *testing.T) {
	r := start(t, loopback+"groups: [{id: g}]")
	r.post("/new-target", url.Values{"do": {"look"}, "url": {r.site + "/kettle," + r.site + "/news"}, "group": {"g"}}).press("save")
	r.wantStored(target, "page-2", "group", `["g"]`)
}

func TestAddingManyAndMovingShowWhatAlreadyMatches(t *testing.T) {
	r := start(t, loopback+"groups: [{id: boats, keywords: [ferry]}, {id: roads, keywords: [bridge]}]")
	r.publish("/town", `<rss version="2.0"><channel><item><title>Ferry returns</title></item>
		<item><title>Bridge closes</title></item></channel></rss>`)
	r.get("/new-target/many?group=boats").press("save", "addresses", "SITE/town")
	r.scanAll()
	r.get(resultsPath+"?new=1_page").shows(".matches", "1 of the 2").shows(".matches li", "Ferry returns")
	r.post("/bulk/move", url.Values{"id": {"page"}, "group": {"roads"}, "confirmed": {"true"}}).shows(".notice.ok", "Bridge closes")
}
