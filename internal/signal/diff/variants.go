package diff

import (
	"maps"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
)

// Gaining adds to an edit the fields and variants that only the new shape has, as after an upgrade.
func (e Edit) Gaining(before, after radar.Shape) Edit {
	gained := map[string]bool{}
	for name := range after.Fields {
		if _, had := before.Fields[name]; !had && len(before.Fields) > 0 {
			gained[name] = true
		}
	}
	maps.Copy(gained, e.fields)
	e.fields = gained
	e.rows = e.rows || after.Kind == radar.KindProduct && len(before.ItemFields) == 0
	return e
}

func priceOf(item radar.Item) radar.Value { return item.Fields.Get(radar.FieldPrice) }

func anyCosts(items []radar.Item, price radar.Value) bool {
	return slices.ContainsFunc(items, func(item radar.Item) bool { return priceOf(item).Equal(price) })
}

// steadyPrice makes a product's price follow the variants that had it, since shops show another
// variant when one sells out. It reports whether the price still moves only because other variants stand for it.
func (c *comparison) steadyPrice(old radar.Snapshot) (handedOver bool) {
	fresh := &c.Next
	was, now := old.Fields.Get(radar.FieldPrice), fresh.Fields.Get(radar.FieldPrice)
	sameMoney := old.Notes[radar.FieldPrice].Currency == fresh.Notes[radar.FieldPrice].Currency
	moved := !was.IsNull() && !now.IsNull() && !was.Equal(now)
	if !moved || !sameMoney || c.Edit.Touches(radar.FieldPrice) {
		return false
	}
	before := map[string]radar.Value{}
	for _, item := range old.Items {
		before[item.Key] = priceOf(item)
	}
	// followed are the variants that had the product's price.
	followed := slices.DeleteFunc(slices.Clone(fresh.Items), func(item radar.Item) bool {
		price, known := before[item.Key]
		if len(old.Items) == 0 {
			price, known = priceOf(item), true
		}
		return !known || !price.Equal(was) || priceOf(item).IsNull()
	})
	switch {
	case len(followed) == 0:
		return anyCosts(old.Items, was) && anyCosts(old.Items, now)
	case anyCosts(followed, now) || !anyCosts(fresh.Items, now):
	case anyCosts(followed, was):
		fresh.Fields.Set(radar.FieldPrice, was)
	default:
		fresh.Fields.Set(radar.FieldPrice, priceOf(followed[0]))
	}
	return false
}

// thinVariants takes out the events that a buyer would read as repeats or as nothing. The values and their steps stay.
func (c *comparison) thinVariants(old radar.Snapshot, handedOver bool) {
	// Pages drop their variants, or what they say of them, when only one is left or a script fails.
	if len(old.Items) == 0 || len(c.Next.Items) == 0 {
		c.Events = slices.DeleteFunc(c.Events, func(e radar.Event) bool { return e.Item != "" })
		c.Events = append(c.Events, c.changesMeanwhile(old)...)
	}
	c.Events = slices.DeleteFunc(c.Events, func(e radar.Event) bool {
		if e.Item == "" {
			return handedOver && e.Field == radar.FieldPrice
		}
		unknown := e.New.IsNull() || e.Old.IsNull() && (e.Last.IsNull() || e.Last.Equal(e.New))
		return !e.IsWholeItem() && (unknown || e.Field == radar.FieldTitle)
	})
	for _, field := range [...]string{radar.FieldPrice, radar.FieldInStock} {
		c.mergeVariants(field)
	}
}

// mergeVariants lets the product's event stand for the variants that moved as it did. It names them if they are few.
func (c *comparison) mergeVariants(field string) {
	const few = 3
	at := slices.IndexFunc(c.Events, func(e radar.Event) bool { return e.Item == "" && e.Field == field })
	if at < 0 {
		return
	}
	own := c.Events[at]
	var titles []string
	var offer radar.Offer
	// The product's events come first, so this leaves them in their places.
	c.Events = slices.DeleteFunc(c.Events, func(e radar.Event) bool {
		repeats := e.Item != "" && e.Field == field && e.Last.Equal(own.Last) && e.New.Equal(own.New)
		if repeats {
			titles, offer = append(titles, e.Title), betterOffer(offer, e.Offer)
		}
		return repeats
	})
	// The product's own price or stock state may be that of a variant that did not move.
	if offer != (radar.Offer{}) {
		c.Events[at].Offer = offer
	}
	allSoldOut := own.New.Equal(radar.Bool(false))
	if len(titles) <= few && len(titles) < len(c.Next.Items) && !allSoldOut {
		c.Events[at].Title = strings.Join(titles, ", ")
	}
}

// betterOffer returns the one in stock, or else the cheaper.
func betterOffer(best, other radar.Offer) radar.Offer {
	lowest, priced := best.Price.Float()
	price, otherPriced := other.Price.Float()
	isCheaper := otherPriced && (!priced || price < lowest)
	if best == (radar.Offer{}) || isCheaper || other.InStock.Equal(radar.Bool(true)) {
		return other
	}
	return best
}
