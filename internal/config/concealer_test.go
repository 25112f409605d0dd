package config_test

import (
	"testing"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
)

func TestAViewerGetsLinksAndTextsWithoutSecrets(t *testing.T) {
	const key = "k3y0k3y1k3y2k3y3"
	for _, c := range []struct{ target, link, text, shown string }{
		{`url: "https://shop.example/p/` + key + `?size=9"`, "https://shop.example/", "item " + key, "item [hidden]"},
		{`url: "https://shop.example/s/` + key + `.html"`, "https://shop.example/", "/s/" + key + "/2", "/s/[hidden]/2"},
		{`url: "https://shop.example/p/desk-lamp-2000-in-red/B0C1234567"`, "https://shop.example/p/desk-lamp-2000-in-red/B0C1234567", "", ""},
		{`url: "https://shop.example/airpods-pro-2nd-generation"`, "https://shop.example/airpods-pro-2nd-generation", "", ""},
		{`url: "https://gov.example/t20240105_1234567.html"`, "https://gov.example/t20240105_1234567.html", "t20240105_1234567", "t20240105_1234567"},
		{`url: "https://shop.example/s/3f2a9c1e-7b4d-4e0a-9c55-1d2e3f4a5b6c"`, "https://shop.example/", "3f2a9c1e-7b4d-4e0a-9c55-1d2e3f4a5b6c", "[hidden]"},
		{`url: "https://shop.example/s/xQbTzKpa_7LmWvRcDe"`, "https://shop.example/", "xQbTzKpa_7LmWvRcDe", "[hidden]"},
		{`url: "https://news.example/private_feed_20240105/rss", kind: feed`, "https://news.example/", "private_feed_20240105", "[hidden]"},
		{`url: "https://bo:open%20sesame@shop.example/p"`, "https://shop.example/p", "wrong: open sesame", "wrong: [hidden]"},
		{`url: "https://shop.example/p?token=1234"`, "https://shop.example/p", `{"a":1234,"b":"?token=1234"}`, `{"a":1234,"b":"?token=[hidden]"}`},
		{`url: "https://shop.example/p?token=a%2Bb%26cdefgh"`, "https://shop.example/p", `a%2Bb%26cdefgh a+b\u0026cdefgh`, "[hidden] [hidden]"},
		{`url: "https://data.example/v1?id=` + key + `", kind: json`, "https://data.example/", "id " + key, "id [hidden]"},
		{`url: "https://news.example/` + key + `/rss", kind: feed`, "https://news.example/", "/" + key + "/rss /a?token=x", "/[hidden]/rss /a?token=x"},
		{`url: "https://data.example/", headers: {Authorization: Bearer abcdefghij}`, "https://data.example/", "abcdefghij?", "[hidden]?"},
		{`url: "https://data.example/", body: '{"q": "lamp shade", "api_key": "abcdefghij"}'`, "https://data.example/", "abcdefghij", "[hidden]"},
	} {
		plan := enginetest.File(t, "targets: [{id: a, "+c.target+"}]").Plan
		if link := plan.For(radar.User{Role: radar.Viewer, AllGroups: true}).Target("a").Link; link != c.link {
			t.Errorf("%s links to %s, want %s", c.target, link, c.link)
		}
		shown := c.text
		if concealer := plan.Concealer(); concealer != nil {
			shown = concealer.Replace(c.text)
		}
		if shown != c.shown {
			t.Errorf("%s shows %q, want %q", c.target, shown, c.shown)
		}
	}
}

func TestTheTrailKeepsTheNameOfAPageButNoKey(t *testing.T) {
	for address, want := range map[string]string{
		"https://gov.example/t20240105_1234567.html": "https://gov.example/t20240105_1234567.html",
		"https://gov.example/s/k3y0k3y1k3y2k3y3":     "https://gov.example/s/[hidden]",
		"https://gov.example/?a=t20240105_1234567":   "https://gov.example/?a=[hidden]",
	} {
		kept, _ := config.ForTrail(store.KindTarget, store.OriginWeb, radar.Fields{{Name: "url", Value: radar.Text(address)}})
		if got := kept.Get("url").String(); got != want {
			t.Errorf("%s is kept as %s, want %s", address, got, want)
		}
	}
}
