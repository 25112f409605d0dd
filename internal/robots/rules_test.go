package robots_test

import (
	"net/url"
	"strings"
	"testing"

	"plfm-radar/internal/robots"
)

func TestRules(t *testing.T) {
	const general = "\uFEFFUser-agent: other\r\nDisallow: /\r\n\r\nUSER-AGENT: *\r\nDisallow: /private # staff\r\nAllow: /private/press\r\n" +
		"Disallow: /*.pdf$\r\nDisallow: /*?sort=\r\nDisallow: /新闻\r\nDisallow: /%7Ehome\r\nAllow: /tie\r\nDisallow: /tie\r\nDisallow:\r\nnonsense\r\n"
	const named = general + "User-agent: x\nUser-agent: PLFM_RADAR/1\nDisallow: /a\n\nUser-agent: plfm_radar\nDisallow: /b\n"
	for text, paths := range map[string]string{
		general:                     "+/ -/private/x +/private/press/1 -/a/b.pdf +/a/b.pdf?x -/list?sort=up -/%E6%96%B0%e9%97%bb/1 -/~home +/tie +/Private",
		named:                       "+/private -/a -/b",
		"User-agent: *\nDisallow:/": "-/ +/robots.txt",
		"User-agent: PLFM_RADAR (radar)\nDisallow: /a-%2A.html\nDisallow: /b-%24\nDisallow: /c$d": "-/a-*.html +/a-x.html -/b-$ +/b- -/c$d",
		general + "User-agent: plfm_radar\nDisallow:\n":                                           "+/private",
	} {
		rules := robots.Parse(text)
		for path := range strings.FieldsSeq(paths) {
			u, err := url.Parse("https://a.example" + path[1:])
			if err != nil || rules.Allow(u) != (path[0] == '+') {
				t.Errorf("%s is wrong (%v) under:\n%s", path, err, text)
			}
		}
	}
}

func FuzzRules(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /*a*%zz$\nAllow: /%e4", "/ba%E4")
	f.Fuzz(func(t *testing.T, text, path string) {
		u := &url.URL{Path: "/" + path}
		if !robots.Parse(text).Allow(u) && !strings.Contains(strings.ToLower(text), "disallow") {
			t.Error("refused without a rule that says so")
		}
	})
}
