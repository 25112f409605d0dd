package store

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/radar"
)

// SeriesID names a series. Item is empty for a number of the page itself.
type SeriesID struct{ Target, Item, Field string }

// AddPoint appends to a series, starting it if need be.
func (tx Tx) AddPoint(ctx context.Context, target int64, p radar.Point) error {
	const named = `FROM series WHERE target_id = $1 AND key_hash = $2 AND field_hash = $3`
	item, field := hash(p.Item), hash(p.Field)
	// Neither statement waits for an answer, and a series that exists uses up no id.
	err := tx.run(ctx, `INSERT INTO series (target_id, key_hash, field_hash, item, field)
		SELECT $1, $2, $3, $4, $5 WHERE NOT EXISTS (SELECT 1 `+named+`)`, target, item, field, text(p.Item), text(p.Field))
	if err != nil {
		return err
	}
	return tx.run(ctx, `INSERT INTO points (series_id, at, value) VALUES ((SELECT id `+named+`), $4, $5)
		ON CONFLICT (series_id, at) DO UPDATE SET value = excluded.value`, target, item, field, millis(p.At), digits(p.Value))
}

// RestartSeries makes the point at a moment the first of its series, for all who read up to a later one.
func (tx Tx) RestartSeries(ctx context.Context, target int64, p radar.Point) error {
	return tx.run(ctx, `INSERT INTO series_starts (series_id, at)
		SELECT id, CAST($4 AS BIGINT) FROM series WHERE target_id = $1 AND key_hash = $2 AND field_hash = $3 ON CONFLICT DO NOTHING`,
		target, hash(p.Item), hash(p.Field), millis(p.At))
}

const seriesNamed = `(SELECT s.id FROM series s JOIN targets t ON t.id = s.target_id
	WHERE t.name = $1 AND s.key_hash = $2 AND s.field_hash = $3)`

// startOf is the SQL for the moment from which a series, as it stood before another moment, runs.
func startOf(series, before string) string {
	return `COALESCE((SELECT MAX(n.at) FROM series_starts n WHERE n.series_id = ` + series + ` AND n.at < ` + before + `), -9223372036854775807)`
}

// points reads from a series as it stood before a moment, which is $4 in the rest of the query.
func (r Reader) points(ctx context.Context, id SeriesID, asOf time.Time, rest string, args ...any) ([]radar.Point, error) {
	key, err := r.storedKey(ctx, id.Target, id.Item)
	if err != nil {
		return nil, err
	}
	query := `SELECT at, value FROM points WHERE series_id = ` + seriesNamed + ` AND at >= ` + startOf(seriesNamed, "$4") + rest
	points, err := all(ctx, r.statements, query, append(list(id.Target, hash(key), hash(id.Field), millis(asOf)), args...),
		func(p *radar.Point) []any { return list(moment(&p.At), decimal(&p.Value)) })
	for i := range points {
		points[i].Item, points[i].Field = id.Item, id.Field
	}
	return points, err
}

// PointsBefore returns a series' last points before a moment, oldest first. Like Curve, it does not reach back past a restart.
func (r Reader) PointsBefore(ctx context.Context, id SeriesID, before time.Time, limit int) ([]radar.Point, error) {
	points, err := r.points(ctx, id, before, ` AND at < $4 ORDER BY at DESC LIMIT $5`, limit)
	slices.Reverse(points)
	return points, err
}

const leadingPoint = ` AND at < $5 ORDER BY at DESC LIMIT 1`

// Curve returns a series' points from since up to but not including until.
// They are led by the last earlier point, whose value still held at since.
func (r Reader) Curve(ctx context.Context, id SeriesID, since, until time.Time) ([]radar.Point, error) {
	lead, err := r.points(ctx, id, until, leadingPoint, millis(since))
	if err != nil {
		return nil, err
	}
	points, err := r.points(ctx, id, until, ` AND at >= $5 AND at < $4 ORDER BY at`, millis(since))
	return append(lead, points...), err
}

// Extremes returns Curve's leading point, and the lowest and the highest of its others.
func (r Reader) Extremes(ctx context.Context, id SeriesID, since, until time.Time) (extremes []radar.Point, err error) {
	const byValue = ` AND at >= $5 AND at < $4 AND value IS NOT NULL ORDER BY CAST(value AS NUMERIC)`
	for _, rest := range []string{leadingPoint, byValue + ` LIMIT 1`, byValue + ` DESC LIMIT 1`} {
		points, err := r.points(ctx, id, until, rest, millis(since))
		if err != nil {
			return nil, err
		}
		extremes = append(extremes, points...)
	}
	return extremes, nil
}

// Point is a point of any target's series.
type Point struct {
	radar.Point
	Target string
}

// Points streams the points of every series, oldest first.
func (r Reader) Points(ctx context.Context, f Filter, visit func(Point) error) error {
	key, err := r.storedKey(ctx, f.Target, f.Item)
	if err != nil {
		return err
	}
	c := f.on("p.at")
	c.add(key != "", "s.key_hash = ?", hash(key))
	c.add(f.Field != "", "s.field_hash = ?", hash(f.Field))
	return stream(ctx, r.statements, `SELECT t.name, s.item, s.field, p.at, p.value
		FROM series s JOIN targets t ON t.id = s.target_id JOIN points p ON p.series_id = s.id`+c.where()+` ORDER BY p.at, s.id`, c.args,
		func(p *Point) []any { return list(&p.Target, &p.Item, &p.Field, moment(&p.At), decimal(&p.Value)) }, visit)
}
