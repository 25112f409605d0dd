package scan

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"plfm-radar/internal/signal/story"
	"plfm-radar/internal/store"
)

const (
	// maxCandidates bounds the items that an arrival is compared with in full.
	maxCandidates = 8
	// maxRemembered bounds the candidates that a search holds in memory.
	maxRemembered = 128
)

// kinSearch finds the kin of a target's arrivals. Those of one template all meet the same keys and items, so it reads each once.
type kinSearch struct {
	reader  store.Reader
	holders map[int64][]int64
	read    map[int64]*candidate
}

type candidate struct {
	item  store.Item
	print story.Print
}

// newKinSearch takes all the keys that will be looked for.
func newKinSearch(ctx context.Context, reader store.Reader, target int64, at time.Time, keys []int64) (*kinSearch, error) {
	holders, err := reader.Holders(ctx, target, keys, at.Add(-story.Window), at)
	return &kinSearch{reader: reader, holders: holders, read: map[int64]*candidate{}}, err
}

// find prefers an item that this one repeats to one that it is related to.
func (s *kinSearch) find(ctx context.Context, own story.Print, keys []int64) (found Kin, err error) {
	for _, id := range s.likeliest(keys) {
		other, err := s.candidate(ctx, id)
		if err != nil {
			return Kin{}, err
		}
		betweenRankings := own.Ranked() && other.print.Ranked()
		switch how := own.Same(other.print); {
		case how == story.NoMatch:
		case how != story.ByTitle || betweenRankings:
			return Kin{Item: other.item}, nil
		case found.ID == 0:
			found = Kin{Item: other.item, Related: true}
		}
	}
	return found, nil
}

// likeliest returns the items that share the most keys, and of those the earliest first.
func (s *kinSearch) likeliest(keys []int64) []int64 {
	shared := map[int64]int{}
	for _, key := range keys {
		for _, id := range s.holders[key] {
			shared[id]++
		}
	}
	ids := slices.SortedFunc(maps.Keys(shared), func(a, b int64) int { return cmp.Or(shared[b]-shared[a], cmp.Compare(a, b)) })
	return ids[:min(len(ids), maxCandidates)]
}

func (s *kinSearch) candidate(ctx context.Context, id int64) (*candidate, error) {
	if known := s.read[id]; known != nil {
		return known, nil
	}
	item, _, err := s.reader.Item(ctx, id)
	if err != nil {
		return nil, err
	}
	if len(s.read) == maxRemembered {
		clear(s.read)
	}
	s.read[id] = &candidate{item, story.Of(item.Fields)}
	return s.read[id], nil
}
