package extract

import (
	"slices"
	"strings"
	"testing"
)

func matchesOf(t testing.TB, expression string, page *tree) (texts []string) {
	t.Helper()
	p, err := compileXPath(expression)
	if err == nil {
		err = p.each(page, page.root, func(m match) bool {
			if m.node == nil {
				texts = append(texts, m.value.String())
			} else {
				texts = append(texts, matchText(m.node, nil))
			}
			return true
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	return texts
}

func TestStepsToTheEndsOfAList(t *testing.T) {
	page, _ := parseHTML(`<ul><li>a</li> <li class="x">b</li><li title="/li[last()]">c</li><p>p</p></ul><ul><p>q</p><li>d</li></ul><ul><li>e<li>f</ul>`)
	for expression, want := range map[string]string{
		"//li[last()]":                    "c d f",
		"//ul/*[ last() ]":                "p d f",
		"//ul[last()]/li[last()]":         "f",
		"//li[position() > 1]":            "b c f",
		"//ul[position()>1]/li":           "d e f",
		"//li[position()>1][@class]":      "b",
		"//li[position()>2]":              "c",
		"//ul[./li[last()] = 'd']/p":      "q",
		"count(//li[position()>1])":       "3",
		`//li[@title="/li[last()]"]`:      "c",
		"(//li)[last()] | //ul/p[last()]": "f p q",
	} {
		if got := matchesOf(t, expression, page); !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s finds %q, want %s", expression, got, want)
		}
	}
}

func BenchmarkLastOf5000Rows(b *testing.B) {
	page, _ := parseHTML("<table>" + strings.Repeat("<tr><td>1</td></tr>", 5000) + "</table>")
	for b.Loop() {
		if got := matchesOf(b, "//tr[last()]/td", page); len(got) != 1 {
			b.Fatal(len(got))
		}
	}
}
