package diff

import (
	"cmp"
	"slices"

	"plfm-radar/internal/radar"
)

// lastVariants names the note that holds a product's variants while its page does not show them.
const lastVariants = "$variants"

// keepVariantKeys knows a variant by its title when the shop has given it another code.
func (c *comparison) keepVariantKeys(old []radar.Item) {
	if c.Edit.all {
		return
	}
	fresh := c.Next.Items
	for i := range fresh {
		hasKey := func(key string) func(radar.Item) bool {
			return func(item radar.Item) bool { return item.Key == key }
		}
		if slices.ContainsFunc(old, hasKey(fresh[i].Key)) {
			continue
		}
		former := slices.IndexFunc(old, func(item radar.Item) bool {
			return titleOf(&item) != "" && titleOf(&item) == titleOf(&fresh[i]) && !slices.ContainsFunc(fresh, hasKey(item.Key))
		})
		if former >= 0 {
			fresh[i].Key = old[former].Key
		}
	}
}

// rememberVariants notes the variants of a page that has stopped showing them.
// Those at the product's own price are noted without one, since that is still being followed.
func (c *comparison) rememberVariants(old radar.Snapshot) {
	if len(c.Next.Items) > 0 || c.Edit.all {
		return
	}
	var variants []radar.Value
	for _, item := range old.Items {
		fields := slices.Clone(item.Fields)
		if priceOf(item).Equal(old.Fields.Get(radar.FieldPrice)) {
			fields.Set(radar.FieldPrice, radar.Value{})
		}
		variants = append(variants, radar.Object(fields))
	}
	note := old.Notes[lastVariants]
	if len(variants) > 0 {
		note = radar.Note{Last: radar.List(variants), Currency: old.Items[0].Notes[radar.FieldPrice].Currency}
	}
	setNote(&c.Next.Record, lastVariants, note)
}

// changesMeanwhile compares the variants that a page shows again with those that were remembered.
func (c *comparison) changesMeanwhile(old radar.Snapshot) []radar.Event {
	note := old.Notes[lastVariants]
	aside := comparison{Rules: c.Rules}
	for _, variant := range note.Last.List() {
		was := radar.Item{Record: radar.Record{Fields: slices.Clone(variant.Object())}}
		was.Fields.Set(radar.FieldPrice, cmp.Or(priceOf(was), old.Fields.Get(radar.FieldPrice), old.Notes[radar.FieldPrice].Last))
		setNote(&was.Record, radar.FieldPrice, radar.Note{Currency: note.Currency})
		i := slices.IndexFunc(c.Next.Items, func(item radar.Item) bool { return titleOf(&item) == titleOf(&was) })
		if i >= 0 {
			now := &c.Next.Items[i]
			aside.record(&was.Record, &now.Record, place{item: now, traits: c.Shape.ItemFields, silent: c.Edit.rows})
		}
	}
	return aside.Events
}
