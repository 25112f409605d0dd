package robots_test

import (
	"net/url"
	"regexp"
	"strings"
	"testing"

	"plfm-radar/internal/fetch/robots"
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

func TestOnlyWholeLinesWithinTheLimitCount(t *testing.T) {
	const limit, head, cut = 512 << 10, "User-agent: *\nDisallow: /first\n#", "\nDisallow: /last\nDisallow: /"
	rules := robots.Parse(head + strings.Repeat("-", limit-len(head)-len(cut)) + cut + "beyond\n")
	for path, want := range map[string]bool{"/first": false, "/last": false, "/beyond": true, "/": true} {
		if rules.Allow(&url.URL{Path: path}) != want {
			t.Errorf("%s should be allowed: %t", path, want)
		}
	}
}

// FuzzRules holds that the verdict does not depend on line ends or on the groups of
// other robots, and that a pattern matches what a regular expression for it does.
func FuzzRules(f *testing.F) {
	f.Add("User-agent: *\nDisallow: /*a*%zz$\nAllow: /%e4", "/ba%E4")
	f.Add("a*b*b$", "abab")
	only := func(signs, text string) string {
		return strings.Map(func(r rune) rune {
			if strings.ContainsRune(signs, r) {
				return r
			}
			return -1
		}, text)
	}
	f.Fuzz(func(t *testing.T, text, path string) {
		u := &url.URL{Path: "/" + path}
		verdict := robots.Parse("\n" + text).Allow(u)
		for _, same := range []string{"\uFEFF\r\n" + strings.ReplaceAll(text, "\n", "\r\n"), "User-agent: other\nDisallow: /\n" + text} {
			if robots.Parse(same).Allow(u) != verdict {
				t.Errorf("the verdict differs under %q", same)
			}
		}

		pattern, end := "/"+only("ab/*", text), only("$", text[max(len(text)-1, 0):])
		u.Path = "/" + only("ab/", path)
		matches := regexp.MustCompile("^" + strings.ReplaceAll(pattern, "*", ".*") + end).MatchString(u.Path)
		if robots.Parse("User-agent: *\nDisallow: "+pattern+end).Allow(u) == matches {
			t.Errorf("%s should match %s: %t", pattern+end, u.Path, matches)
		}
	})
}
