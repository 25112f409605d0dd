package scan

import (
	"context"
	"slices"
	"sync"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
)

// maxRescored bounds the items that a group's baseline is rebuilt from, since the group's news waits meanwhile.
const maxRescored = 20_000

// moving returns the groups that have a baseline.
func moving(groups []*config.Group) (found []*config.Group) {
	for _, g := range groups {
		if g.Keywords.Moving() {
			found = append(found, g)
		}
	}
	return found
}

func scoresOf(groups []*config.Group, item radar.Fields) (scores []float64) {
	texts := judge.Texts{}
	for _, g := range groups {
		scores = append(scores, g.Keywords.Sharing(texts).MatchItem(item).Score)
	}
	return scores
}

// readBaselines notes each group's usual score before this scan's items join it.
func (c *commit) readBaselines(ctx context.Context) (err error) {
	for _, g := range moving(c.Target.Groups) {
		if err := c.rescore(ctx, g); err != nil {
			return err
		}
		c.past.Baselines[g.ID], err = c.Store.MeanScore(ctx, g.ID, c.at.Add(-judge.BaselineSpan))
		if err != nil {
			return err
		}
	}
	return nil
}

// rescore rebuilds a baseline from the week's items, if the group's keywords or members have changed.
func (c *commit) rescore(ctx context.Context, g *config.Group) error {
	// Of a group's scans one does the work, and the others find it done.
	turn, _ := c.rescoring.LoadOrStore(g.ID, new(sync.Mutex))
	turn.(*sync.Mutex).Lock()
	defer turn.(*sync.Mutex).Unlock()
	rules, err := c.Store.ScoredUnder(ctx, g.ID)
	if err != nil || rules == c.Plan.MembersDigest(g) {
		return err
	}
	circles, err := config.ReadCircles(ctx, c.Store.Reader)
	if err != nil {
		return err
	}
	counts, totals := map[time.Time]int{}, map[time.Time]float64{}
	members := c.Plan.Members(g)
	for _, t := range members {
		items, err := c.Store.RecentItems(ctx, t.ID, c.at.Add(-judge.BaselineSpan), max(maxRescored/len(members), 10))
		if err != nil {
			return err
		}
		for _, item := range items {
			first, err := circles.FirstCopy(ctx, c.Store.Reader, c.Plan, item, g.ID)
			if err != nil {
				return err
			}
			if first.ID != 0 {
				continue
			}
			hour := item.FirstSeen.Truncate(time.Hour)
			counts[hour]++
			totals[hour] += g.Keywords.MatchItem(item.Fields).Score
		}
	}
	return c.write(ctx, func(ctx context.Context, tx store.Tx) error {
		outdated, err := tx.ResetScores(ctx, g.ID, c.Plan.MembersDigest(g))
		if err != nil || !outdated {
			return err
		}
		for hour, count := range counts {
			if err := tx.AddScores(ctx, g.ID, hour, count, totals[hour]); err != nil {
				return err
			}
		}
		return nil
	})
}

// addScores adds the items that were filed, to the baselines of the groups for which they are no reposts.
func (b *bundle) addScores(ctx context.Context, tx store.Tx) (err error) {
	if len(b.groups) == 0 {
		return nil
	}
	filed := slices.DeleteFunc(slices.Clone(b.filings), func(f *filing) bool { return f == nil || f.id == 0 })
	var circles config.Circles
	if slices.ContainsFunc(filed, (*filing).isRepost) {
		if circles, err = config.ReadCircles(ctx, tx.Reader); err != nil {
			return err
		}
	}
	for i, g := range b.groups {
		count, total := 0, 0.0
		for _, f := range filed {
			item := store.Item{ID: f.id, Target: b.Target, RepostOf: f.kin.original()}
			first, err := circles.FirstCopy(ctx, tx.Reader, b.plan, item, g.ID)
			if err != nil {
				return err
			}
			if first.ID == 0 {
				count++
				total += f.scores[i]
			}
		}
		if count == 0 {
			continue
		}
		if err := tx.AddScores(ctx, g.ID, b.At, count, total); err != nil {
			return err
		}
	}
	return nil
}
