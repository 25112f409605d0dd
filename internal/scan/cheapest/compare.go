// Package cheapest tells when another shop has become a product's cheapest.
package cheapest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/scan/shops"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// Shops often change their prices together. So a verdict waits for the scans that are due soon, but not for ever.
const soon, patience = 15 * time.Second, 2 * time.Minute

// restPerShop spaces the comparisons under `serve`, so that they take the same small share of the time with any number of shops.
const restPerShop = 6 * time.Millisecond

// Comparer compares the shops of each product. It is apart from the scans,
// since the cheapest also changes when a shop is paused or deleted, and since one scan sees only half of a joint change.
type Comparer struct {
	Store *store.Store
	// Scheduled is true where scans go on meanwhile, and false after a round of them.
	Scheduled bool
	// noticed holds since when each shop that waits has been the cheapest.
	noticed map[string]time.Time
	// next is when the rest after a comparison ends.
	next time.Time
}

// Compare records an event for each change, and returns them.
func (c *Comparer) Compare(ctx context.Context, plan *config.Plan, now time.Time) (events []radar.Event, err error) {
	if c.Scheduled && now.Before(c.next) {
		return nil, nil
	}
	products, err := shops.Linked(ctx, c.Store.Reader, plan)
	if err != nil {
		return nil, err
	}
	c.next = now
	for _, product := range products {
		c.next = c.next.Add(time.Duration(len(product)) * restPerShop)
	}
	noticed := c.noticed
	c.noticed = map[string]time.Time{}
	// A deletion can split a product. Only the best part then succeeds the former cheapest.
	succeeded := map[string]bool{}
	for _, m := range marketsOf(products) {
		best := m.offers[0]
		if m.isUnsettled() {
			continue
		}
		var news *radar.Event
		if former := m.overtaken(plan); former != "" && !succeeded[best.Quote.Currency+former] {
			succeeded[best.Quote.Currency+former] = true
			since := cmp.Or(noticed[best.ID], now)
			if c.Scheduled && now.Sub(since) < patience && m.awaitsScans(since) {
				c.noticed[best.ID] = since
				continue
			}
			news, err = c.news(ctx, plan, best, former)
			if err != nil {
				return events, err
			}
			news.At = now.Truncate(time.Millisecond)
		}
		switch err := c.save(ctx, plan, m, news); {
		case errors.Is(err, store.ErrConflict): // another process has told it
		case err != nil:
			return events, err
		case news != nil:
			events = append(events, *news)
		}
	}
	return events, nil
}

// market is a product's offers in one currency, the best first.
type market struct{ product, offers shops.Product }

// marketsOf returns those in which something can be bought, the lowest price first.
func marketsOf(products []shops.Product) (markets []market) {
	for _, product := range products {
		for i, offers := range product.Markets() {
			if !offers[0].Competes() {
				continue
			}
			if i == 0 && offers[0].Quote.Currency != "" {
				offers = append(offers, unpriced(product)...)
			}
			markets = append(markets, market{product, offers})
		}
	}
	slices.SortStableFunc(markets, func(a, b market) int { return cmp.Compare(amount(a.offers[0]), amount(b.offers[0])) })
	return markets
}

// unpriced returns the shops that show neither a price nor a currency, as many do while sold out.
// They must go on being told who is the cheapest, or their return would be compared with an old state of things.
func unpriced(product shops.Product) shops.Product {
	return slices.DeleteFunc(slices.Clone(product), func(s shops.Shop) bool { return s.Quote.Currency != "" || !s.Quote.Price.IsNull() })
}

func amount(s shops.Shop) float64 {
	amount, _ := s.Quote.Price.Float()
	return amount
}

// isUnsettled reports whether the next scans may well take back what seems to be so now.
func (m market) isUnsettled() bool {
	best := m.offers[0]
	return slices.ContainsFunc(m.product, func(s shops.Shop) bool {
		wasCheapest := s.Note() == best.Cheapest
		mayPass := s.Status.Health == radar.HealthRetrying || s.Status.Memory.Doubted
		wavers := s.Quote.Unsettled && !s.IsStale()
		if wasCheapest {
			return !s.IsStopped() && (mayPass || wavers)
		}
		return s.ID == best.ID && best.Cheapest != "" && wavers
	})
}

func (m market) awaitsScans(since time.Time) bool {
	return slices.ContainsFunc(m.product, func(s shops.Shop) bool {
		return !s.IsStopped() && s.Status.DueAt.Before(since.Add(soon)) && s.Status.ScannedAt.Before(since)
	})
}

// overtaken returns the id of the former cheapest; "" if the best shop was that already, or the shops are only being set up.
func (m market) overtaken(plan *config.Plan) string {
	best := m.offers[0]
	note := best.Cheapest
	if note == "" { // a newcomer is news once the cheapest has been watched for more than its first scan
		if i := slices.IndexFunc(m.offers, func(s shops.Shop) bool { return s.Cheapest == s.Note() && s.Status.Revision > 1 }); i >= 0 {
			note = m.offers[i].Cheapest
		}
	}
	currency, id, _ := strings.Cut(note, " ")
	unlinked := plan.Target(id) != nil && !slices.ContainsFunc(m.product, func(s shops.Shop) bool { return s.ID == id })
	if id == best.ID || currency != best.Quote.Currency || unlinked {
		return ""
	}
	return id
}

// news reads the two shops in full, for their titles.
func (c *Comparer) news(ctx context.Context, plan *config.Plan, best shops.Shop, former string) (*radar.Event, error) {
	why := radar.Say("%s is no longer watched", "%s 已不再监测", plan.Name(former))
	if t := plan.Target(former); t != nil {
		current, err := c.Store.Summary(ctx, former)
		if err != nil {
			return nil, err
		}
		why = whyOvertaken(shops.Of(t, current), best.Quote.Currency)
	}
	current, err := c.Store.Summary(ctx, best.ID)
	if seller := shops.Of(best.Target, current).Seller(); !strings.Contains(plan.Name(best.ID), seller) {
		why = radar.Join(radar.Say("sold by %s", "商家为 %s", seller), why)
	}
	return &radar.Event{
		Target: best.ID, Type: radar.Cheapest, New: best.Quote.Price, FieldType: radar.TypePrice, Currency: best.Quote.Currency,
		Reason: why, Remark: why, Overtaken: former,
	}, err
}

func whyOvertaken(s shops.Shop, currency string) radar.Phrase {
	name := describe.Clip(s.Seller(), 50)
	switch {
	case s.IsStopped():
		return radar.Say("%s is paused", "%s 已暂停", name)
	case s.IsStale():
		return radar.Say("%s cannot be read", "%s 无法读取", name)
	case s.Quote.SoldOut:
		return radar.Say("%s has sold out", "%s 已售罄", name)
	case !s.Quote.CanBeBought():
		return radar.Say("%s shows no price", "%s 没有显示价格", name)
	case s.Quote.Currency != currency:
		return radar.Say("%s has changed to %s", "%s 改以 %s 标价", name, s.Quote.Currency)
	default:
		return radar.Say("%s asks %s", "%s 售价 %s", name, describe.Reader{}.Value(s.Quote.Price, radar.TypePrice, currency))
	}
}

// save notes the cheapest shop with each of a market's, and records the news of it, if any.
func (c *Comparer) save(ctx context.Context, plan *config.Plan, m market, news *radar.Event) error {
	best := m.offers[0]
	note := best.Note()
	if len(m.product) == 1 {
		note = ""
	}
	outdated := slices.DeleteFunc(slices.Clone(m.offers), func(s shops.Shop) bool { return s.Cheapest == note })
	if len(outdated) == 0 {
		return nil
	}
	var verdicts []radar.Verdict
	if news != nil {
		record := radar.Fields{
			{Name: radar.FieldPrice, Value: news.New}, {Name: radar.FieldCurrency, Value: radar.TextOrNull(news.Currency)},
			{Name: radar.FieldInStock, Value: radar.Bool(true)},
		}
		verdicts = scan.Judging(best.Target, scan.NewPast(ctx, c.Store.Reader, best.ID)).Judge(news, record)
	}
	return c.Store.WriteRoutine(ctx, func(ctx context.Context, tx store.Tx) error {
		for _, s := range outdated {
			if err := tx.SaveCheapest(ctx, s.Current, note); err != nil {
				return err
			}
		}
		if news == nil {
			return nil
		}
		if err := tx.AddEvent(ctx, best.Status.Row, news, verdicts); err != nil {
			return err
		}
		for _, d := range scan.Route(plan, best.Target, *news, verdicts) {
			if err := tx.AddDelivery(ctx, d, 0); err != nil {
				return err
			}
		}
		return nil
	})
}
