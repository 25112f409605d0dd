package product

import (
	"fmt"
	"strings"
	"testing"

	"plfm-radar/internal/testkit/shops"
)

func variantsText(p *Product) string {
	var all []string
	for _, v := range p.Variants {
		all = append(all, fmt.Sprintf("%s %s %s", v.Title, v.Price, v.InStock))
	}
	return strings.Join(all, ", ")
}

const (
	group = `<script type="application/ld+json">{"@type": "ProductGroup", "name": "Copper Kettle", "hasVariant": [
		{"@type": "Product", "name": "Copper Kettle", "size": "2 l", "sku": "KET-2",
			"offers": {"price": 45, "availability": "InStock", "url": "/products/kettle?size=2&lid=glass"}},
		{"@type": "Product", "name": "Copper Kettle", "size": "1 l", "sku": "KET-1",
			"offers": {"price": 39, "availability": "OutOfStock", "url": "/products/kettle?size=1&lid=glass"}}]}</script>`
	shopify = `<script>var p = {"title": "Copper Kettle", "price": 3900, "price_min": 3900, "variants": [
		{"id": 71, "title": "1 l", "price": 3900, "public_title": "1 l", "available": false},
		{"id": 72, "title": "2 l", "price": 4500, "public_title": "2 l", "available": true}]}</script>`
	wooCommerce = `<form data-product_variations='[
		{"attributes": {"attribute_pa_size": "1 l"}, "display_price": 39, "is_in_stock": false, "variation_id": 71},
		{"attributes": {"attribute_pa_size": "2 l"}, "display_price": 45, "is_in_stock": true, "variation_id": 72}]'></form>`
	menu = `<select name="id"><option value="">Choose<option value="71" disabled>1 l - $39.00 - Sold out<option value="72">2 l - $45.00</select>`
)

func TestVariants(t *testing.T) {
	const both = "1 l 39 false, 2 l 45 true"
	for name, c := range map[string]struct{ details, want string }{
		"a group":     {group, "Copper Kettle 1 l 39 false, Copper Kettle 2 l 45 true"},
		"Shopify":     {shopify, both},
		"WooCommerce": {wooCommerce, both},
		"a menu":      {menu, both},
		"sizes alone": {`<select name="size"><option>Choose a size<option>1 l (sold out)<option>2 l</select>`, "1 l  false, 2 l  true"},
		"by address":  {shops.Offers(`[{"price": 45, "url": "?size=L"}, {"price": 39, "url": "?size=S"}]`), "L 45 , S 39 "},
		"a quantity":  {`<select class="dropdown"><option>1<option>2<option>3</select>`, ""},
		"sellers":     {shops.Offers(`[{"price": 45, "seller": {"name": "Elm"}}, {"price": 39, "seller": {"name": "Oak"}}]`), ""},
		"a used copy": {shops.Offers(`[{"price": 39, "sku": "new"}, {"price": 20, "sku": "old", "itemCondition": "UsedCondition"}]`), ""},
	} {
		got := read(t, shops.Kettle(`<p class="price">$39</p>`+c.details+buy))
		if variantsText(got) != c.want || got.Price.String() != "39" {
			t.Errorf("%s: got %q at %s, want %q", name, variantsText(got), got.Price, c.want)
		}
	}
}

func TestEveryVariantOfALargeRangeIsRead(t *testing.T) {
	const sizes = 300
	var offers []string
	options := `<select name="size">`
	for size := range sizes {
		offers = append(offers, fmt.Sprintf(`{"price": 39, "sku": "KET-%d"}`, size))
		options += fmt.Sprintf("<option>%d ml", size+500)
	}
	for _, details := range []string{shops.Offers("[" + strings.Join(offers, ",") + "]"), options + "</select>"} {
		if got := read(t, shops.Kettle(`<p class="price">$39</p>`+details+buy)); len(got.Variants) != sizes {
			t.Errorf("%.60s gives %d variants, want %d", details, len(got.Variants), sizes)
		}
	}
}

func TestTheVariantsWithinTheBoundKeepTheirPrices(t *testing.T) {
	const sizes, kept = 80_000, 49_999 // each takes two visits, and their list one
	var variants []string
	for size := range sizes {
		variants = append(variants, fmt.Sprintf(`{"@type": "Product", "sku": "KET-%d", "offers": {"price": 39}}`, size))
	}
	markup := `<script type="application/ld+json">{"@type": "ProductGroup", "name": "Copper Kettle", "hasVariant": [` +
		strings.Join(variants, ",") + `]}</script>`
	got := read(t, shops.Kettle(`<p class="price">$39</p>`+markup+buy))
	if priced := strings.Count(variantsText(got), " 39 "); priced != kept || len(got.Variants) != kept {
		t.Errorf("%d of %d variants have their price, want %d", priced, len(got.Variants), kept)
	}
}

func TestTheAddressNamesAVariant(t *testing.T) {
	for _, c := range []struct{ address, details string }{
		{"/products/kettle?size=2&lid=glass", group},
		{"/collections/tea/products/kettle?size=2&utm_source=mail", group},
		{"/de/products/kettle?sku=KET-2", group},
		{"/products/kettle?variant=72", shopify},
		{"/product/kettle/?attribute_pa_size=2+l", wooCommerce},
	} {
		// The page shows the first variant until a script reads the address.
		got := readAt(t, "https://shop.example"+c.address, shops.Kettle(`<p class="price">$39</p>`+c.details+buy))
		if got.Price.String() != "45" || got.InStock.String() != "true" || got.Variants != nil {
			t.Errorf("%s: got %s with %q", c.address, terms(got), variantsText(got))
		}
	}
	got := readAt(t, "https://shop.example/products/kettle?lid=glass", shops.Kettle(group))
	if len(got.Variants) != 2 {
		t.Errorf("an option that all have: got %q", variantsText(got))
	}
}

func TestTheOrderOfSellersMovesNoPrice(t *testing.T) {
	for _, prices := range [][3]int{{45, 39, 42}, {39, 42, 45}, {42, 45, 39}} {
		table := "<table>"
		for i, seller := range []string{"Elm", "Oak", "Ash"} {
			table += fmt.Sprintf(`<tr><td>%s<td class="price">$%d<td>%s`, seller, prices[i], buy)
		}
		if got := read(t, shops.Kettle(table+"</table>")); got.Price.String() != "39" {
			t.Errorf("%v: got %s", prices, terms(got))
		}
	}
}

func TestNamelessOffersKeepThePriceWhenOneSellsOut(t *testing.T) {
	const small, large = `{"price": 39, "availability": "OutOfStock"}`, `{"price": 45, "availability": "InStock"}`
	for _, offers := range []string{small + "," + large, large + "," + small} {
		for _, shown := range []string{"", `<p class="price">$45</p>`} {
			got := read(t, shops.Kettle(shown+shops.Offers("["+offers+"]")+buy))
			if got.Price.String() != "39" || got.InStock.String() != "true" {
				t.Errorf("%s%s: got %s", shown, offers, terms(got))
			}
		}
	}
}
