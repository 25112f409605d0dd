package report

import (
	"context"
	"slices"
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

func (w *ware) latest() radar.Event {
	if w.stock.ID > w.price.ID {
		return w.stock
	}
	return w.price
}

type wareID struct{ target, item, within string }

func (d *edition) wareOf(e radar.Event) wareID {
	id := wareID{e.Target, e.Item, e.Field}
	// The product's own event names the variants that it stands for.
	if d.isKind(e.Target, radar.KindProduct) {
		id.item = e.Title
	}
	// Another price of the thing, such as its list price, has a line of its own.
	if last := strings.LastIndexByte(e.Field, '.') + 1; e.Field[last:] == radar.FieldPrice || e.Field[last:] == radar.FieldInStock {
		id.within = e.Field[:last]
	}
	return id
}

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
		id := d.wareOf(e)
		if byID[id] == nil {
			byID[id] = &ware{}
			order = append(order, id)
		}
		w := byID[id]
		w.high = w.high || move.level == radar.High
		switch isStock := e.FieldType == radar.TypeStock; {
		case isStock && e.ID > w.stock.ID:
			w.stock = e
		case !isStock && e.ID > w.price.ID:
			w.price, w.move = e, *move
		}
	}
	s := Section{Kind: Prices, Heading: d.Say("Prices and stock", "价格与库存"), More: d.prices.count - len(moves)}
	markets, err := d.markets()
	if err != nil {
		return s, err
	}
	marketOf := map[wareID]shops.Product{}
	for _, market := range markets {
		for _, shop := range market {
			marketOf[wareID{target: shop.ID}] = market
		}
	}
	// A product's variants stand together, and so do its shops.
	var things []wareID
	wares := map[wareID][]*ware{}
	for _, id := range order {
		thing := id
		if d.isKind(id.target, radar.KindProduct) {
			thing.item = ""
		}
		if wares[thing] == nil {
			things = append(things, thing)
		}
		wares[thing] = append(wares[thing], byID[id])
	}
	for _, id := range things {
		switch {
		case wares[id] == nil: // it is under another shop's line
		case marketOf[id] != nil:
			s.Lines = append(s.Lines, d.marketLine(marketOf[id], wares))
		default:
			goal, err := d.goalOf(ctx, id.target)
			if err != nil {
				return s, err
			}
			s.Lines = append(s.Lines, underFirst(d.variantLines(wares[id], goal)))
		}
	}
	sortLines(s.Lines)
	return s, nil
}

func underFirst(lines []Line) Line {
	line := lines[0]
	line.Related = lines[1:]
	line.High = slices.ContainsFunc(lines, func(l Line) bool { return l.High })
	return line
}

// variantLines has at least one line, and says nothing of a variant that a later event of the product took back.
func (d *edition) variantLines(variants []*ware, goal radar.Goal) (lines []Line) {
	for _, w := range variants {
		now := *w
		for _, other := range variants {
			if other != w {
				now.follow(other)
			}
		}
		if now.latest().ID != 0 {
			lines = append(lines, d.wareLine(now, goal))
		}
	}
	return lines
}

// follow takes in what later happened to some of the same variants under another ware's name.
func (w *ware) follow(other *ware) {
	own := w.latest()
	repriced := other.price.ID > own.ID && standsFor(other.price, own) && other.move.First.Equal(w.stock.Offer.Price)
	if repriced {
		w.stock.Offer.Price = other.price.New
	}
	stock := other.stock
	soldOut := radar.Bool(false)
	partlyBack := w.stock.Title == "" && w.stock.New.Equal(soldOut) && !stock.New.Equal(soldOut)
	if stock.ID <= w.stock.ID || !standsFor(stock, own) && !partlyBack {
		return
	}
	w.stock = radar.Event{}
	if stock.ID > w.price.ID {
		w.price.Offer.InStock = stock.New
	}
}

// standsFor reports whether an event of the product itself covers the variant of another event.
func standsFor(whole, part radar.Event) bool {
	return whole.Item == "" && (whole.Title == "" || strings.Contains(", "+whole.Title+", ", ", "+part.Title+", "))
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
	latest := w.latest()
	var notes []string
	if !d.isHeaded(latest) {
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
