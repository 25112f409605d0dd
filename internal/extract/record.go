package extract

import (
	"cmp"
	"net/url"
	"slices"
	"time"

	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// conventions are how a target's site writes its values.
type conventions struct {
	locale       value.Locale
	decimalComma bool
	currency     string
	zone         *time.Location
	stockPhrases value.StockPhrases
	ignoreParams []string
}

// layout is the fields of a page, or of each item.
type layout struct {
	fields []*field
	// order puts each template after the fields that it uses.
	order []int
	// product layouts hold their currency as the ISO code of their price.
	product bool
}

func (l *layout) index(name string) int {
	return slices.IndexFunc(l.fields, func(f *field) bool { return f.name == name })
}

func (l *layout) names() []string {
	names := make([]string, len(l.fields))
	for i, f := range l.fields {
		names[i] = f.name
	}
	return names
}

// reading is the state of one call of Extract.
type reading struct {
	*conventions
	reply    *reply
	earlier  *Earlier
	now      time.Time
	base     func() *url.URL
	warned   map[*field]bool
	warnings []radar.Phrase
	// soldOutLabels has the verdict on each label of a tile, since most recur.
	soldOutLabels map[string]bool
}

// warn words only a field's first warning, as every row may have the same.
func (rd *reading) warn(f *field, say func() radar.Phrase) {
	if !rd.warned[f] {
		rd.warned[f] = true
		rd.warnings = append(rd.warnings, radar.Say("field %q: %s", "字段 %q：%s", f.name, say()))
	}
}

// record reads the fields of a layout; supplied holds those that the kind found by itself.
func (rd *reading) record(l *layout, in scope, supplied radar.Fields) radar.Record {
	// Items have their rank and summary appended.
	record := radar.Record{Fields: make(radar.Fields, len(l.fields), len(l.fields)+2)}
	type price struct{ name, text, currency string }
	var prices []price
	for _, i := range l.order {
		f := l.fields[i]
		var raw radar.Value
		switch {
		case f.selector != nil:
			raw = rd.read(f, in)
		case f.template != nil:
			raw = f.template.fill(record.Fields)
		default:
			raw = supplied.Get(f.name)
		}
		raw = rd.reply.budget.admit(f.name, rd.narrow(f, raw))
		if f.template == nil {
			rd.reply.gist.addValue(raw)
		}
		if rd.reply.gist.isSkimming() {
			continue
		}
		v, note := rd.convert(f, raw)
		if l.product && f.name == radar.FieldCurrency {
			v = nonEmpty(value.CurrencyCode(v.String(), rd.currency, rd.locale))
		}
		record.Fields[i] = radar.Field{Name: f.name, Value: v}
		if f.Type == radar.TypePrice && !v.IsNull() {
			prices = append(prices, price{f.name, raw.String(), note.Currency})
		} else {
			addNote(&record, f.name, note)
		}
	}
	if len(prices) == 0 {
		return record
	}
	stated := cmp.Or(value.CurrencyCode(record.Fields.Get(radar.FieldCurrency).String(), rd.currency, rd.locale), rd.currency)
	for _, p := range prices {
		addNote(&record, p.name, radar.Note{Currency: value.SettleCurrency(p.text, p.currency, stated, rd.locale)})
	}
	if code := record.Notes[radar.FieldPrice].Currency; l.product && code != "" {
		if i := l.index(radar.FieldCurrency); !l.fields[i].Named || record.Fields[i].Value.IsNull() {
			record.Fields[i].Value = radar.Text(code)
		}
	}
	return record
}

func addNote(record *radar.Record, name string, note radar.Note) {
	if note.Currency == "" && note.Date == (radar.LooseDate{}) {
		return
	}
	if record.Notes == nil {
		record.Notes = map[string]radar.Note{}
	}
	record.Notes[name] = note
}
