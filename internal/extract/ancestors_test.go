package extract

import (
	"slices"
	"strings"
	"testing"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"pgregory.net/rapid"
)

func TestStepsMatchWhatTheWholeSelectorDoes(t *testing.T) {
	tags := rapid.SliceOfN(rapid.SampledFrom([]string{"<div>", `<div title="a > b">`, "<b>", "<i>", "</div>", "</b>", "</i>", "x", "y z"}), 10, 40)
	element := rapid.SampledFrom([]string{
		"div", "b", "*", "div:contains(x)", `:contains("y z")`, "div:has(b > i)", "b:not(:has(i), div b)", `[title='a > b']`,
		"div:matches([x(])", "b:matches(x'?)", "i:nth-child(n+2)", `b:contains("\79")`,
	})
	joint := rapid.SampledFrom([]string{" ", " ", " ", " > ", ">", "\n", " + ", "~", ", ", " /* > */ "})
	stepped, matched := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		root, err := html.Parse(strings.NewReader(strings.Join(tags.Draw(t, "page"), "")))
		if err != nil {
			t.Fatal(err)
		}
		for range 20 {
			css := element.Draw(t, "first")
			for range rapid.IntRange(1, 3).Draw(t, "more") {
				css += joint.Draw(t, "joint") + element.Draw(t, "next")
			}
			s, err := compileSelector(css, false)
			if err != nil || s.steps == nil {
				continue
			}
			want := cascadia.QueryAll(root, s.css)
			if got, _ := s.nodes(&tree{root: root}); !slices.Equal(got, want) {
				t.Fatalf("%q matches %d elements, want %d", css, len(got), len(want))
			}
			stepped++
			matched += min(len(want), 1)
		}
	})
	if stepped < 100 || matched < 50 {
		t.Errorf("only %d selectors were taken apart, and %d matched", stepped, matched)
	}
}
