package product

import (
	"cmp"

	"plfm-radar/internal/extract/value"
)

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

// gtin returns the bar code of the product, or of the variant that the address names. Variants with several have none.
func (s *shop) gtin(found *Product, meta map[string]string) string {
	for _, l := range s.listings {
		if l.doubtful {
			continue
		}
		offers := l.offers
		if l.addressed {
			offers = s.addressedOffers(offers)
		}
		var code string
		for _, o := range offers {
			if code != "" && o.gtin != "" && o.gtin != code {
				return ""
			}
			code = cmp.Or(code, o.gtin)
		}
		if code = cmp.Or(code, l.gtin); code != "" {
			return code
		}
	}
	inMeta := firstGTIN(func(name string) string { return cmp.Or(meta["product:"+name], meta[name]) })
	return cmp.Or(inMeta, value.GTINAmong(found.Specs))
}
