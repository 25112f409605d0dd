package store

import (
	"context"
	"slices"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

// A summary holds so many numbers and other values, from among the first summarised, and so much of a text.
const summaryNumbers, summaryOthers, summarised, summaryText = 100, 4, 1000, 100

func summarise(state radar.State) radar.TargetSummary {
	summary := radar.TargetSummary{Items: len(state.Snapshot.Items), TargetCurrency: state.Goal.Currency, Quote: state.Quote()}
	summary.Notes = state.Snapshot.Notes
	var seen, numbers, others int
	diff.Values(state.Snapshot.Fields, state.Shape, func(path string, v radar.Value) bool {
		switch {
		case v.Kind() == radar.NumberValue:
			numbers++
			summary.Fields = append(summary.Fields, radar.Field{Name: path, Value: v})
		case !v.IsNull() && (others < summaryOthers || path == radar.FieldInStock):
			others++
			summary.Fields = append(summary.Fields, radar.Field{Name: path, Value: opening(v)})
		}
		seen++
		return seen < summarised && numbers < summaryNumbers
	})
	return summary
}

// opening cuts a long text short.
func opening(v radar.Value) radar.Value {
	count := 0
	for i := range v.String() {
		if count++; count > summaryText {
			return radar.Text(v.String()[:i] + "…")
		}
	}
	return v
}

// saveSummary goes with every saving of a state.
func (tx Tx) saveSummary(ctx context.Context, target int64, summary radar.TargetSummary) error {
	body, err := pack(summary)
	if err != nil {
		return err
	}
	o := summary.Quote
	return tx.run(ctx, `INSERT INTO summaries (target_id, price, currency, sold_out, gtin, unsettled, body)
		VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT (target_id) DO UPDATE SET price = excluded.price,
		currency = excluded.currency, sold_out = excluded.sold_out, gtin = excluded.gtin, unsettled = excluded.unsettled,
		body = excluded.body`, target, digits(o.Price), text(o.Currency), o.SoldOut, o.GTIN, o.Unsettled, body)
}

// fillSummaries gives the states of earlier formats their summaries.
func fillSummaries(ctx context.Context, tx Tx) error {
	targets, err := all(ctx, tx.statements, `SELECT target_id FROM states`, nil, itself[int64])
	if err != nil {
		return err
	}
	for _, target := range targets {
		state, _, err := tx.State(ctx, target)
		if err != nil {
			return err
		}
		if err := tx.saveSummary(ctx, target, summarise(state)); err != nil {
			return err
		}
	}
	return nil
}

// Current is a target's summary with how it is doing. Of the Status it has the revision, the health, the times and Doubted.
type Current struct {
	radar.TargetSummary
	Status radar.Status
	// Cheapest is what SaveCheapest last noted.
	Cheapest string
}

const (
	selectCurrent = `SELECT t.id, t.revision, t.name, t.health, t.paused, t.scanned_at, t.read_at, t.changed_at, t.due_at,
		s.price, s.currency, s.sold_out, s.gtin, s.unsettled, s.cheapest,
		t.health = 'broken' AND t.memory LIKE '%"doubted":%'`
	fromSummaries = ` FROM summaries s JOIN targets t ON t.id = s.target_id`
)

func quoteColumns(c *Current) []any {
	s, o := &c.Status, &c.Quote
	return list(&s.Row, &s.Revision, &s.Target, &s.Health, &s.Paused, moment(&s.ScannedAt), moment(&s.ReadAt), moment(&s.ChangedAt),
		moment(&s.DueAt), decimal(&o.Price), &o.Currency, &o.SoldOut, &o.GTIN, &o.Unsettled, &c.Cheapest, &s.Memory.Doubted)
}

func currentColumns(c *Current) []any { return append(quoteColumns(c), packed(&c.TargetSummary)) }

// Summaries streams that of every target that has had a good scan.
func (r Reader) Summaries(ctx context.Context, visit func(Current) error) error {
	return stream(ctx, r.statements, selectCurrent+`, s.body`+fromSummaries+` ORDER BY t.id`, nil, currentColumns, visit)
}

// Summary returns a target's, which is empty before its first good scan.
func (r Reader) Summary(ctx context.Context, target string) (c Current, err error) {
	_, err = r.one(ctx, selectCurrent+`, s.body`+fromSummaries+` WHERE t.name = $1`, list(target), currentColumns(&c)...)
	return c, err
}

// Quotes returns the targets that share a GTIN or have several, have been compared, or are named. Of each summary it reads the Quote alone.
func (r Reader) Quotes(ctx context.Context, named []string) ([]Current, error) {
	quotes, err := all(ctx, r.statements, selectCurrent+fromSummaries+` WHERE s.target_id IN (
		SELECT target_id FROM summaries WHERE cheapest <> '' UNION SELECT target_id FROM summaries WHERE gtin <> '' AND (gtin LIKE '% %'
		OR gtin IN (SELECT gtin FROM summaries WHERE gtin <> '' GROUP BY gtin HAVING COUNT(*) > 1)))`, nil, quoteColumns)
	read := map[string]bool{}
	for _, c := range quotes {
		read[c.Status.Target] = true
	}
	for _, target := range named {
		if err != nil || read[target] {
			continue
		}
		var c Current
		read[target], err = r.one(ctx, selectCurrent+fromSummaries+` WHERE t.name = $1`, list(target), quoteColumns(&c)...)
		if read[target] {
			quotes = append(quotes, c)
		}
	}
	return quotes, err
}

// WithGTIN returns the ids of the targets that share one of a quote's Codes.
func (r Reader) WithGTIN(ctx context.Context, own radar.Quote) (targets []string, err error) {
	from, to := own.GTIN, own.GTIN
	if maker := own.Maker(); maker != "" {
		from, to = maker, maker+"9999999"
	}
	codes := own.Codes()
	isShared := func(code string) bool { return slices.Contains(codes, code) }
	var target string
	var other radar.Quote
	query := `SELECT t.name, s.gtin` + fromSummaries + ` WHERE s.gtin >= $1 AND s.gtin <= $2 AND s.gtin <> ''`
	err = r.each(ctx, query, list(from, to), list(&target, &other.GTIN), func() error {
		if slices.ContainsFunc(other.Codes(), isShared) {
			targets = append(targets, target)
		}
		return nil
	})
	return targets, err
}

// SaveCheapest notes which shop of a target's product is the cheapest. It returns ErrConflict if another process was first.
func (tx Tx) SaveCheapest(ctx context.Context, c Current, cheapest string) error {
	changed, err := tx.exec(ctx, `UPDATE summaries SET cheapest = $3 WHERE target_id = $1 AND cheapest = $2`,
		c.Status.Row, c.Cheapest, cheapest)
	if err == nil && changed == 0 {
		return ErrConflict
	}
	return err
}
