package config

import (
	"cmp"
	"strings"

	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// Apart is the `same_as` of a product that is not to be linked by its GTIN.
const Apart = "none"

// goal reads a target's `target_price`: an amount, with or without a currency.
func goal(check checker, spec targetSpec) radar.Goal {
	text := strings.TrimSpace(spec.TargetPrice)
	if text == "" {
		return radar.Goal{}
	}
	if value.AmbiguousPrice(text) {
		check.fail(radar.At("target_price"), "the dot in the target price %q can be read in two ways; write it like 1299 or 1.2990",
			"目标价 %q 中的点既可能是千位分隔符，也可能是小数点；请写成 1299 或 1.2990 的形式", text)
		return radar.Goal{}
	}
	amount, isPlain := radar.NumberLiteral(text).Decimal()
	money, isPrice := value.Money{Amount: amount}, isPlain
	if !isPlain && !strings.ContainsAny(text, "%％-") {
		money, isPrice = value.Price(text, value.Locale{})
	}
	if !isPrice || !money.Amount.IsPositive() {
		check.fail(radar.At("target_price"), "the target price %q is not an amount; write it like 86, 84.50 or 86 EUR",
			"目标价 %q 不是有效的金额；请写成 1500、84.50 或 86 EUR", text)
		return radar.Goal{}
	}
	// A sign that several currencies share, such as $, means the shop's.
	const unknown = "XXX"
	stated := value.CurrencyCode(spec.Currency, "", value.Locale{})
	named := value.SettleCurrency(text, money.Currency, unknown, value.Locale{})
	if named == unknown {
		named = ""
	}
	return radar.Goal{Price: radar.Number(money.Amount), Currency: cmp.Or(named, stated)}
}

// missingShop returns an entry's `same_as` if that names no target.
func (c *compiler) missingShop(e entry) string {
	t := c.plan.Target(e.stored.Name)
	if t == nil || t.SameAs == "" || t.SameAs == Apart || c.plan.Target(t.SameAs) != nil {
		return ""
	}
	return t.SameAs
}

// warnOfMissingShop is no refusal, since the shop may have been deleted, or be one that the file does not know.
func (c *compiler) warnOfMissingShop(e entry) {
	if id := c.missingShop(e); id != "" {
		check := c.checker(Subject(e.kind, e.stored.Name), c.parsed(e).node)
		check.warn(radar.At("same_as"), "no target here has the id %q; same_as takes the id of another shop's target, not its name or address",
			"这里没有 id 为 %q 的目标；same_as 应填另一个商家目标的 id，而不是名称或网址", id)
	}
}

func mayHavePrice(t *Target) bool {
	shape := t.Extractor.Shape()
	_, own := shape.Fields[radar.FieldPrice]
	_, ofItems := shape.ItemFields[radar.FieldPrice]
	return own || ofItems || shape.WholeJSON || t.kind == radar.KindAuto
}
