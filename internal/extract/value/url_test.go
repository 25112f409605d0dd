package value

import (
	"net/url"
	"testing"
)

func TestURL(t *testing.T) {
	base := &url.URL{Scheme: "https", Host: "news.example", Path: "/a/b.html", RawQuery: "p=2&spm=1"}
	for text, want := range map[string]string{
		" ../c\n/d.html ":        "https://news.example/c/d.html",
		"//cdn.example/x":        "https://cdn.example/x",
		"HTTP://Other.Example/X": "http://other.example/X",
		`\img\x`:                 "https://news.example/img/x",
		"?p=3":                   "https://news.example/a/b.html?p=3",
		"#top":                   "https://news.example/a/b.html?p=2#top",
		"12:30.html":             "https://news.example/a/12:30.html",

		"/x?z=1&utm_source=m&a=%7e+b&gclid=2#/r?spm=3": "https://news.example/x?z=1&a=%7e+b#/r?spm=3",
		"/x?fbclid=1&spm":                "https://news.example/x",
		"/x?spmx=1&xutm_a=2":             "https://news.example/x?spmx=1&xutm_a=2",
		"/x?ref_a_id=1&ids%5B%5D=2&ref=": "https://news.example/x?ref=",

		"/中/a%2Fb c":          "https://news.example/%E4%B8%AD/a%2Fb%20c",
		"/50%?q=华为 5%#100%":   "https://news.example/50%25?q=华为 5%#100%",
		"http://例子.example/x": "http://例子.example/x",

		"magnet:?xt=urn:btih:ab&utm_x=1": "magnet:?xt=urn:btih:ab&utm_x=1",
		"mailto:a@news.example":          "mailto:a@news.example",

		"": "", " # ": "", "JavaScript:void(0)": "", "\x01java\tscript:go()": "", "data:text/plain,x": "", "http://": "",
		"http://a b/": "",
	} {
		if got, ok := URL(text, base, []string{"ref_*_id", "ids[]"}); got != want || ok != (want != "") {
			t.Errorf("URL(%q) = %q, %v, want %q", text, got, ok, want)
		}
	}
}

func TestURLWithoutAWebBase(t *testing.T) {
	for _, base := range []*url.URL{nil, {}, {Scheme: "file", Path: "/saved/page.html"}} {
		for text, want := range map[string]string{
			"https://a.example/x/../y?gclid=1": "https://a.example/y", "//a.example/x": "https://a.example/x",
			"/x?spm=1": "/x", "?p=1": "?p=1", "?spm=1": "",
		} {
			if got, ok := URL(text, base, nil); got != want || ok != (want != "") {
				t.Errorf("URL(%q, %v) = %q, %v, want %q", text, base, got, ok, want)
			}
		}
	}
}
