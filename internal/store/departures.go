package store

import (
	"context"

	"plfm-radar/internal/radar"
)

// tableOf holds a row for each target, channel or named group that is, or once was, in the plan.
var tableOf = map[DefinitionKind]string{KindTarget: "targets", KindChannel: "channels", KindGroup: "group_titles"}

// UsedIDs returns every id of a kind that is in the plan, or under which anything is kept.
func (r Reader) UsedIDs(ctx context.Context, kind DefinitionKind) ([]string, error) {
	if kind != KindGroup {
		return all(ctx, r.statements, `SELECT name FROM `+tableOf[kind], nil, itself[string])
	}
	// The recursion hops along the index from one group to the next, where DISTINCT would read every verdict.
	return all(ctx, r.statements, `WITH RECURSIVE judged (name) AS (
			SELECT MIN(group_name) FROM verdicts
			UNION ALL
			SELECT (SELECT MIN(group_name) FROM verdicts WHERE group_name > judged.name) FROM judged WHERE name IS NOT NULL)
		SELECT name FROM judged WHERE name IS NOT NULL
		UNION SELECT group_name FROM scores
		UNION SELECT group_name FROM report_cursors
		UNION SELECT name FROM definitions WHERE kind = 'group'`, nil, itself[string])
}

// Titles returns, by id, what people last called those of a kind that were given a name.
func (r Reader) Titles(ctx context.Context, kind DefinitionKind) (map[string]string, error) {
	titles := map[string]string{}
	var id, title string
	err := r.each(ctx, `SELECT name, title FROM `+tableOf[kind]+` WHERE title <> ''`, nil, list(&id, &title), func() error {
		titles[id] = title
		return nil
	})
	return titles, err
}

// SetTitle notes what people call a target, a channel or a group, for when it has left the plan.
func (tx Tx) SetTitle(ctx context.Context, kind DefinitionKind, id, title string) error {
	if kind == KindGroup { // it has no row otherwise
		return tx.run(ctx, `INSERT INTO group_titles (name, title) VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET title = excluded.title`,
			id, text(title))
	}
	return tx.run(ctx, `UPDATE `+tableOf[kind]+` SET title = $2 WHERE name = $1`, id, text(title))
}

// HeldTargets returns the ids of the targets that are paused or snoozed.
func (r Reader) HeldTargets(ctx context.Context) ([]string, error) {
	return all(ctx, r.statements, `SELECT name FROM targets WHERE paused OR snoozed_until > 0`, nil, itself[string])
}

// RetireTarget ends the pause and the snooze of a target that has left the plan, and the wait of its events.
func (tx Tx) RetireTarget(ctx context.Context, id string) error {
	if err := tx.run(ctx, `UPDATE targets SET paused = FALSE, snoozed_until = 0 WHERE name = $1`, id); err != nil {
		return err
	}
	return tx.run(ctx, `UPDATE deliveries SET status = 'skipped', note = $2 WHERE status = 'waiting' AND EXISTS (
		SELECT 1 FROM events e JOIN targets t ON t.id = e.target_id WHERE e.id = deliveries.event_id AND t.name = $1)`,
		id, phrase(radar.Say("the target was removed", "该目标已删除")))
}

// RetireChannel gives up all that has not reached a channel that is deleted.
func (tx Tx) RetireChannel(ctx context.Context, id string) error {
	if err := tx.run(ctx, dismissAlerts+`channel = $1`, id); err != nil {
		return err
	}
	return tx.run(ctx, `UPDATE deliveries SET status = 'skipped', note = $2 WHERE channel = $1 AND status = 'waiting'`,
		id, phrase(radar.Say("the channel was deleted", "该渠道已删除")))
}

// RetireGroup forgets where the reports of a deleted group had got to.
func (tx Tx) RetireGroup(ctx context.Context, id string) error {
	return tx.run(ctx, `DELETE FROM report_cursors WHERE group_name = $1`, id)
}

// An alert that is not temporary is never revived, and ending its lease drops the outcome of a try in progress.
const dismissAlerts = `UPDATE alerts SET status = 'dismissed', temporary = FALSE, lease_until = 0 WHERE status <> 'sent' AND `

// DismissAlert gives up an unsent alert. Its letter stays, so it can still be resent by hand.
func (tx Tx) DismissAlert(ctx context.Context, row int64) error {
	return tx.run(ctx, dismissAlerts+`id = $1`, row)
}
