package page

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

func parse(t testing.TB, source string) *html.Node {
	t.Helper()
	root, err := html.Parse(strings.NewReader(source))
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func byID(p *Page, id string) *Block {
	return p.Blocks[slices.IndexFunc(p.Blocks, func(b *Block) bool { return b.Attr("id") == id })]
}

func TestRunsAreWhatAVisitorSees(t *testing.T) {
	p := New(parse(t, `<title>T</title><p>One <b>two</b></p><p style="DISPLAY: none">gone</p><script>x()</script>
		<select><option>Small</option></select><svg><text>drawn</text></svg><input type=submit value="Buy"><p>三</p>`))
	var got []string
	for _, run := range p.Runs {
		got = append(got, run.Text)
	}
	if want := []string{"One", "two", "Buy", "三"}; !slices.Equal(got, want) {
		t.Errorf("runs = %q, want %q", got, want)
	}
	if p.Runs[0].Line != p.Runs[1].Line || p.Runs[1].Line == p.Runs[2].Line {
		t.Errorf("lines = %+v", p.Runs)
	}
	if p.Root().Width != 8 || len(p.Unshown) != 2 {
		t.Errorf("width %d and %d unshown, want 8 and 2", p.Root().Width, len(p.Unshown))
	}
}

func TestMeasures(t *testing.T) {
	sentence := strings.Repeat("word ", 19) + "stop."
	p := New(parse(t, `<div id=box><p id=text>`+sentence+`</p><a href="/a">A headline of some length</a><a href="#top">Up</a>
		<img src=x><span id=own> a
		b <i>c</i> d</span></div>`))
	box := byID(p, "box")
	got := []int{box.Prose, box.Links, box.Headlines, box.LinkWidth, box.Images}
	if want := []int{100, 1, 1, 25, 1}; !slices.Equal(got, want) {
		t.Errorf("prose, links, headlines, link width, images = %v, want %v", got, want)
	}
	if own := byID(p, "own").Own(); own != "a b d" {
		t.Errorf("own text = %q", own)
	}
	if text := byID(p, "text"); text.Shared(byID(p, "own")) != box || p.Of(text.Node) != text {
		t.Error("the paragraph is not in its box")
	}
}

func TestRoles(t *testing.T) {
	p := New(parse(t, `<div class="page-with-sidebar"><nav><a id=a href=/>Home</a></nav><div class="news-side"><p id=b>Most read</p></div>
		<main><header><h1 id=c>`+strings.Repeat("Long title ", 9)+`</h1></header></main><div class=footer><p id=d>Terms</p></div></div>`))
	for id, want := range map[string]Role{"a": Menu | Declared, "b": Aside, "c": Main, "d": Footer | Declared} {
		if got := byID(p, id).Role(); got != want {
			t.Errorf("role of %s = %b, want %b", id, got, want)
		}
	}
}

func TestWords(t *testing.T) {
	for names, want := range map[string]Words{
		"oldPrice": WordFormer | WordPrice, "add-to-cart": WordBuy, "has-sidebar": 0, "font-size-2": 0,
		"d-none": WordHidden, "d-none d-md-block": 0,
	} {
		if got := WordsOf(names); got != want {
			t.Errorf("WordsOf(%q) = %b, want %b", names, got, want)
		}
	}
}

func TestTwinsShareATagAndALastingClass(t *testing.T) {
	p := New(parse(t, `<ul><li id=a class="odd row">1<li class="css-1x2y3 row">2<li class=advert>3</ul>`))
	if twins := byID(p, "a").Twins(); len(twins) != 2 {
		t.Errorf("%d twins, want 2", len(twins))
	}
}

func BenchmarkNew(b *testing.B) {
	var source strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&source, `<li class="row row-%d"><a href="/%d">A headline of some length</a> <span>2026-03-14</span></li>`, i%50, i)
	}
	root := parse(b, source.String())
	b.ReportAllocs()
	for b.Loop() {
		for _, block := range New(root).Blocks {
			block.Role()
		}
	}
}
