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
	var series int64
	key := list(target, hash(p.Item), hash(p.Field))
	found, err := tx.one(ctx, `SELECT id FROM series WHERE target_id = $1 AND key_hash = $2 AND field_hash = $3`, key, &series)
	if err == nil && !found {
		_, err = tx.one(ctx, `INSERT INTO series (target_id, key_hash, field_hash, item, field) VALUES ($1, $2, $3, $4, $5) RETURNING id`,
			append(key, text(p.Item), text(p.Field)), &series)
	}
	if err != nil {
		return err
	}
	return tx.run(ctx, `INSERT INTO points (series_id, at, value) VALUES ($1, $2, $3) ON CONFLICT (series_id, at) DO UPDATE SET value = excluded.value`,
		series, millis(p.At), digits(p.Value))
}

const selectPoints = `SELECT at, value FROM points WHERE series_id =
	(SELECT s.id FROM series s JOIN targets t ON t.id = s.target_id WHERE t.name = $1 AND s.key_hash = $2 AND s.field_hash = $3)`

func (r Reader) points(ctx context.Context, id SeriesID, rest string, args ...any) ([]radar.Point, error) {
	points, err := all(ctx, r.statements, selectPoints+rest, append(list(id.Target, hash(id.Item), hash(id.Field)), args...),
		func(p *radar.Point) []any { return list(moment(&p.At), decimal(&p.Value)) })
	for i := range points {
		points[i].Item, points[i].Field = id.Item, id.Field
	}
	return points, err
}

// PointsBefore returns a series' last points before a moment, oldest first.
func (r Reader) PointsBefore(ctx context.Context, id SeriesID, before time.Time, limit int) ([]radar.Point, error) {
	points, err := r.points(ctx, id, ` AND at < $4 ORDER BY at DESC LIMIT $5`, millis(before), limit)
	slices.Reverse(points)
	return points, err
}

// Curve returns a series' points from since up to but not including until.
// They are led by the last earlier point, whose value still held at since.
func (r Reader) Curve(ctx context.Context, id SeriesID, since, until time.Time) ([]radar.Point, error) {
	lead, err := r.PointsBefore(ctx, id, since, 1)
	if err != nil {
		return nil, err
	}
	points, err := r.points(ctx, id, ` AND at >= $4 AND at < $5 ORDER BY at`, millis(since), millis(until))
	return append(lead, points...), err
}

// Point is a point of any target's series.
type Point struct {
	radar.Point
	Target string
}

// Points streams the points of every series, oldest first.
func (r Reader) Points(ctx context.Context, f Filter, visit func(Point) error) error {
	c := f.on("p.at")
	c.add(f.Item != "", "s.key_hash = ?", hash(f.Item))
	c.add(f.Field != "", "s.field_hash = ?", hash(f.Field))
	return stream(ctx, r.statements, `SELECT t.name, s.item, s.field, p.at, p.value
		FROM series s JOIN targets t ON t.id = s.target_id JOIN points p ON p.series_id = s.id`+c.where()+` ORDER BY p.at, s.id`, c.args,
		func(p *Point) []any { return list(&p.Target, &p.Item, &p.Field, moment(&p.At), decimal(&p.Value)) }, visit)
}
