// Package values reads what stands now: in brief for a table of all targets, and in full as flat records.
package values

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/shops"
	"plfm-radar/internal/store"
)

// Each streams the summary of every target that has had a good scan, without its ignored fields.
func Each(ctx context.Context, r store.Reader, plan *config.Plan, visit func(shops.Shop)) error {
	return r.Summaries(ctx, func(c store.Current) error {
		if t := plan.Target(c.Status.Target); t != nil {
			visit(shops.Of(t, c))
		}
		return nil
	})
}

// Of returns one target's summary, which is empty before its first good scan.
func Of(ctx context.Context, r store.Reader, t *config.Target) (shops.Shop, error) {
	c, err := r.Summary(ctx, t.ID)
	return shops.Of(t, c), err
}

// ProductOf returns the shops that sell what a target does, itself among them; nil if there is no other.
func ProductOf(ctx context.Context, r store.Reader, plan *config.Plan, target string) (shops.Product, error) {
	product, err := shops.Around(ctx, r, plan, target)
	if len(product) == 1 || !slices.ContainsFunc(product, func(s shops.Shop) bool { return s.ID == target }) {
		return nil, err
	}
	return product, err
}

// Main returns the value that stands for a target: its price, the count of its items, its first number, or its first text.
// The count has no name.
func Main(s shops.Shop) radar.Field {
	isNumber := func(f radar.Field) bool { return f.Value.Kind() == radar.NumberValue }
	switch {
	case !s.Quote.Price.IsNull() || s.Quote.SoldOut:
		return radar.Field{Name: radar.FieldPrice, Value: s.Quote.Price}
	case s.Items > 0 || len(s.Fields) == 0:
		return radar.Field{Value: radar.Int(int64(s.Items))}
	default:
		return s.Fields[max(slices.IndexFunc(s.Fields, isNumber), 0)]
	}
}

// Order is what a table is sorted by.
type Order string

// The orders.
const (
	ByName    Order = "name"
	ByValue   Order = "value"
	ByStock   Order = "stock"
	ByChanged Order = "changed"
)

// Table returns a row for each product or other target. A product is in a group if any of its shops is, and has those alone.
func Table(ctx context.Context, r store.Reader, plan *config.Plan, group string, order Order, descending bool) ([]shops.Product, error) {
	const kept = 12 // of each target's values, since a row shows few
	var all []store.Current
	err := r.Summaries(ctx, func(c store.Current) error {
		if len(c.Fields) > kept {
			c.Fields = slices.Clone(c.Fields[:kept])
		}
		all = append(all, c)
		return nil
	})
	if err != nil {
		return nil, err
	}
	linked, err := shops.Link(ctx, r, plan, all)
	var rows []row
	for _, product := range linked {
		product = slices.DeleteFunc(product, func(s shops.Shop) bool { return !s.InGroup(group) })
		if len(product) > 0 {
			rows = append(rows, rowOf(product, order))
		}
	}
	slices.SortFunc(rows, func(a, b row) int {
		within := cmp.Or(cmp.Compare(a.number, b.number), strings.Compare(a.name, b.name))
		if descending {
			within = -within
		}
		return cmp.Or(strings.Compare(a.class, b.class), within, strings.Compare(a.product[0].ID, b.product[0].ID))
	})
	products := make([]shops.Product, len(rows))
	for i := range rows {
		products[i] = rows[i].product
	}
	return products, err
}

// row is a product with what it is sorted by. Only rows of one class are compared, such as prices in one currency.
type row struct {
	product     shops.Product
	class, name string
	number      float64
}

func rowOf(product shops.Product, order Order) row {
	best := product[0]
	r, main := row{product: product, name: strings.ToLower(product.Name())}, Main(best)
	switch number, isNumber := main.Value.Float(); {
	case order == ByChanged:
		r.number = float64(product.ChangedAt().UnixMilli())
	case order == ByStock && main.Name != radar.FieldPrice:
		r.class = "others"
	case order == ByStock && best.Quote.SoldOut:
		r.number = 1
	case order != ByValue:
	case best.Quote.CanBeBought():
		r.class, r.number = "1 price "+best.Quote.Currency, number
	case isNumber && !best.Quote.SoldOut:
		r.class, r.number = "2 number "+main.Name, number
	default:
		r.class = "3 others"
	}
	return r
}
