package suggest

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/list"
	"plfm-radar/internal/radar"
)

// FuzzPage wants every choice for any reply to compile, and to read that reply without a defect.
func FuzzPage(f *testing.F) {
	for _, seed := range []string{
		"<ul>" + rows(4, `<li><i>{n}</i><a href="{u}">Headline number {n}</a><span>{d}</span><b class=price>${r}</b>`),
		"<table><tr><th>Name<th>Price<th>Rank" + rows(3, "<tr><td>n{n}<td>{r}<td>{n}"),
		"<dl>" + rows(3, `<dt><a onclick="window.open('{u}')">{t}</a><dd>{md}`),
		`{"data": [` + rows(3, `{"id": {r}, "title": "t{n}", "hot": {h}},`) + `{}]}`,
		"<h1>Kettle</h1><p class=price>$39<button>Buy now</button>", feedLink + "<main>" + paragraph + paragraph + "</main>x",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		for _, kind := range []radar.Kind{"", radar.KindList} {
			advice := Page(served(body), kind, extract.Rules{}, now)
			if len(advice.Choices) == 0 && advice.Warning.IsZero() {
				t.Error("no choice, and no word why")
			}
			for _, c := range advice.Choices {
				if c.URL == "" {
					read(t, served(body), c.Rules)
				}
			}
		}
	})
}

// FuzzFieldPaths wants the selector written for a JSON member of any name to lead to it.
func FuzzFieldPaths(f *testing.F) {
	for _, seed := range []string{"ts", "a.b", `x["y"]`, "$", "$.a", "", "时间", "a b\n", "<\\>", strings.Repeat("long", 300)} {
		f.Add(seed, "inner")
		f.Add("outer", seed)
	}
	f.Fuzz(func(t *testing.T, outer, inner string) {
		if !utf8.ValidString(outer) || !utf8.ValidString(inner) || strings.Contains(outer+inner, "\x00") {
			return // these are replaced as the reply is read
		}
		doc := func(n int) radar.Document {
			body, _ := json.Marshal(map[string]any{outer: map[string]int{inner: n}})
			return typed("application/json", string(body))
		}
		path := list.MemberPath(list.MemberPath("$", outer), inner)
		if got := read(t, doc(7), extract.Rules{Fields: fields("n", path)}).Fields.Get("n").String(); got != "7" {
			t.Errorf("%s finds %q", path, got)
		}
	})
}
