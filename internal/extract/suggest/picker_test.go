package suggest

import (
	"testing"

	"golang.org/x/net/html"
	"pgregory.net/rapid"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/page"
)

func click(t *testing.T, body, selector string) (root, element *html.Node) {
	t.Helper()
	root, err := Tree(served(body), "")
	if err != nil {
		t.Fatal(err)
	}
	return root, extract.Finder(selector)(root)
}

func TestFieldAt(t *testing.T) {
	const body = `<h1 class="css-1k9x2z">Kettle</h1><div class="buy"><b class="active">$25</b><span class="state">In stock</span></div>` +
		`<div id="facts"><time>2026-03-05</time><p class="item-colour">Red</p><b>$9</b></div><p class="Card_note__x7Hq2">Soon</p>`
	for clicked, want := range map[string]extract.Field{
		"h1":       {Name: "title", Select: "h1"},
		".active":  {Name: "price", Select: "div.buy > b", Type: "price"},
		".state":   {Name: "in_stock", Select: "span.state", Type: "stock"},
		"time":     {Name: "published_at", Select: "#facts > time", Type: "date"},
		"#facts p": {Name: "colour", Select: "p.item-colour"},
		"body > p": {Name: "value", Select: "p[class*=Card_note__]"},
	} {
		if got := FieldAt(click(t, body, clicked)); got != want {
			t.Errorf("%s: got %+v, want %+v", clicked, got, want)
		}
	}
}

func TestFieldAtMatchesTheElementFirst(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		root, err := Tree(served(soup(t, 4)), "")
		if err != nil {
			t.Fatal(err)
		}
		nodes := page.New(root).Blocks[1:]
		element := nodes[rapid.IntRange(0, len(nodes)-1).Draw(t, "element")].Node
		if selector := FieldAt(root, element).Select; extract.Finder(selector)(root) != element {
			t.Fatalf("%q does not find <%s>", selector, element.Data)
		}
		ListAt(root, element, now)
	})
}

func TestListAt(t *testing.T) {
	body := portal(`<h2>News</h2><dl>` + rows(10, `<dt><a href="{u}">{t}</a></dt><dd>{d}</dd>`) + `</dl>`)
	for clicked, want := range map[string]int{"dt a": 10, "dd": 10, "dl": 10, ".lm a": 6, "h2": 0} {
		root, element := click(t, body, clicked)
		items, ok := ListAt(root, element, now)
		got := 0
		if ok {
			got = len(read(t, served(body), extract.Rules{Kind: "list", Items: &items}).Items)
		}
		if got != want {
			t.Errorf("%s: %v gives %d rows, want %d", clicked, items, got, want)
		}
	}
}
