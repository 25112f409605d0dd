package describe

import (
	"cmp"
	"strings"

	"plfm-radar/internal/radar"
)

// AreTogether reports whether a price and a stock state are one thing's, and changed in one scan.
func AreTogether(price, stock radar.Event) bool {
	sameItem := price.Target == stock.Target && price.Item == stock.Item && price.Title == stock.Title
	sameThing := sameItem && parent(price.Field) == parent(stock.Field)
	isPair := price.FieldType == radar.TypePrice && stock.FieldType == radar.TypeStock && price.Field != ""
	return isPair && sameThing && price.At.Equal(stock.At) && price.New.Equal(stock.Offer.Price)
}

func parent(path string) string { return path[:strings.LastIndexByte(path, '.')+1] }

// Together tells a price and a stock state that AreTogether as one piece of news.
func (r Reader) Together(price, stock radar.Event) News {
	if !price.New.IsNull() && !isTrue(stock.New) {
		return r.News(price)
	}
	stock.TargetPrice = cmp.Or(stock.TargetPrice, price.TargetPrice)
	was := ""
	if !price.Last.IsNull() && !price.Last.Equal(price.New) {
		was = r.Say(" (was %s)", "（此前 %s）", r.Value(price.Last, radar.TypePrice, cmp.Or(price.Currency, stock.Offer.Currency)))
	}
	return r.completed(r.stockNews(stock, was), stock)
}

func isTrue(v radar.Value) bool { return v.Equal(radar.Bool(true)) }

func isFalse(v radar.Value) bool { return v.Equal(radar.Bool(false)) }

func (r Reader) priceNews(e radar.Event) (n News) {
	name := r.Name(e.Field)
	now := r.Value(e.New, radar.TypePrice, e.Currency)
	switch {
	case e.New.IsNull():
		n.Headline = r.Say("%s no longer shown (was %s)", "%s不再显示（原为 %s）", name, r.Value(e.Old, radar.TypePrice, e.Currency))
	case e.Old.IsNull() && (e.Last.IsNull() || e.Last.Equal(e.New)):
		n.Headline = r.Say("%s is now %s", "%s现为 %s", name, now)
	default:
		var c Change
		e.Old = cmp.Or(e.Old, e.Last)
		r.values(&c, e)
		n.Headline = strings.TrimSpace(c.Old + " → " + now + " " + c.Delta)
		n.Sort = map[int]Sort{-1: PriceDrop, 1: PriceRise}[c.Direction]
		// With its currency, the plain price needs no label.
		if e.Field != radar.FieldPrice || e.Currency == "" {
			n.Headline = name + " " + n.Headline
		}
	}
	n.Headline += r.outlook(e, e.New, e.Offer.InStock)
	return n
}

// outlook follows a price with what decides whether to buy.
func (r Reader) outlook(e radar.Event, price, inStock radar.Value) string {
	wanted := r.Value(e.TargetPrice, radar.TypePrice, cmp.Or(e.Currency, e.Offer.Currency))
	switch {
	case isFalse(inStock):
		return r.Say(", but sold out", "，但已售罄")
	case !e.TargetPrice.IsNull() && e.TargetPrice.Equal(price):
		return r.Say(", the price you wanted", "，正是你的目标价")
	case !e.TargetPrice.IsNull():
		return r.Say(", under your %s", "，低于你的目标价 %s", wanted)
	case isTrue(inStock):
		return r.Say(", in stock", "，有货")
	default:
		return ""
	}
}

// stockNews takes the words for the former price, if that changed too.
func (r Reader) stockNews(e radar.Event, was string) (n News) {
	switch {
	case isTrue(e.New) && isFalse(e.Last):
		n = News{Headline: r.Say("back in stock", "补货了"), Sort: Restock}
	case isTrue(e.New):
		n.Headline = r.Say("in stock", "有货")
	case isFalse(e.New):
		n = News{Headline: r.Say("sold out", "已售罄"), Sort: SellOut}
	default:
		n.Headline = r.Say("no longer says whether it is in stock", "不再显示是否有货")
	}
	if e.Field != radar.FieldInStock {
		n.Headline = dotted(r.Name(cmp.Or(strings.TrimSuffix(parent(e.Field), "."), e.Field)), n.Headline)
	}
	if price := e.Offer.Price; isTrue(e.New) && !price.IsNull() {
		n.Headline += r.Say(" at %s", "，现价 %s", r.Value(price, radar.TypePrice, e.Offer.Currency)) + was + r.outlook(e, price, radar.Value{})
	} else {
		n.Headline += was
	}
	return n
}
