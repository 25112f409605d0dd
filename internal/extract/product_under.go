package extract

import (
	"time"

	"plfm-radar/internal/extract/product"
)

// ReadProductUnder is ReadProduct with the conventions of a target, such as its locale and stock phrases.
func (p *Parsed) ReadProductUnder(rules Rules, now time.Time) *product.Product {
	c := &compiler{rules: rules, x: &Extractor{}}
	c.conventions()
	return c.x.newReading(p.reply, p.in.tree, now).product(p.Page())
}
