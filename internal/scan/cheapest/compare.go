package shops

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
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// Shops often change their prices together. So a verdict waits for the scans that are due soon, but not for ever.
const soon, patience = 15 * time.Second, 2 * time.Minute

// Comparer tells when another shop has become a product's cheapest. It is apart from the scans,
// since that also happens when a shop is paused or deleted, and since one scan sees only half of a joint change.
type Comparer struct {
	Store *store.Store
	// Scheduled is true where scans go on meanwhile, and false after a round of them.
	Scheduled bool
	// noticed holds since when each shop that waits has been the cheapest.
	noticed map[string]time.Time
}

// Compare records an event for each change, and returns them.
func (c *Comparer) Compare(ctx context.Context, plan *config.Plan, now time.Time) (events []radar.Event, err error) {
	products, err := Linked(ctx, c.Store.Reader, plan)
	if err != nil {
		return nil, err
	}
	noticed := c.noticed
	c.noticed = map[string]time.Time{}
	// A deletion can split a product. Only the best part then succeeds the former cheapest.
	succeeded := map[string]bool{}
	for _, m := range marketsOf(products) {
		best := m.shops[0]
		if m.product.isUnsettled(best) {
			continue
		}
		news := m.product.news(plan, best)
		if succeeded[best.Cheapest] {
			news = nil
		}
		if news != nil {
			succeeded[best.Cheapest] = true
			since := cmp.Or(noticed[best.ID], now)
			if c.Scheduled && now.Sub(since) < patience && m.product.awaitsScans(since) {
				c.noticed[best.ID] = since
				continue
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

// market is a product's shops in one currency.
type market struct{ product, shops Product }

// marketsOf returns those in which something can be bought, the lowest price first.
func marketsOf(products []Product) (markets []market) {
	for _, product := range products {
		for _, shops := range product.Markets() {
			if shops[0].competes() {
				markets = append(markets, market{product, shops})
			}
		}
	}
	slices.SortStableFunc(markets, func(a, b market) int { return cmp.Compare(a.shops[0].amount(), b.shops[0].amount()) })
	return markets
}

func (s Shop) amount() float64 {
	amount, _ := s.Quote.Price.Float()
	return amount
}

// isUnsettled reports whether the next scans may well take back what seems to be so now.
func (p Product) isUnsettled(best Shop) bool {
	return slices.ContainsFunc(p, func(s Shop) bool {
		wasCheapest := s.note() == best.Cheapest
		mayPass := s.Status.Health == radar.HealthRetrying || s.Status.Memory.Doubted
		wavers := s.Quote.Unsettled && !s.IsStale()
		if wasCheapest {
			return !s.IsStopped() && (mayPass || wavers)
		}
		return s.ID == best.ID && best.Cheapest != "" && wavers
	})
}

func (p Product) awaitsScans(since time.Time) bool {
	return slices.ContainsFunc(p, func(s Shop) bool {
		return !s.IsStopped() && s.Status.DueAt.Before(since.Add(soon)) && s.Status.ScannedAt.Before(since)
	})
}

// news is nil if the best shop was the cheapest already, or has only just come to be compared with the others.
func (p Product) news(plan *config.Plan, best Shop) *radar.Event {
	currency, id, _ := strings.Cut(best.Cheapest, " ")
	i := slices.IndexFunc(p, func(s Shop) bool { return s.ID == id })
	unlinked := i < 0 && plan.Target(id) != nil
	if id == "" || id == best.ID || currency != best.Quote.Currency || unlinked {
		return nil
	}
	why := radar.Say("%s is no longer watched", "%s 已不再监测", plan.Name(id))
	if i >= 0 {
		why = p[i].whyOvertaken(currency)
	}
	return &radar.Event{
		Target: best.ID, Type: radar.Cheapest, New: best.Quote.Price, FieldType: radar.TypePrice, Currency: currency,
		Reason: why, Remark: why,
	}
}

func (s Shop) whyOvertaken(currency string) radar.Phrase {
	switch {
	case s.IsStopped():
		return radar.Say("%s is paused", "%s 已暂停", s.Name)
	case s.IsStale():
		return radar.Say("%s cannot be read", "%s 无法读取", s.Name)
	case s.Quote.SoldOut:
		return radar.Say("%s has sold out", "%s 已售罄", s.Name)
	case !s.Quote.CanBeBought():
		return radar.Say("%s shows no price", "%s 没有显示价格", s.Name)
	case s.Quote.Currency != currency:
		return radar.Say("%s has changed to %s", "%s 改以 %s 标价", s.Name, s.Quote.Currency)
	default:
		return radar.Say("%s asks %s", "%s 售价 %s", s.Name, describe.Reader{}.Value(s.Quote.Price, radar.TypePrice, currency))
	}
}

// save notes the cheapest shop with each of a market's, and records the news of it, if any.
func (c *Comparer) save(ctx context.Context, plan *config.Plan, m market, news *radar.Event) error {
	best := m.shops[0]
	note := best.note()
	if len(m.product) == 1 {
		note = ""
	}
	outdated := slices.DeleteFunc(slices.Clone(m.shops), func(s Shop) bool { return s.Cheapest == note })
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
