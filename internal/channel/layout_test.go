package channel

import (
	"fmt"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
)

func TestOneTargetIsNotRepeated(t *testing.T) {
	const page = "https://site.example/"
	l := layout{markup: markdown(), limit: 4096, size: byteSize}
	l.title = around("# ", "")
	lines := []radar.Line{{Text: "a"}, {Text: "b"}}
	linked := []radar.Line{{Text: "a", Link: page}, {Text: "b", Link: page}}
	for _, c := range []struct {
		section radar.Section
		want    string
	}{
		{radar.Section{Lines: lines}, "• a\n• b"},
		{radar.Section{Heading: "Phone", Link: page, Lines: lines}, "• a\n• b\n[Open](" + page + ")"},
		{radar.Section{Heading: "Phone", Link: page, Lines: linked}, "• [a](" + page + ")\n• b"},
		{radar.Section{Heading: "Shop", Link: page, Lines: linked}, "**[Shop](" + page + ")**\n• a\n• b"},
	} {
		if got, want := l.split(message("Phone: 2 changes", c.section))[0].body, "# Phone: 2 changes\n\n"+c.want; got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestOverLongLineFillsItsPart(t *testing.T) {
	l := layout{markup: markdown(), limit: 1000, size: byteSize}
	parts := l.split(message("T", section("", strings.Repeat("😀<", 5000))))
	body := parts[0].body
	if len(parts) != 1 || len(body) < 950 || len(body) > 1000 || strings.Trim(body, "•😀＜ ") != ellipsis {
		t.Errorf("%d parts, the first of %d bytes: %s", len(parts), len(body), body)
	}
}

func TestClippedTitleIsGivenInFull(t *testing.T) {
	title := strings.Repeat("长", 40)
	p := layout{markup: plainText(), limit: 4096, size: byteSize, maxTitle: 32}.split(message(title, section("", "a")))[0]
	if p.title != strings.Repeat("长", 31)+ellipsis || p.body != "• "+title+"\n\n• a" {
		t.Errorf("got %+v", p)
	}
}

func BenchmarkRender(b *testing.B) {
	c := mustNew(b, standIns["wecom"].settings("http://127.0.0.1"))
	for _, lines := range []int{10, 1000, 100000} {
		var s radar.Section
		for i := range lines {
			s.Lines = append(s.Lines, radar.Line{Text: fmt.Sprintf("东区%d路临时封闭绕行通知", i), Link: fmt.Sprintf("https://site.example/%d", i)})
		}
		b.Run(fmt.Sprint(lines, " lines"), func(b *testing.B) {
			for b.Loop() {
				mustRender(b, c, message("T", s))
			}
		})
	}
}
