package store

import (
	"context"
	"time"

	"plfm-radar/internal/radar"
)

// SeriesEnds are the values of a series at the edges of a span; each may be null.
type SeriesEnds struct {
	// Held is the value that the span began with, First the first number stored within it, and Last the value that it ended with.
	Held, First, Last radar.Value
}

// SeriesEnds reads the edges of a span without the points between them.
func (r Reader) SeriesEnds(ctx context.Context, id SeriesID, since, until time.Time) (ends SeriesEnds, err error) {
	key, err := r.storedKey(ctx, id.Target, id.Item)
	if err != nil {
		return ends, err
	}
	value := `(SELECT value FROM points WHERE series_id = s.id AND at >= ` + startOf("s.id", "$5") + ` AND `
	_, err = r.one(ctx, `SELECT `+value+`at <= $4 ORDER BY at DESC LIMIT 1), `+
		value+`at >= $4 AND at < $5 AND value IS NOT NULL ORDER BY at LIMIT 1), `+value+`at < $5 ORDER BY at DESC LIMIT 1)
		FROM series s JOIN targets t ON t.id = s.target_id WHERE t.name = $1 AND s.key_hash = $2 AND s.field_hash = $3`,
		list(id.Target, hash(key), hash(id.Field), millis(since), millis(until)), decimal(&ends.Held), decimal(&ends.First), decimal(&ends.Last))
	return ends, err
}
