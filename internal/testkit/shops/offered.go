package shops

import (
	"fmt"
	"strings"
)

// Offered returns a product's page. Its terms are offers between commas, such as "89 EUR" or "S 89 EUR, M 85 EUR out".
func Offered(gtin, terms string) string {
	var offers []string
	for offer := range strings.SplitSeq(terms, ", ") {
		offer, soldOut := strings.CutSuffix(offer, " out")
		words, availability := strings.Fields(offer), "InStock"
		if soldOut {
			availability = "OutOfStock"
		}
		variant := ""
		if len(words) == 3 {
			variant, words = fmt.Sprintf(`"sku": %q, "name": %[1]q, `, words[0]), words[1:]
		}
		offers = append(offers, fmt.Sprintf(`{"@type": "Offer", %s"price": %q, "priceCurrency": %q, "availability": %q}`,
			variant, words[0], words[1], availability))
	}
	return fmt.Sprintf(`<!doctype html><title>Copper kettle</title><h1>Copper kettle</h1><script type="application/ld+json">
		{"@type": "Product", "name": "Copper kettle", "gtin": %q, "offers": [%s]}</script>`, gtin, strings.Join(offers, ", "))
}
