package value

import (
	"slices"
	"strings"

	"plfm-radar/internal/radar"
)

// gtinNames are what markup, tables and APIs call a product's bar code, in lower case and without signs.
var gtinNames = []string{
	"gtin", "gtin13", "gtin14", "gtin12", "gtin8", "ean", "ean13", "upc", "isbn", "isbn13", "barcode", "jan",
	"条形码", "商品条码", "商品条形码", "條碼",
}

// GTIN returns a bar code of any length in 14 digits. It is empty for one that is mistyped, made up or a shop's own.
func GTIN(text string) string {
	const shortest, full = 8, 14
	digits := strings.NewReplacer(" ", "", "-", "").Replace(strings.TrimSpace(text))
	if len(digits) < shortest || len(digits) > full || strings.Trim(digits, "0123456789") != "" {
		return ""
	}
	code := strings.Repeat("0", full-len(digits)) + digits
	sum := 0
	for i, digit := range code {
		sum += int(digit-'0') * (3 - 2*(i%2))
	}
	body := strings.TrimLeft(code[:full-1], "0")
	isMadeUp := body == "" || strings.Trim(body, body[:1]) == "" || strings.HasPrefix("1234567890123", body) //nolint:gocritic // The body is the prefix.
	isShopsOwn := code[1] == '2' || code[1:3] == "02" || code[1:3] == "04"
	if sum%10 != 0 || isMadeUp || isShopsOwn {
		return ""
	}
	return code
}

// GTINAmong returns the first bar code in a field that is named as one.
func GTINAmong(fields radar.Fields) string {
	const longestName = len("商品条形码")
	for _, field := range fields {
		if len(field.Name) > longestName || !slices.Contains(gtinNames, strings.ToLower(strings.ReplaceAll(field.Name, "-", ""))) {
			continue
		}
		if code := GTIN(field.Value.String()); code != "" {
			return code
		}
	}
	return ""
}
