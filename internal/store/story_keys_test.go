package store_test

import (
	"context"
	"slices"
	"strconv"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func TestHoldersAreAFewRecentItemsOnOtherTargets(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		own, other := defineTarget(t, s, "own").Row, defineTarget(t, s, "other").Row
		count := 0
		file := func(target int64, at time.Time, keys ...int64) (id int64) {
			count++
			commit(t, s, func(ctx context.Context, tx store.Tx) error {
				item, err := tx.SaveItem(ctx, target, at, radar.Item{Key: strconv.Itoa(count)}, "")
				if err != nil {
					return err
				}
				id = item.ID
				return tx.IndexItem(ctx, id, at, keys)
			})
			return id
		}
		const common, rare, ownOnly = -1 << 62, 7, 8
		since := noon.AddDate(0, 0, -7)
		file(other, since.Add(-time.Second), rare)
		lastWeek, thisWeek := file(other, since, rare), file(other, noon, rare)
		for range 10 {
			file(other, noon, common)
		}
		file(own, noon, rare, ownOnly)

		holders, err := s.Holders(t.Context(), own, []int64{rare, common, ownOnly, rare}, since, noon)
		isRight := slices.Equal(holders[rare], []int64{lastWeek, thisWeek}) && len(holders[common]) == 8 && len(holders) == 2
		if !isRight || err != nil {
			t.Errorf("the holders are %v (%v)", holders, err)
		}
	})
}
