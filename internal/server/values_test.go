package server

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"plfm-radar/internal/testkit/shops"
)

func shopping(t *testing.T) *rig {
	s := newSite(t)
	r := rigOf(t, s, strings.ReplaceAll(`
language: en
fetch: {host_interval: 0s}
groups: [{id: home}]
defaults: {kind: product}
targets:
  - {id: a, name: Alder, url: SITE/a, group: home}
  - {id: b, name: Birch, url: SITE/b, same_as: a, target_price: 86}
  - {id: c, name: Cedar, url: SITE/c, same_as: b}
  - {id: cheap, name: Tin pot, url: SITE/cheap}
  - {id: yen, name: Abroad, url: SITE/yen}
  - {id: stats, name: Stats, url: SITE/stats, kind: json}
`, "SITE", s.URL))
	for id, terms := range map[string]string{"a": "80 EUR out", "b": "84.5 EUR", "c": "70 GBP", "cheap": "9 EUR", "yen": "650 USD"} {
		r.scan(id, shops.Offered("", terms))
	}
	r.scan("stats", `{"data": {"stars": 1200, "rate": "7.25"}}`)
	return r
}

func TestTheTableOfValues(t *testing.T) {
	r := shopping(t)
	r.scan("c", shops.Offered("", "90 EUR"))
	r.scan("cheap", "<h1>Please solve the CAPTCHA</h1>")
	for query, want := range map[string]string{
		"":                                 "Abroad | Copper kettle | Stats | Tin pot",
		"?sort=value":                      "Tin pot | Copper kettle | Abroad | Stats",
		"?sort=value&direction=descending": "Copper kettle | Tin pot | Abroad | Stats",
		"?group=home":                      "Alder",
	} {
		if got := words(r.get("/values"+query), "td.name > a"); got != want {
			t.Errorf("%q lists %q, want %q", query, got, want)
		}
	}
	page := r.get("/values")
	r.shows(page, "tbody tr:nth-child(2)", "cheapest Birch", "Cedar €90 · Alder sold out", "€84.50", "✓ target €86")
	r.shows(page, "tbody tr:nth-child(4)", "out of date", "€9")
	page = r.get("/values/c")
	r.counts(page, "[data-chart]", 1)
	r.shows(page, ".legend", "Alder", "Birch", "Cedar")
	r.shows(r.get("/targets/b"), "#now", "target price €86", "Compare 3 shops")
	r.shows(r.get("/targets/c"), "#now", "target price €86")
}

func TestAWholePageHasNoValueInTheTable(t *testing.T) {
	s := newSite(t)
	r := rigOf(t, s, "language: en\ntargets: [{id: terms, kind: page, url: "+s.URL+"/terms}]")
	r.scan("terms", "<p>Returns within thirty days.</p>")
	page := r.get("/values")
	r.shows(page, "td.name", "Returns within thirty days.")
	r.counts(page, "td.num b", 0)
}

func TestHeadingsShowNoPriceThatDoesNotHold(t *testing.T) {
	r := shopping(t)
	r.scan("yen", shops.Offered("", "4700 CNY"))
	for _, path := range []string{"/", "/targets", "/targets/yen", "/values", "/reports"} {
		if text := words(r.get(path), "main"); strings.Contains(text, "¥650") || strings.Contains(text, "▲623") {
			t.Errorf("%s compares two currencies: %s", path, text)
		}
	}
	r.shows(r.get("/targets/yen"), "figcaption", "low ¥4,700")
	r.shows(r.get("/targets/a"), "figcaption > b", "sold out")
	r.shows(r.get("/targets?name=Alder"), "tbody td.num", "sold out")
}

func TestValuesForPrograms(t *testing.T) {
	r := shopping(t)
	var listed []string
	for next, pages := new(""), 0; next != nil && pages < 10; pages++ {
		var page struct {
			Data []struct{ Target string }
			Next *string
		}
		r.must(json.Unmarshal(r.request(http.MethodGet, "/api/v1/values?limit=2&cursor="+*next, nil).Body.Bytes(), &page))
		for _, record := range page.Data {
			listed = append(listed, record.Target)
		}
		next = page.Next
	}
	if got := strings.Join(listed, " "); got != "a b c cheap stats yen" {
		t.Errorf("the pages list %q", got)
	}
	metrics := r.request(http.MethodGet, "/metrics", nil).Body.String()
	for _, sample := range []string{
		`{target="b",field="price",currency="EUR"} 84.5`, `{target="a",field="in_stock"} 0`, `{target="stats",field="data.rate"} 7.25`,
	} {
		if !strings.Contains(metrics, "\nradar_value"+sample+"\n") {
			t.Errorf("no %s in\n%s", sample, metrics)
		}
	}
}
