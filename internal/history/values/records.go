package values

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/shops"
	"plfm-radar/internal/store"
)

// Record is what stands now for a target, or for one of its items.
type Record struct {
	// Fixed has the Columns, and Fields the values under names that are none of those.
	Fixed, Fields radar.Fields
}

// Columns are what every record has.
var Columns = []string{"target", "name", "url", "item", "changed_at", "stale", "product", "cheapest"}

// Flat is the record's public form.
func (r Record) Flat() radar.Fields { return slices.Concat(r.Fixed, r.Fields) }

// Place is where a record stands in the order of all.
type Place struct{ Target, Item string }

// Place says where the record stands.
func (r Record) Place() Place {
	return Place{r.Fixed.Get("target").String(), r.Fixed.Get("item").String()}
}

// Query narrows the records. Zero fields narrow nothing.
type Query struct {
	Target, Item, Group string
	After               Place
	// Kept may be nil.
	Kept *Kept
}

func (q Query) targets(plan *config.Plan) []*config.Target {
	targets := slices.DeleteFunc(slices.Clone(plan.Targets()), func(t *config.Target) bool {
		isOther := q.Target != "" && t.ID != q.Target && config.DefinitionOf(t.ID) != q.Target
		return isOther || !t.InGroup(q.Group) || t.ID < q.After.Target
	})
	slices.SortFunc(targets, func(a, b *config.Target) int { return strings.Compare(a.ID, b.ID) })
	return targets
}

// Records streams those of the targets that have had a good scan, by id and key. It holds one snapshot at a time.
func Records(ctx context.Context, r store.Reader, plan *config.Plan, q Query, visit func(Record) error) error {
	targets := q.targets(plan)
	products, err := linkedTo(ctx, r, plan, targets)
	if err != nil {
		return err
	}
	productOf := map[string]shops.Product{}
	for _, product := range products {
		for _, shop := range product {
			productOf[shop.ID] = product
		}
	}
	for _, t := range targets {
		status, _, err := r.Status(ctx, t.ID)
		if err != nil {
			return err
		}
		state, scanned, err := q.Kept.state(ctx, r, status)
		if err != nil {
			return err
		}
		if !scanned {
			continue
		}
		shop := shops.Shop{Target: t, Current: store.Current{Status: status}}
		shop.Quote = state.Quote()
		if err := q.visit(shop, productOf[t.ID], state.Snapshot, visit); err != nil {
			return err
		}
	}
	return nil
}

// linkedTo returns at least the products that some targets share with others.
func linkedTo(ctx context.Context, r store.Reader, plan *config.Plan, targets []*config.Target) ([]shops.Product, error) {
	if len(targets) != 1 {
		return shops.Linked(ctx, r, plan)
	}
	product, err := ProductOf(ctx, r, plan, targets[0].ID)
	if product == nil {
		return nil, err
	}
	return []shops.Product{product}, err
}

func (q Query) visit(shop shops.Shop, product shops.Product, snapshot radar.Snapshot, visit func(Record) error) error {
	var linkedAs, cheapest radar.Value
	if len(product) > 1 {
		linkedAs, cheapest = radar.Text(product.ID()), radar.Bool(product.IsCheapest(shop))
	}
	items, page := snapshot.Items, snapshot.Record
	if len(items) == 0 {
		items, page = []radar.Item{{Record: page}}, radar.Record{}
	}
	if shop.ID == q.After.Target {
		items = items[sort.Search(len(items), func(i int) bool { return items[i].Key > q.After.Item }):]
	}
	ofPage := shown(shop.Target, page)
	for _, item := range items {
		if q.Item != "" && item.Key != q.Item {
			continue
		}
		link, fields := radar.TextOrNull(shop.Link), shown(shop.Target, item.Record)
		if own := fields.Get(radar.FieldURL); item.Key != "" && own.Kind() <= radar.TextValue {
			fields = slices.DeleteFunc(fields, func(f radar.Field) bool { return f.Name == radar.FieldURL })
			link = cmp.Or(own, link)
		}
		record := Record{Fields: named(fields, ofPage)}
		for i, value := range []radar.Value{
			radar.Text(shop.ID), radar.Text(shop.Name), link, radar.TextOrNull(item.Key),
			radar.Date(cmp.Or(shop.Status.ChangedAt, shop.Status.ReadAt)), radar.Bool(shop.IsStale()), linkedAs, cheapest,
		} {
			record.Fixed = append(record.Fixed, radar.Field{Name: Columns[i], Value: value})
		}
		if err := visit(record); err != nil {
			return err
		}
	}
	return nil
}

// shown leaves out the ignored fields, which are not kept up to date, and gives a price its currency.
func shown(t *config.Target, record radar.Record) radar.Fields {
	fields := slices.DeleteFunc(slices.Clone(record.Fields), func(f radar.Field) bool { return t.Ignore.Covers(f.Name) })
	if code := record.Notes[radar.FieldPrice].Currency; code != "" && fields.Get(radar.FieldCurrency).IsNull() {
		fields.Set(radar.FieldCurrency, radar.Text(code))
	}
	return fields
}

// named joins a row's fields and its page's, under names that differ from each other and from the Columns.
// Where a name is taken, field_ or page_ goes before it.
func named(own, page radar.Fields) radar.Fields {
	fields := slices.Concat(own, page)
	holders := make(map[string]int, len(Columns)+len(fields))
	for i, field := range slices.Backward(fields) {
		holders[field.Name] = i + 1
	}
	for _, name := range Columns {
		holders[name] = -1
	}
	for i := range fields {
		prefix := "field_"
		if i >= len(own) {
			prefix = "page_"
		}
		name := &fields[i].Name
		for holders[*name] != 0 && holders[*name] != i+1 {
			*name = prefix + *name
		}
		holders[*name] = i + 1
	}
	return fields
}
