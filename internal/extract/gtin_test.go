package extract_test

import (
	"testing"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
)

func TestAProductsBarCode(t *testing.T) {
	const code = "09521234500018"
	linked := func(members string) string {
		return `<script type="application/ld+json">{"@type": "Product", "name": "Copper kettle", ` + members + `}</script>`
	}
	const sizes = `"offers": [{"sku": "s1", "url": "/p?variant=s1", "price": 9, "gtin": "9521234500018"},
		{"sku": "m2", "url": "/p?variant=m2", "price": 8, "gtin": "614141000036"}]`
	x, _ := extract.Compile(extract.Rules{Kind: radar.KindProduct})
	for name, c := range map[string]struct{ markup, query, want string }{
		"of the product": {linked(`"gtin13": 9521234500018, "offers": {"price": 9}`), "", code},
		"of its offer":   {linked(`"offers": {"price": 9, "gtin14": "09521234500018"}`), "", code},
		"two variants":   {linked(sizes), "", "00614141000036 " + code},
		"one addressed":  {linked(sizes), "?variant=s1", code},
		"of another":     {linked(`"offers": {"price": 9}, "isRelatedTo": {"@type": "Product", "gtin": "9521234500018"}`), "", ""},
		"a meta element": {`<meta property="product:ean" content="9521234500018">`, "", code},
		"specifications": {`<h2>Specifications</h2><table><tr><th>EAN<td>9521234500018<tr><th>Weight<td>1 kg</table>`, "", code},
		"microdata": {`<div itemscope itemtype="https://schema.org/Product"><meta itemprop="name" content="Copper kettle">
			<span itemprop="gtin13">9521234500018</span><meta itemprop="price" content="9"></div>`, "", code},
	} {
		page := `<title>Copper kettle</title><h1>Copper kettle</h1><p class="price">€9</p>` + c.markup
		doc := radar.Document{URL: "https://shop.example/p" + c.query, ContentType: "text/html", Body: []byte(page)}
		if got := x.Extract(doc, time.Now()).GTIN; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
