package store

import (
	"context"
	"time"
)

func hourOf(t time.Time) int64 { return t.Truncate(time.Hour).UnixMilli() }

// AddScores adds the scores of items first seen at a moment to a group's baseline.
func (tx Tx) AddScores(ctx context.Context, group string, at time.Time, items int, total float64) error {
	return tx.run(ctx, `INSERT INTO scores (group_name, hour, items, total) VALUES ($1, $2, $3, $4)
		ON CONFLICT (group_name, hour) DO UPDATE SET items = scores.items + excluded.items, total = scores.total + excluded.total`,
		group, hourOf(at), items, total)
}

// MeanScore returns the mean score of a group's items from the hour of since on; 0 with none.
func (r Reader) MeanScore(ctx context.Context, group string, since time.Time) (mean float64, err error) {
	_, err = r.one(ctx, `SELECT SUM(total) / NULLIF(SUM(items), 0) FROM scores WHERE group_name = $1 AND hour >= $2`, list(group, hourOf(since)), optional(&mean))
	return mean, err
}

// ScoredUnder returns the rules that a group's baseline was made under.
func (r Reader) ScoredUnder(ctx context.Context, group string) (rules string, err error) {
	_, err = r.one(ctx, `SELECT rules FROM scorings WHERE group_name = $1`, list(group), &rules)
	return rules, err
}

// ResetScores empties a group's baseline if it was made under other rules, and reports whether it did.
func (tx Tx) ResetScores(ctx context.Context, group, rules string) (bool, error) {
	changed, err := tx.exec(ctx, `INSERT INTO scorings (group_name, rules) VALUES ($1, $2)
		ON CONFLICT (group_name) DO UPDATE SET rules = excluded.rules WHERE scorings.rules <> excluded.rules`, group, rules)
	if err != nil || changed == 0 {
		return false, err
	}
	return true, tx.run(ctx, `DELETE FROM scores WHERE group_name = $1`, group)
}

// RecentItems returns a target's newest items since a moment.
func (r Reader) RecentItems(ctx context.Context, target string, since time.Time, limit int) ([]Item, error) {
	return all(ctx, r.statements, selectItem+fromItems+` WHERE t.name = $1 AND i.first_seen >= $2 ORDER BY i.id DESC LIMIT $3`,
		list(target, millis(since), limit), itemColumns)
}
