package extract

import (
	"slices"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/shops"
)

func TestProducts(t *testing.T) {
	script := func(text string) string { return `<script type="application/ld+json">` + text + `</script>` }
	product := func(members string) string { return script(`{"@type": "Product", "name": "Kettle", ` + members + `}`) }
	const kettle = `{"title":"Kettle","price":39.9,"currency":"EUR","in_stock":true}`
	const offer = `{"@type": "Offer", "price": "39.90", "priceCurrency": "eur", "availability": "https://schema.org/InStock"}`
	for name, c := range map[string]struct {
		fields     []Field
		body, want string
	}{
		"offer": {body: product(`"offers": ` + offer), want: kettle},
		"graph with a reference": {want: kettle, body: script(`{"@graph": [{"@type": "WebSite", "name": "Shop"},
			{"@type": ["Thing", "Product"], "name": "Kettle", "offers": {"@id": "#o"}}, {"@id": "#o", ` + offer[1:] + `]}`)},
		"aggregate": {want: kettle, body: product(`"offers": {"@type": "AggregateOffer", "lowPrice": 39.9, "priceCurrency": "EUR", "offers": [{"availability": "InStock"}]}`)},
		"specification": {want: kettle, body: product(`"offers": {"availability": "InStock", "priceSpecification": [
			{"price": 50, "priceType": "https://schema.org/StrikethroughPrice"}, {"price": "39,90 €"}]}`)},
		"one variant in stock": {want: kettle, body: script(`[{"@type": "ProductGroup", "name": "Kettle", "hasVariant": [
			{"offers": {"price": 50, "availability": "OutOfStock"}}, {"name": "Red", "offers": ` + offer + `}]}]`)},
		"variant of this address": {body: product(`"offers": [` + offer + `, {"price": 20, "availability": "SoldOut", "url": "/dir/page"}]`),
			want: `{"title":"Kettle","price":20,"currency":null,"in_stock":false}`},
		"sloppy JSON":        {body: product("\"description\": \"it\\'s\nhot\", \"offers\": [" + offer + ",],"), want: kettle},
		"looping references": {body: script(`{"@type": "Product", "@id": "p", "name": "Kettle", "hasVariant": [{"@id": "p"}, {"@id": "p"}], "offers": ` + offer + `}`), want: kettle},
		"machine format, pre-order": {body: product(`"offers": {"price": "2.375", "priceCurrency": "KWD", "availability": "PreOrder"}`),
			want: `{"title":"Kettle","price":2.375,"currency":"KWD","in_stock":false}`},
		"zero is no price": {body: product(`"offers": {"price": 0, "availability": "OutOfStock"}`),
			want: `{"title":"Kettle","price":null,"currency":null,"in_stock":false}`},
		"microdata": {want: kettle, body: `<div itemscope itemtype="http://schema.org/Product">
			<p itemprop="brand" itemscope><i itemprop="name">Acme</i></p><h2 itemprop="name">Kettle</h2>
			<div itemprop="offers" itemscope><s itemprop="price">50</s><b itemprop="price">39,90</b>
			<meta itemprop="priceCurrency" content="EUR"><link itemprop="availability" href="http://schema.org/InStock"></div></div>`},
		"OpenGraph": {want: kettle, body: `<meta property="product:price:amount" content="39.90"><meta property="product:price:currency" content="EUR">
			<meta property="og:availability" content="in stock"><title>Shop</title><h1>Kettle</h1>`},
		"named fields override and add": {fields: named("promo", "i", "price", "b"), body: product(`"offers": `+offer) + "<b>£30</b><i>Sale</i>",
			want: `{"title":"Kettle","price":30,"currency":"GBP","in_stock":true,"promo":"Sale"}`},
		"a named currency is a code": {fields: named("currency", "i", "price", "b"), body: "<b>30</b><i>€</i>",
			want: `{"title":null,"price":30,"currency":"EUR","in_stock":null}`},
	} {
		result := run(t, Rules{Kind: radar.KindProduct, Fields: c.fields}, c.body)
		fields := slices.DeleteFunc(result.Snapshot.Fields, func(f radar.Field) bool {
			return f.Value.IsNull() && (f.Name == radar.FieldPromo || f.Name == radar.FieldSpecs)
		})
		if got := asJSON(fields); got != c.want || !result.Defect.IsZero() {
			t.Errorf("%s: got %s (%s), want %s", name, got, result.Defect.EN, c.want)
		}
		if noted := result.Snapshot.Notes["price"].Currency; noted != fields.Get("currency").String() {
			t.Errorf("%s: the price is noted as %q", name, noted)
		}
	}
}

func TestSourcesDisagree(t *testing.T) {
	stated := shops.Offers(`{"price": 50, "availability": "InStock"}`)
	for _, c := range []struct {
		fields        []Field
		body, warning string
	}{
		{nil, `<p class="price">$50</p><button>Add to cart</button>`, ""},
		{nil, `<p class="price"><s>$50</s> $39</p>`, `field "price": sources disagree: chose 39 from the visible page over 50 in JSON-LD`},
		{nil, `<button disabled>Sold out</button>`, `field "in_stock": sources disagree: chose false from the visible page over true in JSON-LD`},
		{named("price", "h1 + p"), `<p class="price"><s>$50</s> $39</p>`, ""},
	} {
		said := radar.Join(run(t, Rules{Kind: radar.KindProduct, Fields: c.fields}, stated+shops.Kettle(c.body)).Warnings...)
		if said.EN != c.warning || strings.Contains(said.ZH, "%!") {
			t.Errorf("%s: got %q, want %q", c.body, said, c.warning)
		}
	}
}

func TestVariantsAreItemsUnlessAPriceIsNamed(t *testing.T) {
	body := shops.Kettle(`<p class="price">$39</p>` + shops.Offers(`[
		{"sku": "K2", "name": "2 l", "price": 45, "availability": "OutOfStock"}, {"sku": "K1", "name": "1 l", "price": 39, "availability": "InStock"}]`))
	items := run(t, Rules{Kind: radar.KindProduct}, body).Snapshot.Items
	if len(items) != 2 || items[1].Key != "K2" || items[1].Notes["price"].Currency != "USD" {
		t.Fatalf("got %+v", items)
	}
	if got := asJSON(items[1].Fields); got != `{"title":"2 l","price":45,"in_stock":false}` {
		t.Errorf("got %s", got)
	}
	if items := run(t, Rules{Kind: radar.KindProduct, Fields: named("price", "h1 + p")}, body).Snapshot.Items; items != nil {
		t.Errorf("with a selector for the price: got %+v", items)
	}
}

func BenchmarkProduct1MB(b *testing.B) {
	menu := "<nav>" + numbered(`<div class="entry entry-%[1]d"><a href="/c/%[1]d">Department %[1]d</a></div>`, 2000) + "</nav>"
	entry := `{"id": %[1]d, "name": "Enamel teapot no. %[1]d", "price": 1%[1]d.5, "tags": ["tea", "kitchen"]},`
	state := `<script>window.__STATE__ = {"catalog": [` + numbered(entry, 3500) + `]}</script>`
	reviews := numbered(`<div class="review"><b>Buyer %d</b><p>It boils a litre in three minutes, and the handle stays cool.</p></div>`, 2500)
	details := shops.Kettle(`<p class="price"><s>$50</s> $39.90</p><button>Add to cart</button>`)
	benchmark(b, Rules{Kind: radar.KindProduct}, "text/html; charset=utf-8", menu+details+numbered(shops.Tile, 1500)+reviews+state)
}
