package editor

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const target = store.KindTarget

func TestAnAddressBecomesAPriceWatch(t *testing.T) {
	r := start(t, loopback)
	p := r.get("/new-target").press("look", "url", "Look at this! SITE/kettle shared from the app").shows("#preview .price", "¥199")
	p = p.choose(1).shows("#preview", "Free descaler").choose(0).press("rule:lowest")
	if got := r.requests(); got != "/kettle" {
		t.Errorf("previews asked the site for %q, want one fetch", got)
	}
	p = p.press("save", "target_price", "１,５００").shows(".notice", "Now watching Copper kettle")
	if p.path != "/new-channel" {
		t.Errorf("led on to %s, want the form for a first channel", p.path)
	}
	r.wantStored(target, "page", "kind", "product")
	r.wantStored(target, "page", "when", `[{"if":"field == \"price\" && new < lowest(30)","level":"high"}]`)
	if goal := r.Plan().Target("page").Judging.Goal; goal.Price.String() != "1500" {
		t.Errorf("the target price is %s, want 1500", goal.Price)
	}
	r.get("/new-target").press("look", "url", "SITE/kettle").shows("#preview", "already watched")
}

func TestAddingIgnoresWhatChangesByItself(t *testing.T) {
	r := start(t, loopback)
	r.publish("/status", `{"state": "open", "request_id": "rCOUNTER"}`)
	r.get("/new-target").press("save", "url", "SITE/status", "ignore_fields", "mine").shows(".notice", "request_id")
	r.wantStored(target, "page", "ignore_fields", `["mine"]`)
}

func TestASiteThatIsDownCanStillBeWatched(t *testing.T) {
	r := start(t, loopback)
	r.get("/new-target").press("look", "url", "SITE/gone").shows(beside("url"), "404").shows("#preview", "all the same").press("save").shows(".notice", "could not be read just now")
	r.wantStored(target, "page", "url", r.site+"/gone")
}

func TestTheIntervalsThatAreOfferedAreAccepted(t *testing.T) {
	for _, language := range []string{"en", "zh"} {
		r := start(t, loopback+"language: "+language)
		p := r.get("/new-target").press("look", "url", "SITE/kettle")
		offered := []string{attribute(p.all("#f-interval")[0], "placeholder")}
		for _, o := range p.all("#interval-options option") {
			offered = append(offered, attribute(o, "value"))
		}
		var spans []string
		for _, text := range offered {
			span, err := config.ParseDuration(text)
			r.must(err)
			spans = append(spans, span.String())
		}
		if got := strings.Join(spans, " "); got != "5m0s 1m0s 5m0s 15m0s 1h0m0s 6h0m0s 24h0m0s" {
			t.Errorf("%q are read as %s", offered, got)
		}
	}
}

func TestANewTargetDoesNotInheritADeletedOnesHistory(t *testing.T) {
	r := start(t, loopback)
	r.define(target, "{id: page, url: SITE/news}")
	r.post("/bulk/delete", url.Values{"id": {"page"}, "confirmed": {"true"}})
	r.get("/new-target").press("save", "url", "SITE/gone", "kind", "page")
	r.wantStored(target, "page-2", "url", r.site+"/gone")
}

func TestMistakesAppearBesideTheirControl(t *testing.T) {
	r := start(t, loopback+"language: zh\n")
	r.define(target, "{id: a, url: SITE/kettle}")
	for _, c := range []struct{ name, typed, where, want string }{
		{"interval", "soonish", beside("interval"), "不是有效的时长"},
		{"url", "ftp://shop.example/", beside("url"), "应以 http"},
		{"url", "", beside("url"), "请填写网址"},
		{"select", "p[", beside("select"), "请补全括号和引号"},
		{"select", "p[", beside("select"), "在页面上点选"},
		{"kind", "list", beside("kind"), "哪些是行"},
		{"kind", "list", beside("kind"), "选取一行"},
		{"ignore_lines", "(", beside("ignore_lines"), "不是有效的正则表达式"},
		{"proxy", "ftp://proxy.example", beside("proxy"), "代理应填"},
		{"alerts.hold", "x", beside("alerts.hold"), "alerts.hold："},
		{"headers", "Cookie abc", beside("headers"), "第 1 行没有冒号"},
		{"when:if", "price <", beside("when"), "个字符处有误"},
		{"fields:name", "price", beside("fields"), "select"},
		{"rest", "intervall: 5m", "[data-section=rest][open]", `是不是 "interval"`},
		{"rest", "a: [", "[data-section=rest][open]", "YAML 格式有误"},
		{"rest", "url: https://shop.example/", "[data-section=rest][open]", "只保留一处"},
	} {
		p := r.get("/edit/a").press("save", c.name, c.typed, "name", "Kept <b>").is(http.StatusUnprocessableEntity).shows(c.where, c.want)
		if p.values.Get(c.name) != c.typed || p.values.Get("name") != "Kept <b>" {
			t.Errorf("after a bad %s, what was typed is lost: %v", c.name, p.values)
		}
	}
	r.wantStored(target, "a", "name", "")
}

func TestLoopbackIsRefusedUnlessTheFileAllowsIt(t *testing.T) {
	r := start(t, "language: zh\n")
	r.get("/new-target").press("look", "url", "SITE/kettle").shows(beside("url"), "是内网地址").shows(beside("url")+" code", "RADAR_ALLOW_PRIVATE")
	r.get("/new-channel").press("test", "url", "SITE/hook").shows(beside("url"), "fetch.allow_private")
	_, err := r.Live.Save(t.Context(), config.Edit{Kind: target, Origin: store.OriginCommand, Body: "{id: a, url: " + r.site + "/kettle}"})
	r.must(err)
	r.get("/edit/a").press("preview").shows(beside("url"), "fetch.allow_private")
	if got := r.requests(); got != "" {
		t.Errorf("the site was asked for %q", got)
	}
}

func TestSavingUntouchedChangesNothingAndShowsNoSecret(t *testing.T) {
	r := start(t, loopback)
	for _, c := range []struct {
		kind           store.DefinitionKind
		id, path, body string
	}{
		{store.KindChannel, "hook", "/channels/hook", `{id: hook, type: webhook, url: "SITE/hook?k=s3cret", secret: " s3cret ", headers: {X-Key: s3cret}, min_level: normal, rate: 5/m}`},
		{store.KindChannel, "mail", "/channels/mail", `{id: mail, type: email, host: mail.example, port: 587, from: a@example.com, password: s3cret, to: ['"Doe, J" <j@example.com>']}`},
		{store.KindGroup, "g", "/groups/g", `{id: g, keywords: {"16:9": 8, "/a{1,2}/": 6}, exclude: [ad], threshold: 5.5, report: {daily: "off"}, channels: []}`},
		{store.KindGroup, "h", "/groups/h", `{id: h, keywords: ["step: 2", plain], match_case: true, alert_on: new_item}`},
		{store.KindSettings, "web", "/settings", `{heartbeat_url: "https://beat.example/s3cret", alerts: {window: 1h, retry: [1s]}, templates: {shop: {kind: product, headers: {Cookie: s3cret}}}}`},
		{target, "a", "/edit/a", `{id: a, name: "007", url: "SITE/news?token=s3cret", headers: {Cookie: s3cret, Referer: "https://a.example/"}, kind: list, group: g, locale: de, confirm: 2,
  learn_noise: false, interval: 90, fields: {note: {select: h1, regex: '(\w+)', required: true}}, when: [{if: new_item, level: low}], alerts: {hold: 0s},
  items: {select: li, key: url, fields: {title: {select: a}, url: a@href, at: {select: time, type: date}, both: {template: "{title}!"}}}}`},
		{target, "s", "/edit/s:tea", `{id: s, url: "SITE/{term}", terms: [tea, cups], ignore_lines: ["^ a, b $"]}`},
	} {
		r.define(c.kind, c.body)
		before := r.stored(c.kind, c.id)
		p := r.get(c.path).is(http.StatusOK)
		if strings.Contains(p.body+p.press("refresh").body, "s3cret") {
			t.Errorf("%s shows a secret", c.path)
		}
		p.press("save").is(http.StatusOK)
		if after := r.stored(c.kind, c.id); !alike(radar.Object(after), radar.Object(before)) {
			t.Errorf("%s:\n was %s\n now %s", c.path, before, after)
		}
	}
	if export := r.get("/export.yaml").body; strings.Contains(export, "s3cret") || !strings.Contains(export, "locale: de") {
		t.Errorf("the export is:\n%s", export)
	}
}

func TestGettingPagesFetchesNothing(t *testing.T) {
	r := start(t, loopback)
	r.define(target, "{id: a, url: SITE/kettle}")
	generation := r.Plan().Generation
	for _, path := range []string{"/new-target?do=save&url=" + r.site, "/new-target/many", "/edit/a?do=look", "/groups", "/new-group", "/channels", "/new-channel", "/settings"} {
		r.get(path).is(http.StatusOK)
	}
	for _, path := range []string{"/edit/b", "/groups/b", "/channels/b", "/picker/b"} {
		r.get(path).is(http.StatusNotFound)
	}
	if r.requests() != "" || r.Plan().Generation != generation {
		t.Errorf("the site was asked for %q, and the plan went from %d to %d", r.requests(), generation, r.Plan().Generation)
	}
}

func TestTwoEditorsDoNotOverwriteEachOtherSilently(t *testing.T) {
	r := start(t, loopback)
	r.define(target, "{id: a, url: SITE/kettle}")
	mine, theirs := r.get("/edit/a"), r.get("/edit/a")
	theirs.press("save", "name", "Theirs", "alert_on", "price_drop", "target_price", "80", "rest", "locale: de")
	mine = mine.press("save", "name", "Mine").is(http.StatusConflict)
	if got := mine.text(".differences tbody tr > *"); got != "Name\nTheirs\nMine\nAlert me about\nPrice drops\n—\nTarget price\n80\n—\nOther settings\nlocale: de\n\n—\n" {
		t.Errorf("the differences are %q", got)
	}
	r.wantStored(target, "a", "name", "Theirs")
	mine.press("save")
	r.wantStored(target, "a", "name", "Mine")
}

func TestTheFilesTargetIsReadOnly(t *testing.T) {
	r := start(t, loopback+"ignore_fields: [token]\ntargets: [{id: a, url: SITE/api, kind: json, ignore_fields: [old]}]")
	p := r.get("/edit/a").shows(".notice", "configuration file")
	if len(p.all("button[value=save]")) > 0 {
		t.Error("it offers to save")
	}
	p.press("save", "name", "x").is(http.StatusConflict)
	r.post("/edit/a/ignore", url.Values{"field": {"data.stock"}}).shows("pre", `ignore_fields: ["old","data.stock"]`)
	r.post("/edit/a/unmute", nil).shows("pre", "learn_noise: false")
	r.post("/bulk/delete", url.Values{"id": {"a"}, "confirmed": {"true"}}).shows(".notice.bad", "configuration file")
}

func TestIgnoringAFieldKeepsInheritedOnesAndRecordsFeedback(t *testing.T) {
	r := start(t, loopback+"ignore_fields: [token]\ntemplates: {api: {kind: json, ignore_fields: [clock]}}")
	r.define(target, "{id: a, url: SITE/api, use: api}")
	r.scanAll()
	r.publish("/api", strings.Replace(apiReply, `"stock": 7`, `"stock": 6`, 1))
	r.scanAll()
	r.post("/edit/a/ignore", url.Values{"field": {"data.stock"}, "event": {"1"}}).shows(".notice.ok", "data.stock")
	r.wantStored(target, "a", "ignore_fields", `["clock","data.stock"]`)
	if got, err := r.Store.Feedback(t.Context(), 1); err != nil || !slices.Equal(got, []store.Feedback{store.Noise}) {
		t.Errorf("feedback is %v, %v", got, err)
	}
	r.post("/edit/a/unmute", nil)
	r.wantStored(target, "a", "learn_noise", "false")
}

func TestMovingAndDeletingInBulk(t *testing.T) {
	r := start(t, loopback+"groups: [{id: g}]\ntargets: [{id: f, url: SITE/news}]")
	r.define(target, "{id: a, url: SITE/kettle}")
	r.define(target, "{id: b, url: SITE/teapot}")
	r.post("/bulk/move", url.Values{"id": {"a", "b", "f"}, "group": {"g"}}).shows(".notice.warn", "f: can only be changed").
		press("", "confirmed", "true").shows(".notice", "Moved 2 targets.")
	r.post("/bulk/move", url.Values{"id": {"a"}, "group": {"nope"}}).shows(".notice.bad", "unknown group")
	r.post("/bulk/move", url.Values{"id": {"b"}})
	r.wantStored(target, "a", "group", `["g"]`)
	r.wantStored(target, "b", "group", "")
	asked := r.post("/bulk/delete", url.Values{"id": {"a", "b"}}).shows("main", "history is kept")
	if r.Plan().Count() != 3 {
		t.Fatal("deleted without asking")
	}
	asked.press("", "confirmed", "true").shows(".notice", "Deleted 2 targets")
	if r.Plan().Count() != 1 {
		t.Errorf("%d targets are left, want the file's", r.Plan().Count())
	}
}

func TestBacktestUsesTheUnsavedRules(t *testing.T) {
	r := start(t, loopback+"channels: [{id: hook, type: webhook, url: SITE/hook}]")
	r.define(store.KindGroup, "{id: g}")
	r.define(target, "{id: a, url: SITE/kettle, kind: product, group: g}")
	r.scanAll()
	r.publish("/kettle", productPage(150))
	r.scanAll()
	for _, path := range []string{"/edit/a", "/groups/g"} {
		r.get(path).press("backtest").shows("#outcome", "would have sent 1 alert last week").
			press("backtest", "alert_on", "restock").shows("#outcome", "would have sent 0 alerts")
	}
	r.wantStored(target, "a", "alert_on", "")
}

func TestAKnownAddressTakesItsPreset(t *testing.T) {
	r := start(t, loopback)
	r.publish("/api/s", `{"status": "success", "id": "port", "updatedTime": 1, "items": [{"id": "1", "title": "Storm warning", "url": "https://port.example/1"}]}`)
	r.get("/new-target").press("look", "url", "SITE/api/s?id=port").shows("#preview .rows", "Storm warning").shows(".ways", "preset newsnow").press("save")
	r.wantStored(target, "newsnow", "preset", "newsnow")
	if got := r.requests(); got != "/api/s" {
		t.Errorf("the site was asked for %q, want one look", got)
	}
}

func TestAPanicInAPreviewIsItsDefect(t *testing.T) {
	withoutExtractor := &config.Target{Extraction: &config.Extraction{}}
	if defect := extracted(t.Context(), withoutExtractor, radar.Document{Body: []byte("<p>a")}).Defect; !strings.Contains(defect.ZH, "内部错误") {
		t.Errorf("got %+v", defect)
	}
}
