package scan

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/story"
	"plfm-radar/internal/store"
)

const (
	// maxRematched is how many items the writer matches again itself, when others with their keys came in just before them.
	maxRematched = 50
	// After so many tries the writer matches any number, so that a busy story cannot keep a scan out.
	maxTries = 5
	// maxTurnWait is how long a scan waits for its turn to match many items. It then goes on without, which only costs more.
	maxTurnWait = 5 * time.Second
)

var errOvertaken = errors.New("too many items have to be matched again")

// writeFunc is one of the store's ways to write.
type writeFunc func(context.Context, func(context.Context, store.Tx) error) error

// matchFunc brings some work up to date with the items that other targets have filed.
// It returns errOvertaken if that takes more than limit items to be matched.
type matchFunc func(ctx context.Context, reader store.Reader, limit int) error

// settle matches before the writer, and inside it only against what came in between. So two targets
// with the same news cannot both be first, and yet nobody waits while a scan's items are matched.
func (s *Scanner) settle(ctx context.Context, write writeFunc, match matchFunc, save func(context.Context, store.Tx) error) error {
	try := func(before, inside int) error {
		if err := match(ctx, s.Store.Reader, before); err != nil {
			return err
		}
		return write(ctx, func(ctx context.Context, tx store.Tx) error {
			if err := match(ctx, tx.Reader, inside); err != nil {
				return err
			}
			return save(ctx, tx)
		})
	}
	if err := try(maxRematched, maxRematched); !errors.Is(err, errOvertaken) {
		return err
	}
	// Scans that have many items to match take turns. Side by side, each one's commit would have the others match all again.
	select {
	case s.matching <- struct{}{}:
		defer func() { <-s.matching }()
	case <-time.After(maxTurnWait):
	case <-ctx.Done():
		return ctx.Err()
	}
	for range maxTries - 1 {
		if err := try(math.MaxInt, maxRematched); !errors.Is(err, errOvertaken) {
			return err
		}
	}
	return try(math.MaxInt, math.MaxInt)
}

// bundle is the rows of one transaction, made ready for the writer.
type bundle struct {
	store.Part
	plan *config.Plan
	// groups are those whose baselines the new items join.
	groups []*config.Group
	// packed and filings go with Rows; only items have the one, and only arrivals the other.
	packed  []store.PackedItem
	filings []*filing
	// matchedUpTo is the last item that the arrivals have been matched against.
	matchedUpTo int64
	topics      *topics
	// late has the headlines that came in since the arrivals were first matched, up to the item headlinesUpTo.
	late          *story.Recent
	headlinesUpTo int64
}

// filing is an arrival on its way into the repost index.
type filing struct {
	fields radar.Fields
	print  story.Print
	// headline is empty for an item that has no topic.
	headline string
	// shared are those of the keys that other targets have too.
	keys, shared []int64
	kin          Kin
	// scores go with the bundle's groups.
	scores []float64
	// id is set once it is filed. It stays 0 for an item that was stored before.
	id int64
}

func (f *filing) isRepost() bool { return f.kin.ID != 0 && !f.kin.Related }

// newBundle also takes the part of a target that has left the plan.
func (s *Scanner) newBundle(part store.Part, plan *config.Plan) (b *bundle, err error) {
	t := plan.Target(part.Target)
	b = &bundle{Part: part, plan: plan, topics: &s.topics}
	if t != nil {
		b.groups = moving(t.Groups)
	}
	b.packed = make([]store.PackedItem, len(part.Rows))
	b.filings = make([]*filing, len(part.Rows))
	for i, row := range part.Rows {
		switch row.Kind {
		case store.RowArrived:
			f := &filing{fields: row.Fields, scores: scoresOf(b.groups, row.Fields)}
			if !row.Unmatched {
				f.print = story.Of(row.Fields)
				f.keys = f.print.Keys()
				f.headline = headlineOf(f, t, part.At)
			}
			b.filings[i] = f
		case store.RowEdited, store.RowRenewed:
		default:
			continue
		}
		if b.packed[i], err = row.Pack(); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// match is a matchFunc.
func (b *bundle) match(ctx context.Context, reader store.Reader, limit int) error {
	if err := b.matchCopies(ctx, reader, limit); err != nil {
		return err
	}
	return b.matchTopics(ctx, reader, limit)
}

func (b *bundle) matchCopies(ctx context.Context, reader store.Reader, limit int) error {
	var open []*filing
	var keys []int64
	for _, f := range b.filings {
		if f != nil && !f.isRepost() {
			open = append(open, f)
			keys = append(keys, f.keys...)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	last, err := reader.LastItem(ctx)
	if err != nil || last == b.matchedUpTo {
		return err
	}
	shared, err := reader.SharedKeys(ctx, b.Row, keys, b.matchedUpTo, b.At.Add(-story.Window), b.At)
	if err != nil {
		return err
	}
	var overtaken []*filing
	for _, f := range open {
		if f.share(shared) {
			overtaken = append(overtaken, f)
		}
	}
	if len(overtaken) > limit {
		return errOvertaken
	}
	if err := b.findKin(ctx, reader, overtaken); err != nil {
		return err
	}
	b.matchedUpTo = last
	return nil
}

func (b *bundle) findKin(ctx context.Context, reader store.Reader, filings []*filing) error {
	if len(filings) == 0 {
		return nil
	}
	var keys []int64
	for _, f := range filings {
		keys = append(keys, f.shared...)
	}
	search, err := newKinSearch(ctx, reader, b.Row, b.At, keys)
	if err != nil {
		return err
	}
	for _, f := range filings {
		kin, err := search.find(ctx, f.print, f.shared)
		if err != nil {
			return err
		}
		if kin.ID != 0 { // or it keeps the topic that it has
			f.kin = kin
		}
	}
	return nil
}

// share notes which of its keys are among those given, and reports whether any is.
func (f *filing) share(keys map[int64]bool) (some bool) {
	for _, key := range f.keys {
		if keys[key] && !slices.Contains(f.shared, key) {
			f.shared = append(f.shared, key)
		}
		some = some || keys[key]
	}
	return some
}

func (b *bundle) save(ctx context.Context, tx store.Tx) (err error) {
	saved := make([]store.Item, len(b.Rows))
	for i, row := range b.Rows {
		point := radar.Point{Item: row.Item, Field: row.Field, At: b.At, Value: row.Value}
		switch row.Kind {
		case store.RowArrived, store.RowEdited:
			saved[i], err = tx.SavePackedItem(ctx, b.Row, b.At, b.packed[i])
		case store.RowRenewed:
			err = tx.RenewItem(ctx, b.Row, b.packed[i])
		case store.RowLeft, store.RowLeftUntold:
			err = tx.MarkLeft(ctx, b.Row, row.Item, b.At, row.Kind == store.RowLeft)
		case store.RowPoint:
			err = tx.AddPoint(ctx, b.Row, point)
		case store.RowRestart:
			err = tx.RestartSeries(ctx, b.Row, point)
		}
		if err != nil {
			return err
		}
	}
	for i, item := range saved {
		if err := b.file(ctx, tx, item, b.filings[i]); err != nil {
			return err
		}
	}
	return b.addScores(ctx, tx)
}

// file puts a new item in its story, and files it for those that come after.
func (b *bundle) file(ctx context.Context, tx store.Tx, saved store.Item, f *filing) error {
	if f == nil || !saved.FirstSeen.Equal(b.At) {
		return nil
	}
	f.id = saved.ID
	if f.kin.ID != 0 {
		if err := tx.JoinStory(ctx, f.id, f.kin.Story(), f.kin.original()); err != nil {
			return err
		}
	}
	if f.headline != "" {
		h := store.Headline{Item: f.id, Target: b.Row, Story: cmp.Or(f.kin.Story(), f.id), At: b.At, Title: f.headline}
		if err := tx.AddHeadline(ctx, h); err != nil {
			return err
		}
	}
	return tx.IndexItem(ctx, f.id, b.At, f.keys)
}
