package product

import (
	"cmp"
	"slices"
	"strings"

	"plfm-radar/internal/extract/value"
)

// maxCodes keeps a list of bar codes within what PostgreSQL indexes.
const maxCodes = 100

func (t thing) gtin() string {
	return firstGTIN(t.text)
}

func firstGTIN(stated func(name string) string) string {
	for _, name := range [...]string{"gtin13", "gtin", "gtin12", "gtin14", "gtin8", "isbn", "ean", "upc"} {
		if text := stated(name); text != "" && value.GTIN(text) != "" {
			return value.GTIN(text)
		}
	}
	return ""
}

// gtin returns the bar code of the product, or of the variant that the address names. Failing that, it lists the variants' codes.
func (s *shop) gtin(found *Product, meta map[string]string) string {
	for _, l := range s.listings {
		if l.doubtful {
			continue
		}
		offers := l.offers
		if l.addressed {
			offers = s.addressedOffers(offers)
		}
		var codes []string
		for _, o := range offers {
			if o.gtin != "" {
				codes = append(codes, o.gtin)
			}
		}
		slices.Sort(codes)
		codes = slices.Compact(codes)
		if code := cmp.Or(strings.Join(codes[:min(len(codes), maxCodes)], " "), l.gtin); code != "" {
			return code
		}
	}
	inMeta := firstGTIN(func(name string) string { return cmp.Or(meta["product:"+name], meta[name]) })
	return cmp.Or(inMeta, value.GTINAmong(found.Specs))
}
