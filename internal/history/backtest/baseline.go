package backtest

import (
	"context"
	"maps"
	"slices"
	"sort"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
)

// baseline is a group's scores under the present keywords, scan by scan in the order of their commits.
type baseline struct{ scans []scored }

// scored holds running totals, up to and including one scan.
type scored struct {
	target string
	at     time.Time
	items  int
	total  float64
}

func (r *replay) loadBaselines(ctx context.Context) error {
	r.baselines = map[string]*baseline{}
	moving := map[string][]*config.Group{}
	for _, g := range r.plan.Groups {
		if g.Keywords.Moving() && slices.ContainsFunc(r.plan.Members(g), func(t *config.Target) bool { return r.wanted(t.ID) }) {
			r.baselines[g.ID] = &baseline{scans: []scored{{}}}
			for _, t := range r.plan.Members(g) {
				moving[t.ID] = append(moving[t.ID], g)
			}
		}
	}
	if len(moving) == 0 {
		return nil
	}
	return r.reader.ItemsOf(ctx, slices.Collect(maps.Keys(moving)), windowStart(r.start), r.end, func(item store.Item) error {
		for _, g := range moving[item.Target] {
			first, err := r.circles.FirstCopy(ctx, r.reader, r.plan, item, g.ID)
			if err != nil {
				return err
			}
			b := r.baselines[g.ID]
			if last := b.scans[len(b.scans)-1]; last.target != item.Target || !last.at.Equal(item.FirstSeen) {
				b.scans = append(b.scans, scored{item.Target, item.FirstSeen, last.items, last.total})
			}
			if last := &b.scans[len(b.scans)-1]; first.ID == 0 {
				last.items, last.total = last.items+1, last.total+g.Keywords.MatchItem(item.Fields).Score
			}
		}
		return nil
	})
}

// windowStart is on the hour because live scans keep their scores by the hour.
func windowStart(at time.Time) time.Time { return at.Add(-judge.BaselineSpan).Truncate(time.Hour) }

// before returns the mean score of the week before a target's scan.
func (b *baseline) before(target string, at time.Time) float64 {
	from := func(t time.Time) int {
		return max(sort.Search(len(b.scans), func(i int) bool { return !b.scans[i].at.Before(t) }), 1)
	}
	end := from(at)
	// Scans that run side by side may commit out of order.
	const overlap = 5 * time.Second
	for i := from(at.Add(-overlap)); i < len(b.scans) && b.scans[i].at.Before(at.Add(overlap)); i++ {
		if b.scans[i].target == target && b.scans[i].at.Equal(at) {
			end = i
		}
	}
	first, last := b.scans[from(windowStart(at))-1], b.scans[end-1]
	if last.items <= first.items {
		return 0
	}
	return (last.total - first.total) / float64(last.items-first.items)
}
