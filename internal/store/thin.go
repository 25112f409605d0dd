package store

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/radar"
)

const day = 24 * time.Hour

// thinSeries goes through every series once a day. It thins the points that have
// come of age since, and drops those past the series' retention. Prices are never thinned.
func (s *Store) thinSeries(ctx context.Context, now time.Time, keep Retention) error {
	today := now.Truncate(day)
	var visited, from int64
	_, err := s.one(ctx, `SELECT value, (SELECT value FROM counters WHERE name = 'thinned') FROM counters WHERE name = 'series visited'`, nil, &visited, &from)
	if err != nil || visited == millis(today) {
		return err
	}
	if from > millis(today) {
		from = 0 // it was set while the clock ran ahead
	}
	to, end := cutoff(today, keep.ThinAfter), cutoff(today, keep.Series)
	type row struct {
		SeriesID
		id int64
	}
	for last := int64(0); ; {
		// Most series are of entries that left long ago; one look at the index passes over each.
		rows, err := all(ctx, s.statements, `SELECT s.id, t.name, s.item, s.field FROM series s CROSS JOIN targets t WHERE s.id > $1 AND t.id = s.target_id
			AND EXISTS (SELECT 1 FROM points WHERE series_id = s.id AND at >= $2 AND at < $3) ORDER BY s.id LIMIT 100`,
			list(last, from, to), func(r *row) []any { return list(&r.id, &r.Target, &r.Item, &r.Field) })
		if err != nil {
			return err
		}
		if len(rows) == 0 {
			break
		}
		for _, r := range rows {
			if last = r.id; keep.IsPrice(r.SeriesID) {
				continue
			}
			if err := s.thin(ctx, r.id, from, to); err != nil {
				return err
			}
		}
	}
	if err := s.dropPoints(ctx, end); err != nil {
		return err
	}
	return s.WriteRoutine(ctx, func(ctx context.Context, tx Tx) error {
		return tx.run(ctx, `UPDATE counters SET value = CASE name WHEN 'thinned' THEN CAST($1 AS BIGINT) ELSE CAST($2 AS BIGINT) END WHERE name IN ('thinned', 'series visited')`, max(from, to), millis(today))
	})
}

// thin works through one series a step at a time, each ending on a whole hour.
func (s *Store) thin(ctx context.Context, series, from, to int64) error {
	const mostInAStep = 5000 // more than an hour holds at the shortest interval
	for {
		points, err := all(ctx, s.statements, `SELECT at, value FROM points WHERE series_id = $1 AND at >= $2 AND at < $3 ORDER BY at LIMIT $4`,
			list(series, from, to, mostInAStep), func(p *radar.Point) []any { return list(moment(&p.At), decimal(&p.Value)) })
		if err != nil {
			return err
		}
		hours, more := radar.GroupBy(points, func(p radar.Point) int64 { return hourOf(p.At) }), len(points) == mostInAStep
		if more && len(hours) > 1 {
			hours = hours[:len(hours)-1]
		}
		var spare []radar.Point
		for _, hour := range hours {
			spare, from = append(spare, spareOf(hour)...), millis(hour[len(hour)-1].At)+1
		}
		if len(spare) > 0 {
			err = s.WriteRoutine(ctx, func(ctx context.Context, tx Tx) error {
				for _, p := range spare {
					if err := tx.run(ctx, `DELETE FROM points WHERE series_id = $1 AND at = $2`, series, millis(p.At)); err != nil {
						return err
					}
				}
				return nil
			})
		}
		if err != nil || !more {
			return err
		}
	}
}

// spareOf returns an hour's points but its first, last, lowest and highest, and those where its item left or came back.
func spareOf(hour []radar.Point) (spare []radar.Point) {
	numbers := slices.DeleteFunc(slices.Clone(hour), func(p radar.Point) bool { return p.Value.IsNull() })
	if len(numbers) == 0 {
		return nil
	}
	byValue := func(a, b radar.Point) int {
		x, _ := a.Value.Decimal()
		y, _ := b.Value.Decimal()
		return x.Cmp(y)
	}
	low, high := slices.MinFunc(numbers, byValue), slices.MaxFunc(numbers, byValue)
	for i := 1; i < len(hour)-1; i++ {
		if p := hour[i]; !p.Value.IsNull() && !hour[i-1].Value.IsNull() && !p.At.Equal(low.At) && !p.At.Equal(high.At) {
			spare = append(spare, p)
		}
	}
	return spare
}

// dropPoints deletes the points before a moment, but not a series' last one there if it is a value, which still held.
func (s *Store) dropPoints(ctx context.Context, before int64) error {
	if before == 0 {
		return nil
	}
	for last := int64(0); ; {
		ids, err := all(ctx, s.statements, `SELECT id FROM series s WHERE id > $1 AND EXISTS (SELECT 1 FROM points WHERE series_id = s.id AND at < $2) ORDER BY id LIMIT 100`,
			list(last, before), itself[int64])
		if err != nil || len(ids) == 0 {
			return err
		}
		for _, last = range ids {
			err := s.inSteps(ctx, func(ctx context.Context, tx Tx) (int64, error) {
				dropped, err := tx.exec(ctx, `DELETE FROM points WHERE series_id = $1 AND at IN (SELECT at FROM points p WHERE series_id = $1 AND at < $2
					AND (value IS NULL OR EXISTS (SELECT 1 FROM points WHERE series_id = $1 AND at > p.at AND at < $2)) ORDER BY at LIMIT $3)`, last, before, tidyStep)
				if err == nil {
					err = tx.run(ctx, `DELETE FROM series WHERE id = $1 AND NOT EXISTS (SELECT 1 FROM points WHERE series_id = $1)`, last)
				}
				if err == nil {
					err = tx.run(ctx, `DELETE FROM series_starts WHERE series_id = $1
						AND NOT EXISTS (SELECT 1 FROM points WHERE series_id = $1 AND at < series_starts.at)`, last)
				}
				return dropped, err
			})
			if err != nil {
				return err
			}
		}
	}
}
