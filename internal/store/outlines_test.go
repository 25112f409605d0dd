package store_test

import (
	"context"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func outlines(t *testing.T, s *store.Store, events store.EventRange) (all []store.Outline) {
	t.Helper()
	if err := s.Outlines(t.Context(), "ours", events, func(page []store.Outline) error { all = append(all, page...); return nil }); err != nil {
		t.Fatal(err)
	}
	return all
}

func TestOutlinesAreTheSameWhetherStoredOrMigrated(t *testing.T) {
	const events = 510 // more than a page
	price := radar.Event{Type: radar.Modified, Field: "price", FieldType: radar.TypePrice, Currency: "CNY", Last: radar.NumberLiteral("19.9"), New: radar.Int(0)}
	otherPrice, firstPrice := price, price
	otherPrice.Item, otherPrice.Currency, firstPrice.Last = "k", "", radar.Value{}
	pattern := []radar.Event{price, otherPrice, firstPrice,
		{Type: radar.Added, Item: "k", Story: 77, DuplicateOf: &radar.ItemRef{}}, {Type: radar.Added, Item: "k", DuplicateOf: &radar.ItemRef{}, Returned: true}}
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		row := defineTarget(t, s, "a").Row
		commit(t, s, func(ctx context.Context, tx store.Tx) (err error) {
			for i := 0; i < events && err == nil; i++ {
				e, ours := pattern[i%len(pattern)], radar.Verdict{Group: "ours", Level: radar.Low}
				if e.At, e.Level = noon.Add(time.Duration(i)*time.Millisecond), radar.High; e.Story != 0 {
					ours.Score, ours.Tags = radar.NumberLiteral("2.5"), []string{"收购"}
				}
				err = tx.AddEvent(ctx, row, &e, []radar.Verdict{ours, {Group: "theirs", Level: radar.High, Score: radar.Int(9)}})
			}
			return err
		})
		stored := outlines(t, s, store.EventRange{Last: events - 1})
		if len(stored) != events-1 || stored[events-2].ID != events-1 {
			t.Fatalf("got %d outlines", len(stored))
		}
		repost := store.Outline{
			ID: 4, At: noon.Add(3 * time.Millisecond), Target: row, Type: radar.Added, Level: radar.Low, Score: 2.5, Story: 77,
			WholeItem: true, Repost: true, Keyword: stored[8].Keyword,
		}
		step := store.PriceStep{From: price.Last, To: price.New, Currency: "CNY"}
		if d := cmp.Diff(repost, stored[3]) + cmp.Diff(step, stored[0].Price); d != "" {
			t.Error(d)
		}
		if repost.Keyword == 0 || stored[0].Keyword != 0 || !stored[4].Returned || stored[2].Series != stored[0].Series {
			t.Errorf("got %+v", stored[:5])
		}
		if stored[1].Series == stored[0].Series || stored[1].Price.To.IsNull() || !stored[2].Price.To.IsNull() || stored[4].Repost {
			t.Errorf("got %+v", stored[:5])
		}
		commit(t, s, func(ctx context.Context, tx store.Tx) error { return tx.RefillOutlines(ctx) })
		if d := cmp.Diff(stored[1:], outlines(t, s, store.EventRange{After: 1, Last: events - 1})); d != "" {
			t.Error(d)
		}
	})
}
