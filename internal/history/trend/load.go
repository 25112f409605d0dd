package trend

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Series is one stored series over a span.
type Series struct {
	store.SeriesID
	Summary
	// Points are led by the one that held at the span's start, which may be earlier.
	Points []radar.Point
}

// Load reads and sums up a series from since up to but not including until.
func Load(ctx context.Context, r store.Reader, id store.SeriesID, since, until time.Time) (Series, error) {
	points, err := r.Curve(ctx, id, since, until)
	return Series{id, Summarise(points, since, until), points}, err
}

// LoadStay reads how an entry has fared in a ranking. Its FirstSeen is zero if it never had a rank.
func LoadStay(ctx context.Context, r store.Reader, target, item string, until time.Time) (Stay, error) {
	ranks, err := r.Curve(ctx, store.SeriesID{Target: target, Item: item, Field: radar.FieldRank}, time.Time{}, until)
	return StayOf(ranks, until), err
}

// Move is how one number of an item differs between the ends of a span.
type Move struct {
	store.SeriesID
	// Title is the item's, or else its key. URL is unchecked.
	Title, URL string
	From, To   radar.Value
	// Entered is true if the item arrived within the span; From is then its first value.
	Entered bool
	// Gain is the places climbed for a rank, and the percentage for any other number. It is negative for a faller.
	Gain float64
}

// Movers returns the items on a target's list at the end of a span whose field rose or fell most over it, at most limit of each.
func Movers(ctx context.Context, r store.Reader, target, field string, since, until time.Time, limit int) (risers, fallers []Move, err error) {
	items, err := listed(ctx, r, target, until)
	if err != nil {
		return nil, nil, err
	}
	for _, item := range items {
		m := Move{
			SeriesID: store.SeriesID{Target: target, Item: item.Key, Field: field},
			Title:    cmp.Or(item.Fields.Get(radar.FieldTitle).String(), item.Key), URL: item.Fields.Get(radar.FieldURL).String(),
		}
		ends, err := r.SeriesEnds(ctx, m.SeriesID, since, until)
		if err != nil {
			return nil, nil, err
		}
		if m.From, m.To, m.Entered = ends.Held, ends.Last, ends.Held.IsNull(); m.Entered {
			m.From = ends.First
		}
		if m.Gain = m.gain(); m.Gain > 0 {
			risers = append(risers, m)
		} else if m.Gain < 0 {
			fallers = append(fallers, m)
		}
	}
	furthest := func(moves []Move) []Move {
		slices.SortStableFunc(moves, func(a, b Move) int { return cmp.Compare(math.Abs(b.Gain), math.Abs(a.Gain)) })
		return moves[:min(len(moves), limit)]
	}
	return furthest(risers), furthest(fallers), nil
}

// listed returns the items that were on a target's list just before a moment.
func listed(ctx context.Context, r store.Reader, target string, until time.Time) ([]radar.Item, error) {
	status, found, err := r.Status(ctx, target)
	if err != nil || !found {
		return nil, err
	}
	if !until.After(status.ReadAt) {
		then, _, err := r.SnapshotAt(ctx, target, until.Add(-time.Millisecond))
		return then.Items, err
	}
	state, _, err := r.State(ctx, status.Row)
	return state.Snapshot.Items, err
}

func (m Move) gain() float64 {
	if m.From.IsNull() || m.To.IsNull() {
		return 0
	}
	ends := Summary{First: m.From, Last: m.To}
	if m.Field == radar.FieldRank {
		places, _ := ends.Change().Float()
		return -places
	}
	percent, _ := ends.Percent()
	return percent
}
