package diff

import "plfm-radar/internal/radar"

// offerBeside returns the stock state that goes with a price, or the price that goes with a stock state.
func (p *place) offerBeside(changed radar.FieldType) (offer radar.Offer) {
	switch changed {
	case radar.TypePrice:
		if stock := p.around.Fields.Get(p.fieldOf(radar.TypeStock, radar.FieldInStock)); stock.Kind() == radar.BoolValue {
			offer.InStock = stock
		}
	case radar.TypeStock:
		name := p.fieldOf(radar.TypePrice, radar.FieldPrice)
		offer.Price, offer.Currency = number(p.around.Fields.Get(name)), p.around.Notes[name].Currency
	}
	return offer
}

// fieldOf names the only field of a type, or else the usual one.
func (p *place) fieldOf(kind radar.FieldType, usual string) string {
	var names []string
	for name, trait := range p.traits {
		if trait.Type == kind {
			names = append(names, name)
		}
	}
	if len(names) == 1 {
		return names[0]
	}
	return usual
}
