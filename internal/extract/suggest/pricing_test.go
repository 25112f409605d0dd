package suggest

import (
	"testing"

	"plfm-radar/internal/radar"
)

func TestAPricingPageIsWatchedAsText(t *testing.T) {
	for headline, isProduct := range map[string]bool{
		"Pricing": false, "Plans & pricing": false, "产品定价": false, "Pricing Gun, red": true, "Garden shed plans": true,
	} {
		doc := served(`<main><h1>` + headline + `</h1><p>Ten seats.</p><p class="price">$49.00</p><button>Buy now</button></main>`)
		if kind := best(t, doc).Rules.Kind; (kind == radar.KindProduct) != isProduct {
			t.Errorf("%s is of kind %s", headline, kind)
		}
	}
}
