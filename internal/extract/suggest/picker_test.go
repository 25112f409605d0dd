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

func pick(t *testing.T, body, selector string, meaning Meaning) (Pick, error) {
	t.Helper()
	root, element := click(t, body, selector)
	return FieldAt(root, element, meaning, extract.Rules{}, now)
}

func TestAClickIsReadAsWhatItIs(t *testing.T) {
	for _, c := range []struct {
		markup  string
		meaning Meaning
		want    string
	}{
		{`<p>¥<b id=x>1599</b></p>`, "", "price 1599"},
		{`<p><i id=x>¥</i><b>1599</b></p>`, "", "price 1599"},
		{`<p><em id=x>1599</em>元</p>`, "", "price 1599"},
		{`<p id=x>1 599 Kč</p>`, "", "price 1599"},
		{`<p>網路價 <span id=x>294</span></p>`, "", "price 294"},
		{`<p>原价 ¥1999 现价 ¥<b id=x>1599</b></p>`, "", "price 1599"},
		{`<p class=price>$39<sup id=x>90</sup></p>`, "", "price 39.9"},
		{`<p class=price>$39<span id=x>90</span></p>`, "", "price 39.9"},
		{`<p><span>statt <!---->4.50</span><span id=x>CHF <!---->2.25</span></p>`, "", "price 2.25"},
		{`<p>This item together with its lid and a filter comes to <b id=x>$52.50</b></p>`, "", "price 52.5"},
		{`<p id=x><del>€50</del> €39,90</p>`, "", "price 39.9"},
		{`<p>$20</p><div class=related><a href=/mug><img>A mug of enamel</a><p>£<b id=x>7</b></p></div>`, "", "price 7"},
		{`<meta property="product:price:amount" content="294"><p id=x>294</p>`, "", "price 294"},
		{`<p><span id=x>294</span></p>`, "", "x 294"},
		{`<p id=x>Only 3 left in stock</p>`, "", "in_stock true"},
		{`<p class=note id=x>Orders of more than $50 are sent to you at no charge</p>`, "", "note Orders of more than $50 are sent to you at no charge"},
		{`<p id=x>294</p>`, AsPrice, "price 294"},
		{`<p id=x>0</p>`, AsStock, "in_stock false"},
		{`<p class=price id=x>$25</p>`, AsText, "value $25"},
		{`<p class=fee id=x>$25</p>`, AsNumber, "fee 25"},
		{`<p id=x>Sold out</p>`, AsTitle, "title Sold out"},
		{`<p id=x>Red</p>`, AsPrice, "refused"},
		{`<p id=x>Red</p>`, AsStock, "refused"},
	} {
		body := `<h1>Steel kettle</h1>` + c.markup
		got := "refused"
		if picked, err := pick(t, body, "#x", c.meaning); err == nil {
			rules := extract.Rules{Fields: []extract.Field{picked.Field}}
			if picked.Unaided {
				rules = extract.Rules{Kind: "product"}
			}
			got = picked.Name + " " + read(t, served(body), rules).Fields.Get(picked.Name).String()
		}
		if got != c.want {
			t.Errorf("%s as %q: got %s, want %s", c.markup, c.meaning, got, c.want)
		}
	}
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
		if got, err := pick(t, body, clicked, ""); got.Field != want {
			t.Errorf("%s: got %+v, %v, want %+v", clicked, got.Field, err, want)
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
		picked, err := FieldAt(root, element, "", extract.Rules{}, now)
		if err != nil || extract.Finder(picked.Select)(root) != picked.Element {
			t.Fatalf("%q does not find <%s>: %v", picked.Select, element.Data, err)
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
