package editor

import (
	"testing"

	"plfm-radar/internal/store"
)

const harbourList = "{select: .news li, fields: {title: a, url: a@href}}"

func TestKeywordsAreShownAsUnderstoodAndSurviveSavingAgain(t *testing.T) {
	r := start(t, loopback)
	p := r.get("/new-group").press("refresh", "name", "g", "keywords", "关税 退税；公积金+上限 “a, b” $2,499 -招聘", "exclude", "ad; sale")
	p.shows(beside("keywords"), "any of these 5").shows(beside("keywords"), "公积金 and 上限").shows(beside("keywords")+" .excluded", "招聘")
	for range 2 {
		p = p.press("save").shows(beside("keywords"), "any of these 5").shows(beside("exclude")+" .excluded", "招聘")
		r.wantStored(store.KindGroup, "g", "keywords", `["关税","退税","公积金 + 上限","a, b","$2,499"]`)
		r.wantStored(store.KindGroup, "g", "exclude", `["ad","sale","招聘"]`)
	}
}

func TestAGroupShowsWhatItsKeywordsAlreadyMatch(t *testing.T) {
	r := start(t, loopback)
	r.define(store.KindGroup, "{id: g, keywords: [whale]}")
	r.define(target, "{id: a, url: SITE/news, kind: list, group: g, items: "+harbourList+"}")
	r.get("/groups/g").shows("#matches", "after the first scan")
	r.scanAll()
	p := r.get("/groups/g").shows("#matches", "none of the 6")
	p = p.press("refresh", "keywords", "ferry, crane -quay").shows("#matches", "match 1 of the 6").shows("#matches a", "Ferry timetable")
	r.wantStored(store.KindGroup, "g", "keywords", `["whale"]`)
	p.press("save").shows(".notice", "Saved").shows("#matches a", "Ferry timetable")
}

func TestANewListShowsWhatAlreadyMatches(t *testing.T) {
	r := start(t, loopback)
	r.define(store.KindGroup, "{id: g, keywords: [crane]}")
	r.get("/new-target?group=g").press("look", "url", "SITE/news").shows("#preview .matches a", "New crane arrives").
		press("save").shows(".notice", "New crane arrives")
	r.scanAll()
	r.get("/edit/"+r.Plan().Targets()[0].ID).press("save").shows(".notice", "already match 1 of")
}

func TestADurationNeedsItsUnit(t *testing.T) {
	r := start(t, loopback)
	r.define(target, "{id: a, url: SITE/news, interval: 600}")
	for _, name := range []string{"interval", "stale_after", "timeout", "alerts.window"} {
		r.get("/edit/a").press("save", name, "１０").shows(beside(name)+" .error", "Add a unit")
	}
	r.get("/new-channel").press("save", "url", "SITE/hook", "digest", "2").shows(beside("digest"), "2 hours")
	p := r.get("/edit/a")
	if shown := p.values.Get("interval"); shown != "600s" {
		t.Errorf("the interval is shown as %q", shown)
	}
	p.press("save", "alerts.window", "0").shows(".notice", "Saved")
	r.wantStored(target, "a", "interval", "600")
}
