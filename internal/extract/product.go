package extract

import (
	"slices"
	"time"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/product"
	"plfm-radar/internal/radar"
)

var productFields = []string{
	radar.FieldTitle, radar.FieldPrice, radar.FieldCurrency, radar.FieldInStock, radar.FieldPromo, radar.FieldSpecs,
}

// ReadProduct reads markup as the page of one product, once and without a target's settings.
func (p *Parsed) ReadProduct() *product.Product {
	if p.product == nil {
		p.product = product.Read(p.Page(), product.Options{Address: p.reply.address()})
	}
	return p.product
}

// Product reads markup as kind product, under the conventions of rules; ok is false if that gives a defect.
func (p *Parsed) Product(rules Rules, now time.Time) (fields radar.Fields, ok bool) {
	rules.Kind = radar.KindProduct
	x, _ := Compile(rules)
	if x == nil || p.in.tree == nil {
		return nil, false
	}
	rd := x.newReading(p.reply, p.in.tree, now)
	found := p.ReadProduct()
	hasPhrases := len(rules.StockPhrases.InStock)+len(rules.StockPhrases.OutOfStock) > 0
	if rules.Locale != "" || rules.Currency != "" || hasPhrases {
		found = rd.product(p.Page())
	}
	record := rd.record(&x.fields, p.in, rd.supply(&x.fields, found))
	return record.Fields, rd.fieldDefect(&x.fields, radar.Snapshot{Record: record}).IsZero()
}

func (rd *reading) product(model *page.Page) *product.Product {
	options := product.Options{Address: rd.reply.address(), Locale: rd.locale, Currency: rd.currency, StockPhrases: rd.stockPhrases}
	return product.Read(model, options)
}

// supply gives the fields that a product target finds by itself, and warns of doubts about those that it uses.
func (rd *reading) supply(l *layout, found *product.Product) radar.Fields {
	doubts := map[string]radar.Phrase{radar.FieldPrice: priceDoubt(found), radar.FieldInStock: stockDoubt(found)}
	for _, f := range l.fields {
		if doubt := doubts[f.name]; !doubt.IsZero() && !f.Named {
			rd.warn(f, func() radar.Phrase { return doubt })
		}
	}
	var specs radar.Value
	if len(found.Specs) > 0 {
		specs = radar.Object(found.Specs)
	}
	return radar.Fields{
		{Name: radar.FieldTitle, Value: textValue(found.Title)},
		{Name: radar.FieldPrice, Value: found.Price},
		{Name: radar.FieldCurrency, Value: nonEmpty(found.Currency)},
		{Name: radar.FieldInStock, Value: found.InStock},
		{Name: radar.FieldPromo, Value: textValue(found.Promo)},
		{Name: radar.FieldSpecs, Value: specs},
	}
}

func variantItems(found *product.Product) (items []radar.Item) {
	for _, v := range found.Variants {
		record := radar.Record{Fields: radar.Fields{
			{Name: radar.FieldTitle, Value: textValue(v.Title)},
			{Name: radar.FieldPrice, Value: v.Price},
			{Name: radar.FieldInStock, Value: v.InStock},
		}}
		if !v.Price.IsNull() {
			addNote(&record, radar.FieldPrice, radar.Note{Currency: v.Currency})
		}
		key := keyOf(radar.Fields{{Name: radar.FieldID, Value: textValue(v.Key)}}, []string{radar.FieldID})
		items = append(items, radar.Item{Key: key, Record: record})
	}
	return items
}

// hasVariants is false if the user has said which price or stock state is meant.
func (l *layout) hasVariants() bool {
	return l.product && !l.fields[l.index(radar.FieldPrice)].Named && !l.fields[l.index(radar.FieldInStock)].Named
}

// variantTraits are those of the product's own fields of the same names.
func (l *layout) variantTraits() map[string]radar.Trait {
	traits := map[string]radar.Trait{radar.FieldTitle: {Rule: digest("variant")}}
	for _, name := range [...]string{radar.FieldPrice, radar.FieldInStock} {
		traits[name] = l.fields[l.index(name)].Trait
	}
	return traits
}

// said is what one source holds a field to be.
type said struct {
	source product.Source
	value  radar.Value
}

func priceDoubt(found *product.Product) radar.Phrase {
	var all []said
	for _, p := range found.Prices {
		// A page shows many amounts, of which only a likely one disagrees. Scripts often count in cents.
		const likely = 0.1
		if p.Confidence > likely || p.Source != product.Shown && p.Source != product.Script && p.Source != product.Held {
			all = append(all, said{p.Source, radar.Number(p.Amount)})
		}
	}
	return disagreement(all, found.Price)
}

func stockDoubt(found *product.Product) radar.Phrase {
	var all []said
	for _, s := range found.Stocks {
		if s.Source != product.Shown || s.Block == found.StockBlock {
			all = append(all, said{s.Source, radar.Bool(s.InStock)})
		}
	}
	return disagreement(all, found.InStock)
}

// disagreement says which source gave the chosen value and what the others said; nothing if all agree.
func disagreement(all []said, chosen radar.Value) radar.Phrase {
	taken := slices.IndexFunc(all, func(s said) bool { return s.value.Equal(chosen) })
	if taken < 0 {
		return radar.Phrase{}
	}
	var others []radar.Phrase
	for _, s := range all {
		other := radar.Say("%s in %s", "%[2]s中的 %[1]s", s.value.String(), sourceName(s.source))
		if !s.value.Equal(chosen) && !slices.Contains(others, other) {
			others = append(others, other)
		}
	}
	if others == nil {
		return radar.Phrase{}
	}
	return radar.Say("sources disagree: chose %s from %s over %s", "来源不一致：采用了%[2]s中的 %[1]s，而不是%[3]s",
		chosen.String(), sourceName(all[taken].source), radar.Join(others...))
}

func sourceName(source product.Source) radar.Phrase {
	switch source {
	case product.Shown:
		return radar.Say("the visible page", "页面显示的内容")
	case product.Microdata:
		return radar.Say("microdata", "微数据")
	case product.Script, product.Held:
		return radar.Say("the page's scripts", "页面脚本")
	default:
		return radar.Verbatim(string(source))
	}
}
