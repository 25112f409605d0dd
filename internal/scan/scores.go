package scan

import (
	"context"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/judge"
)

// maxRescored bounds the items that a group's baseline is rebuilt from, since other writes wait meanwhile.
const maxRescored = 20_000

// readBaselines notes each group's usual score before this scan's items join it.
func (c *commit) readBaselines(ctx context.Context) error {
	if len(c.diff.Arrived)+len(c.changes)+len(c.diff.Steps) == 0 {
		return nil
	}
	for _, g := range c.Target.Groups {
		if !g.Keywords.Moving() {
			continue
		}
		outdated, err := c.tx.ResetScores(ctx, g.ID, g.Members)
		if err == nil && outdated {
			err = c.rescore(ctx, g)
		}
		if err != nil {
			return err
		}
		if c.past.Baselines[g.ID], err = c.tx.MeanScore(ctx, g.ID, c.at.Add(-judge.BaselineSpan)); err != nil {
			return err
		}
	}
	return nil
}

// rescore rebuilds a baseline from the week's items, after the group's keywords or members changed.
func (c *commit) rescore(ctx context.Context, g *config.Group) error {
	hours := map[time.Time][]radar.Fields{}
	for _, t := range g.Targets {
		items, err := c.tx.Originals(ctx, t.ID, c.at.Add(-judge.BaselineSpan), max(maxRescored/len(g.Targets), 10))
		if err != nil {
			return err
		}
		for _, item := range items {
			hour := item.FirstSeen.Truncate(time.Hour)
			hours[hour] = append(hours[hour], item.Fields)
		}
	}
	for hour, items := range hours {
		if err := c.score(ctx, g, hour, items); err != nil {
			return err
		}
	}
	return nil
}

func (c *commit) addScores(ctx context.Context, originals []radar.Fields) error {
	for _, g := range c.Target.Groups {
		if len(originals) > 0 && g.Keywords.Moving() {
			if err := c.score(ctx, g, c.at, originals); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *commit) score(ctx context.Context, g *config.Group, at time.Time, items []radar.Fields) error {
	total := 0.0
	for _, fields := range items {
		total += g.Keywords.Match(judge.Text(fields)).Score
	}
	return c.tx.AddScores(ctx, g.ID, at, len(items), total)
}
