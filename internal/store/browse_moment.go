package store

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

// SnapshotAt returns what a target showed at a moment: the snapshot stored last
// by then, with the quiet numbers that have moved since, and a ranking in the
// order that they give. Its At is that of the latest change in it.
func (r Reader) SnapshotAt(ctx context.Context, target string, at time.Time) (s Snapshot, found bool, err error) {
	s, err = r.SnapshotBy(ctx, target, at)
	if err != nil || s.ID == 0 {
		return s, false, err
	}
	records := map[int64]*radar.Fields{hash(""): &s.Fields}
	keys := []int64{hash("")}
	for i := range s.Items {
		stored, err := r.storedKey(ctx, target, s.Items[i].Key)
		if err != nil {
			return s, false, err
		}
		key := hash(stored)
		records[key], keys = &s.Items[i].Fields, append(keys, key)
	}
	stored, reranked := s.At, false
	for some := range slices.Chunk(keys, keysAtOnce) {
		// Any other change stores a snapshot, so whatever moved after this one is quiet.
		moves, err := r.lastMoves(ctx, s.targetRow, some, stored, at)
		if err != nil {
			return s, false, err
		}
		for _, m := range moves {
			name, fields := diff.TopField(m.Field), records[m.key]
			if fields.Get(name).Kind() >= radar.ListValue {
				continue
			}
			fields.Set(name, m.Value)
			reranked = reranked || name == radar.FieldRank && fields != &s.Fields
			if m.At.After(s.At) {
				s.At = m.At
			}
		}
	}
	if reranked {
		slices.SortStableFunc(s.Items, func(a, b radar.Item) int { return cmp.Compare(rankOf(a), rankOf(b)) })
	}
	return s, true, nil
}

func rankOf(item radar.Item) float64 {
	if rank, known := item.Fields.Get(radar.FieldRank).Float(); known {
		return rank
	}
	return math.Inf(1)
}

type lastMove struct {
	radar.Point
	key int64
}

// lastMoves returns, for each series of some items, its last point after one moment and up to another.
func (r Reader) lastMoves(ctx context.Context, target int64, keys []int64, after, upTo time.Time) ([]lastMove, error) {
	c := conditions{args: list(target, millis(after), millis(upTo))}
	set := c.set(keys)
	return all(ctx, r.statements, `SELECT s.key_hash, s.field, p.at, p.value FROM series s CROSS JOIN points p
		WHERE s.target_id = $1 AND s.key_hash IN `+set+` AND p.series_id = s.id
		AND p.at = (SELECT at FROM points WHERE series_id = s.id AND at > $2 AND at <= $3 ORDER BY at DESC LIMIT 1) ORDER BY s.id`, c.args,
		func(m *lastMove) []any { return list(&m.key, &m.Field, moment(&m.At), decimal(&m.Value)) })
}
