package dashboard

import (
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/trend"
	"plfm-radar/internal/history/values"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// curve is a chart with its caption. One of several lines has a legend instead of figures.
type curve struct {
	Title, URL      string
	Chart           chart
	Legend          bool
	Last, Low, High string
	Move            move
	// Marked says what the chart's markers stand for.
	Marked string
}

// move is how a number changed, such as ▼15.8%. Its class gives the colour.
type move struct{ Text, Class string }

func moveOf(c describe.Change, kind radar.FieldType) move {
	m := move{c.Delta, [...]string{"down", "", "up"}[c.Direction+1]}
	if kind == radar.TypePrice {
		m.Class += " price"
	}
	return m
}

// Move is how the event's number changed.
func (r row) Move() move { return moveOf(r.Change, r.FieldType) }

func (v *visit) move(field string, kind radar.FieldType, from, to radar.Value) move {
	return moveOf(v.Event(radar.Event{Type: radar.Modified, Field: field, FieldType: kind, Old: from, Last: from, New: to}, 0), kind)
}

// unit says how a field's values are spelled.
type unit struct {
	kind     radar.FieldType
	currency string
}

func unitOf(traits map[string]radar.Trait, record radar.Record, field string) unit {
	return unit{traits[field].Type, record.Notes[field].Currency}
}

func (v *visit) spell(value radar.Value, u unit) string { return v.Value(value, u.kind, u.currency) }

// curve draws one series; its chart has no lines if the series had no value in the period.
func (v *visit) curve(id store.SeriesID, u unit, p period) (curve, error) {
	s, err := trend.Load(v.ctx, v.Store, id, p.Since, p.Until)
	var then radar.Record
	if err == nil && u.kind == radar.TypePrice {
		then, err = values.RecordAt(v.ctx, v.Store, id, p.Until)
		u.currency = then.Notes[id.Field].Currency
	}
	c := curve{
		Title: v.Field(id.Field), Chart: v.newChart(p, id.Field == radar.FieldRank),
		Last: v.spell(s.Last, u), Low: v.spell(s.Low, u), High: v.spell(s.High, u), Move: v.move(id.Field, u.kind, s.First, s.Last),
	}
	ended := len(s.Points) > 0 && s.Points[len(s.Points)-1].Value.IsNull()
	switch {
	case then.Quote().SoldOut:
		c.Last, c.Move = v.Value(radar.Bool(false), radar.TypeStock, ""), move{}
	case u.kind == radar.TypePrice && ended:
		c.Last, c.Move = v.Say("no price", "暂无价格"), move{}
	case id.Field == radar.FieldRank && ended:
		c.Last, c.Move = v.Say("off the list", "已下榜"), move{}
	}
	c.Chart.add(c.Title, "", s.Points, p)
	return c, err
}

// firstNumbers is how many of a target's numbers are looked through for the one that stands for it.
const firstNumbers = 40

// numbers names the fields of a target that have a series and are not ignored, the price first.
func (v *visit) numbers(t *config.Target, atMost int) ([]string, error) {
	fields, err := v.Store.NumbersOf(v.ctx, t.ID, "", atMost)
	fields = slices.DeleteFunc(fields, t.Ignore.Covers)
	if i := slices.Index(fields, radar.FieldPrice); i > 0 {
		fields[0], fields[i] = fields[i], fields[0]
	}
	return fields, err
}

func (v *visit) itemURL(target, key string) string {
	return v.pages.URL(v.r, ui.Path("/targets/%s/item?key=%s", target, key))
}

// leaders draws the ranks of the first entries of a ranking.
func (v *visit) leaders(target string, entries []radar.Item, count int, p period) (curve, error) {
	c := curve{Title: v.Say("Leaders", "榜首走势"), Chart: v.newChart(p, true), Legend: true}
	for _, entry := range entries[:min(len(entries), count)] {
		points, err := v.Store.Curve(v.ctx, store.SeriesID{Target: target, Item: entry.Key, Field: radar.FieldRank}, p.Since, p.Until)
		if err != nil {
			return c, err
		}
		c.Chart.add(titleOf(entry.Key, entry.Fields), v.itemURL(target, entry.Key), points, p)
	}
	return c, nil
}
