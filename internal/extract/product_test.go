package extract

import (
	"testing"

	"plfm-radar/internal/radar"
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
		"variant in stock": {want: kettle, body: script(`[{"@type": "ProductGroup", "name": "Kettle", "hasVariant": [
			{"offers": {"price": 20, "availability": "OutOfStock"}}, {"name": "Red", "offers": ` + offer + `}]}]`)},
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
		fields := result.Snapshot.Fields
		if got := asJSON(fields); got != c.want || !result.Defect.IsZero() {
			t.Errorf("%s: got %s (%s), want %s", name, got, result.Defect.EN, c.want)
		}
		if noted := result.Snapshot.Notes["price"].Currency; noted != fields.Get("currency").String() {
			t.Errorf("%s: the price is noted as %q", name, noted)
		}
	}
}
