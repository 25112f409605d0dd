package report

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestLeadersAreTheBestOfAllInBoundedRoom(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		const limit = 4
		scores := rapid.SliceOfN(rapid.IntRange(0, 9), 1, 60).Draw(t, "scores")
		l := newLeaders[int, int](limit)
		var want []int
		for i, score := range scores {
			want = append(want, i)
			if l.offer(i, merit{float64(score)}, i); len(l.entries) > 2*limit {
				t.Fatalf("it holds %d entries", len(l.entries))
			}
		}
		slices.SortStableFunc(want, func(a, b int) int { return scores[b] - scores[a] })
		if want = want[:min(len(want), limit)]; !slices.Equal(l.best(), want) || l.count != len(scores) {
			t.Fatalf("got %v of %d, want %v of %d", l.best(), l.count, want, len(scores))
		}
	})
}
