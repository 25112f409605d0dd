package report

import (
	"context"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/shops"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// ware is what became of one thing's price and stock state: the latest event of each, if any.
type ware struct {
	price, stock radar.Event
	move         priceMove
	high         bool
}

type wareID struct{ target, item, within string }

// priceSection gives a thing one line, however often its price and its stock changed, and in however many shops.
func (d *edition) priceSection(ctx context.Context) (Section, error) {
	moves := d.prices.best()
	moves = moves[:min(len(moves), d.limit)]
	var ids []int64
	for _, move := range moves {
		ids = append(ids, move.latest)
	}
	events, err := d.load(ctx, ids)
	if err != nil || len(events) == 0 {
		return Section{}, err
	}
	var order []wareID
	byID := map[wareID]*ware{}
	for _, move := range moves {
		e, kept := events[move.latest]
		if !kept {
			continue
		}
		id := wareID{e.Target, e.Item, e.Field}
		// Another price of the thing, such as its list price, has a line of its own.
		if last := strings.LastIndexByte(e.Field, '.') + 1; e.Field[last:] == radar.FieldPrice || e.Field[last:] == radar.FieldInStock {
			id.within = e.Field[:last]
		}
		if byID[id] == nil {
			byID[id] = &ware{}
			order = append(order, id)
		}
		w := byID[id]
		w.high = w.high || move.level == radar.High
		if e.FieldType == radar.TypeStock {
			w.stock = e
		} else {
			w.price, w.move = e, *move
		}
	}
	s := Section{Kind: Prices, Heading: d.Say("Prices and stock", "价格与库存"), More: d.prices.count - len(moves)}
	markets, err := d.markets(ctx)
	if err != nil {
		return s, err
	}
	marketOf := map[wareID]shops.Product{}
	for _, market := range markets {
		for _, shop := range market {
			marketOf[wareID{target: shop.ID}] = market
		}
	}
	for _, id := range order {
		switch {
		case byID[id] == nil: // it is under another shop's line
		case marketOf[id] != nil:
			s.Lines = append(s.Lines, d.marketLine(marketOf[id], byID))
		default:
			goal, err := d.goalOf(ctx, id.target)
			if err != nil {
				return s, err
			}
			s.Lines = append(s.Lines, d.wareLine(*byID[id], goal))
		}
	}
	sortLines(s.Lines)
	return s, nil
}

// goalOf returns a target price in the currency that it was set in, which the page may have left since.
func (d *edition) goalOf(ctx context.Context, target string) (radar.Goal, error) {
	t := d.plan.Target(target)
	if t == nil || t.Judging.Goal.Price.IsNull() {
		return radar.Goal{}, nil
	}
	current, err := d.store.Summary(ctx, target)
	shop := shops.Of(t, current)
	return shops.Product{shop}.GoalOf(shop), err
}

// wareLine words the whole move as if it had been one step.
func (d *edition) wareLine(w ware, goal radar.Goal) Line {
	latest := w.price
	if w.stock.ID > latest.ID {
		latest = w.stock
	}
	var notes []string
	if latest.Item != "" {
		notes = append(notes, d.name(latest.Target))
	}
	// A price in another currency, or after a correction, does not continue the steps before it.
	continues := !w.move.IsEmpty() && w.price.Currency == w.move.currency && (w.price.New.IsNull() || w.price.New.Equal(w.move.Last))
	if continues {
		beyond := func(v radar.Value, label string) {
			if !v.Equal(w.move.First) && !v.Equal(w.move.Last) {
				notes = append(notes, label+" "+d.Value(v, radar.TypePrice, w.move.currency))
			}
		}
		beyond(w.move.Low, d.Say("meanwhile as low as", "期间最低"))
		beyond(w.move.High, d.Say("meanwhile as high as", "期间最高"))
	}
	if continues && !w.price.New.IsNull() {
		w.price.Type, w.price.Old, w.price.Last = radar.Modified, w.move.First, w.move.First
		if w.move.First.Equal(w.move.Last) {
			w.price.Old, w.high = radar.Value{}, false // it is over
		}
	}
	line := Line{
		Target: latest.Target, Text: d.headed(latest, d.wareNews(w, goal).Headline), Link: d.link(latest), High: w.high,
		Note: joined(append(notes, d.moment(latest.At))...),
	}
	if continues {
		line.series = store.SeriesID{Target: w.price.Target, Item: w.price.Item, Field: w.price.Field}
	}
	return line
}

func (d *edition) wareNews(w ware, goal radar.Goal) describe.News {
	if w.price.ID == 0 {
		return d.News(w.stock)
	}
	if w.price.Field == radar.FieldPrice {
		// The step that reached the target price need not be the last.
		if !goal.Price.IsNull() && goal.Admits(radar.Quote{Price: w.price.New, Currency: w.price.Currency}) {
			w.price.TargetPrice = goal.Price
		}
	}
	if w.stock.ID == 0 {
		return d.News(w.price)
	}
	w.price.Offer.InStock = w.stock.New
	w.stock.Offer.Price, w.stock.Offer.Currency, w.stock.TargetPrice = w.price.New, w.price.Currency, w.price.TargetPrice
	return d.Together(w.price, w.stock)
}
