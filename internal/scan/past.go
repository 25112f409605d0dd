package scan

import (
	"cmp"
	"context"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
)

// Past answers the judge's questions about one target from the database.
type Past struct {
	// Baselines are the groups' usual scores, by id.
	Baselines map[string]float64
	// Err is the first query that failed; verdicts given after it must not be kept.
	Err error

	ctx    context.Context // the judge is pure, and has none to pass
	reader store.Reader
	target string
}

// NewPast returns a Past with no baselines yet.
func NewPast(ctx context.Context, reader store.Reader, target string) *Past {
	return &Past{Baselines: map[string]float64{}, ctx: ctx, reader: reader, target: target}
}

// Recent implements judge.Past.
func (p *Past) Recent(item, field string, before time.Time, limit int) []radar.Point {
	points, err := p.reader.PointsBefore(p.ctx, store.SeriesID{Target: p.target, Item: item, Field: field}, before, limit)
	p.Err = cmp.Or(p.Err, err)
	return points
}

// Extremes implements judge.Past.
func (p *Past) Extremes(item, field string, since, until time.Time) []radar.Point {
	points, err := p.reader.Extremes(p.ctx, store.SeriesID{Target: p.target, Item: item, Field: field}, since, until)
	p.Err = cmp.Or(p.Err, err)
	return points
}

// Curve returns the points that held between two moments.
func (p *Past) Curve(item, field string, since, until time.Time) []radar.Point {
	points, err := p.reader.Curve(p.ctx, store.SeriesID{Target: p.target, Item: item, Field: field}, since, until)
	p.Err = cmp.Or(p.Err, err)
	return points
}

// outOfSight reports whether a target is outside a group's circle.
func (p *Past) outOfSight(t *config.Target, group string) bool {
	circles, err := config.ReadCircles(p.ctx, p.reader)
	p.Err = cmp.Or(p.Err, err)
	return circles.Keeps(t, group)
}

// Baseline implements judge.Past.
func (p *Past) Baseline(group *judge.Group) float64 { return p.Baselines[group.ID] }
