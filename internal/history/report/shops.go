package report

import (
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/shops"
)

// markets returns the linked shops that the audience hears of, by product and currency, the best offer first.
func (d *edition) markets() (markets []shops.Product, err error) {
	if d.shared {
		return nil, nil
	}
	products, err := d.census.products()
	for _, product := range products[d.group.ID] {
		var heard shops.Product
		for _, shop := range product {
			if d.hears(shop.ID) {
				heard = append(heard, shop)
			}
		}
		for _, market := range heard.Markets() {
			if len(market) > 1 {
				markets = append(markets, market)
			}
		}
	}
	return markets, err
}

// marketLine takes the wares of a product's shops, of which there is at least one, and tells them together. The best offer leads.
func (d *edition) marketLine(market shops.Product, wares map[wareID][]*ware) Line {
	var lines []Line
	for _, shop := range market {
		id := wareID{target: shop.ID}
		lines = append(lines, d.variantLines(wares[id], market.GoalOf(shop))...)
		delete(wares, id)
	}
	line := underFirst(lines)
	if best := market[0]; best.Competes() {
		price := d.Value(best.Quote.Price, radar.TypePrice, best.Quote.Currency)
		line.Details = []string{d.Say("Cheapest of %d shops now: %s, %s", "%d 家商家中现在最便宜：%s，%s", len(market), d.name(best.ID), price)}
	}
	// Who was the cheapest along the way, and at what price, is outdated by that.
	for _, shop := range market {
		for _, event := range d.cheapest[shop.ID] {
			d.urgent.take(subject{event: event})
			d.low.take(subject{event: event})
		}
	}
	return line
}
