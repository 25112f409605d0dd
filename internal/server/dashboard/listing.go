package dashboard

import (
	"cmp"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/trend"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const targetLeaders, targetMovers, maxListed = 6, 5, 100

// listing is the items that a target has now.
type listing struct {
	Items []listed
	// More counts those left out.
	More            int
	Risers, Fallers []listed
}

type listed struct {
	Title, URL string
	// Figure is the item's heat, price or date, and says if it is sold out.
	Rank, Figure string
	// Move is the change of rank since the period began, or since the entry came if that was later.
	Move    move
	Entered bool
}

func (v *visit) listing(t *config.Target, state radar.State, p period) (l listing, err error) {
	items := state.Snapshot.Items
	l.More = max(len(items)-maxListed, 0)
	var moves map[string]trend.Move
	if t.Kind() == radar.KindRank {
		risers, fallers, err := trend.Movers(v.ctx, v.Store, t.ID, radar.FieldRank, p.Since, p.Until, len(items))
		if err != nil {
			return l, err
		}
		l.Risers, l.Fallers, moves = v.movers(risers), v.movers(fallers), map[string]trend.Move{}
		for _, m := range slices.Concat(risers, fallers) {
			moves[m.Item] = m
		}
	}
	for _, item := range items[:len(items)-l.More] {
		row := listed{Title: titleOf(item.Key, item.Fields), URL: v.itemURL(t.ID, item.Key), Figure: v.figure(item.Record, state.Shape)}
		if stock := item.Fields.Get(radar.FieldInStock); stock.Equal(radar.Bool(false)) {
			row.Figure = strings.TrimPrefix(row.Figure+" · "+v.Value(stock, radar.TypeStock, ""), " · ")
		}
		if t.Kind() == radar.KindRank {
			m, moved := moves[item.Key]
			if !moved {
				held, err := v.Store.PointsBefore(v.ctx, store.SeriesID{Target: t.ID, Item: item.Key, Field: radar.FieldRank}, p.Since, 1)
				if err != nil {
					return l, err
				}
				m.Entered = len(held) == 0 || held[0].Value.IsNull()
			}
			row.Rank, row.Entered, row.Move = item.Fields.Get(radar.FieldRank).String(), m.Entered, v.move(radar.FieldRank, radar.TypeNumber, m.From, m.To)
		}
		l.Items = append(l.Items, row)
	}
	return l, nil
}

func (v *visit) movers(moves []trend.Move) (rows []listed) {
	for _, m := range moves[:min(len(moves), targetMovers)] {
		rows = append(rows, listed{
			Title: cmp.Or(m.Title, m.Item), URL: v.itemURL(m.Target, m.Item),
			Figure: m.From.String() + " → " + m.To.String(), Move: v.move(m.Field, radar.TypeNumber, m.From, m.To),
		})
	}
	return rows
}

func (v *visit) figure(record radar.Record, shape radar.Shape) string {
	for _, field := range []string{radar.FieldHot, radar.FieldPrice} {
		if value := record.Fields.Get(field); !value.IsNull() {
			return v.spell(value, unitOf(shape.ItemFields, record, field))
		}
	}
	if at, dated := record.Fields.Get(radar.FieldPublished).Time(); dated {
		return v.Time(at, v.now)
	}
	return ""
}
