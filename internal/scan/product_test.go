package scan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/shops"
)

const unaided = `targets: [{id: w, url: SITE/w, kind: product}]`

func TestAVariantIsFollowedByItself(t *testing.T) {
	kettle := func(shown int, small string, large int) string {
		offers := fmt.Sprintf(`[{"name": "1 l", "price": 39, "availability": %q}, {"name": "2 l", "price": %d, "availability": "InStock"}]`,
			small, large)
		return shops.Kettle(fmt.Sprintf(`<p class="price">$%d</p>`, shown) + shops.Offers(offers))
	}
	r := newRig(t, with(unaided, "alert_on: [price_drop, restock]"))
	r.expect("w", kettle(39, "InStock", 45), "")
	r.expect("w", kettle(45, "OutOfStock", 45), "low modified 1 l in_stock true>false")
	r.expect("w", kettle(44, "OutOfStock", 44), "normal modified 2 l price 45>44")
	r.expect("w", kettle(39, "InStock", 44), "normal modified 1 l in_stock false>true")
}

func TestASizeThatIsListedAgainIsARestock(t *testing.T) {
	kettle := func(more string) string {
		return shops.Kettle(shops.Offers(`[{"name": "1 l", "price": 39}, {"name": "2 l", "price": 45}` + more + `]`))
	}
	const large = `, {"name": "3 l", "price": 52}`
	r := newRig(t, with(unaided, "alert_on: [restock]"))
	r.scan("w", kettle(large))
	r.scan("w", kettle(""))
	r.scan("w", kettle(""))
	r.expect("w", kettle(large), "normal added 3 l")
}

func TestTheLastSizeLeftIsStillASize(t *testing.T) {
	layouts := map[string]struct{ around, size, between string }{
		"markup": {
			`<script type="application/ld+json">{"@type": "ProductGroup", "name": "Kettle", "hasVariant": [%s]}</script>`,
			`{"@type": "Product", "name": %q, "offers": {"price": 39}}`, ",",
		},
		"menu": {`<select name="size">%s</select>`, `<option>%s</option>`, ""},
	}
	for name, layout := range layouts {
		t.Run(name, func(t *testing.T) {
			kettle := func(sizes ...string) string {
				for i, size := range sizes {
					sizes[i] = fmt.Sprintf(layout.size, size)
				}
				return shops.Kettle(`<p class="price">$39</p>` + fmt.Sprintf(layout.around, strings.Join(sizes, layout.between)))
			}
			r := newRig(t, unaided)
			r.scan("w", kettle("Small", "Large"))
			r.expect("w", kettle("Large"), "normal removed Small")
			r.expect("w", kettle("Small", "Large"), "normal added Small")
		})
	}
}

func TestWhatTakesTurnsOnAProductPageGoesQuiet(t *testing.T) {
	kettle := func(promo, lids string) string {
		return shops.Kettle(`<p class="price">$39</p><p class="promo">` + promo + `</p><table class="specs"><tr><th>Lids<td>` + lids + `</table>`)
	}
	r := newRig(t, unaided)
	r.scan("w", kettle("$5 off", "Glass, Steel"))
	r.expect("w", kettle("$5 off", "Steel, Glass"), "low modified specs.Lids Glass, Steel>Steel, Glass")
	r.expect("w", kettle("$5 off", "Steel, Oak"), "normal modified specs.Lids Steel, Glass>Steel, Oak")
	for _, promo := range []string{"10% off", "$5 off", "10% off"} {
		r.scan("w", kettle(promo, "Steel, Oak"))
	}
	r.expect("w", kettle("$5 off", "Steel, Oak"), "low modified promo 10% off>$5 off")
	r.expect("w", kettle("Half price", "Steel, Oak"), "normal modified promo $5 off>Half price")
}

func TestARedesignThatHidesTheSpecificationsIsNoNews(t *testing.T) {
	kettle := func(weight string) string {
		return shops.Kettle(`<p class="price">$39</p><table class="specs"><tr><th>Weight<td>` + weight + `</table>`)
	}
	bare := shops.Kettle(`<p class="price">$39</p>`)
	r := newRig(t, unaided)
	r.scan("w", bare)
	r.expect("w", kettle("2 kg"), `low added specs >{"Weight":"2 kg"}`)
	r.expect("w", bare, `low removed specs {"Weight":"2 kg"}>`)
	r.expect("w", kettle("2 kg"), "")
	r.scan("w", bare)
	r.expect("w", bare+"<p>Thank you", "")
	r.expect("w", kettle("3 kg"), "normal modified specs.Weight 2 kg>3 kg")
}

func TestAnotherProductAtTheSameAddressIsNews(t *testing.T) {
	r := newRig(t, unaided)
	r.scan("w", shops.Kettle(`<p class="price">$39</p>`))
	events := r.scan("w", `<main><h1>Garden Hose</h1><p class="price">$9</p><button>Add to cart</button>`).Events
	if !slices.ContainsFunc(events, func(e radar.Event) bool { return e.New.String() == "Garden Hose" }) {
		t.Errorf("got %+v", events)
	}
}

func TestADeletedProductIsNotTakenForARedesign(t *testing.T) {
	for page, want := range map[string]string{
		`<title>Shop</title><h1>We don't carry this any more</h1><p>Have a look at our range.`:                                 "now says “We don't carry this any more”",
		`<title>Shop</title><h1>Kitchen</h1><p>Copper Kettle<p>Ask at the counter.`:                                            "no price or stock state",
		`<main><h1>No longer available</h1><a href="/p/2">Steel Kettle</a><p class="price">$9</p><button>Add to cart</button>`: "seems to be gone",
		`<main><h1>Wasserkocher</h1><p class="price">$39</p>`:                                                                  "the value changed",
		`<title>Shop</title><div id="app"></div>`:                                                                              "no price or stock state",
	} {
		r := newRig(t, unaided)
		r.scan("w", shops.Kettle(`<p class="price">$39</p>`))
		events := slices.Concat(r.scan("w", page).Events, r.scan("w", page).Events)
		if len(events) != 1 || !strings.Contains(events[0].Reason.EN, want) {
			t.Errorf("%s: got %+v", page, events)
		}
	}
}
