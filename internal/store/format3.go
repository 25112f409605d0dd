package store

import (
	"context"

	"plfm-radar/internal/radar"
)

// format3 is what migration 0003 does in Go, in this order, after its script and in the same transaction.
var format3 = []migrationStep{
	fillOutlines,
}

// fillOutlines gives the verdicts of format 1 the outlines that they lack.
func fillOutlines(ctx context.Context, tx Tx) error {
	type verdict struct {
		Judged
		target int64
	}
	columns := func(v *verdict) []any { return append(judgedColumns(&v.Judged), &v.target) }
	const query = selectJudged + `, e.target_id` + fromEvents + joinVerdicts +
		` WHERE v.outline IS NULL AND v.event_id >= $1 ORDER BY v.event_id LIMIT 500`
	var from int64
	for {
		page, err := all(ctx, tx.statements, query, list(from), columns)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, v := range page {
			outline := outlineOf(v.target, &v.Event, radar.Verdict{Level: v.Level, Score: v.Score, Tags: v.Tags})
			err := tx.run(ctx, `UPDATE verdicts SET outline = $3 WHERE event_id = $1 AND group_name = $2`, v.ID, v.Group, outline.spell())
			if err != nil {
				return err
			}
			from = v.ID
		}
	}
}
