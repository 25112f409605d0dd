package store

import (
	"context"
	"time"
)

// TargetCount is what one target did in a day.
type TargetCount struct {
	Target                string
	Scans, Items, Reposts int
}

// TargetCounts returns the counts of the targets that did anything in the day from start to end.
// Items are as of the latest Tally.
func (r Reader) TargetCounts(ctx context.Context, start, end time.Time) ([]TargetCount, error) {
	// A total belongs to the day that holds its noon, in case it was made in another zone.
	const halfDay = 12 * time.Hour
	return all(ctx, r.statements, `SELECT t.name, c.scans, c.items, c.reposts FROM (
		SELECT id AS target_id, (SELECT COUNT(*) FROM scans WHERE target_id = targets.id AND at >= $1 AND at < $2) +
			(SELECT CAST(COALESCE(SUM(scans), 0) AS BIGINT) FROM scan_days WHERE target_id = targets.id AND day >= $3 AND day < $4) AS scans, 0 AS items, 0 AS reposts FROM targets
		UNION ALL SELECT target_id, 0, items, reposts FROM item_days WHERE day >= $3 AND day < $4
		LIMIT 9223372036854775807) c JOIN targets t ON t.id = c.target_id WHERE c.scans + c.items > 0`, // the limit keeps SQLite from counting twice
		list(millis(start), millis(end), millis(start.Add(-halfDay)), millis(end.Add(-halfDay))),
		func(c *TargetCount) []any { return list(&c.Target, &c.Scans, &c.Items, &c.Reposts) })
}

// AlertCount is a group's alerts of one day, and the changes that they carried: all, or those with a Keyword.
type AlertCount struct {
	// Noon is about the middle of the day.
	Noon           time.Time
	Group, Keyword string
	Alerts, Events int
}

// AlertCounts returns the totals of the days from start on, as of the latest Tally.
func (r Reader) AlertCounts(ctx context.Context, start time.Time) ([]AlertCount, error) {
	const halfDay = 12 * time.Hour
	counts, err := all(ctx, r.statements, `SELECT day + $2, group_name, keyword, alerts, events FROM alert_days WHERE day >= $1`,
		list(millis(start.Add(-halfDay)), halfDay.Milliseconds()),
		func(c *AlertCount) []any { return list(moment(&c.Noon), &c.Group, &c.Keyword, &c.Alerts, &c.Events) })
	if !r.ofSomeGroups() {
		return counts, err
	}
	// The stored total is everyone's, so a member's is the sum of their groups'.
	for _, c := range counts {
		if c.Keyword == "" {
			c.Group = EveryGroup
			counts = append(counts, c)
		}
	}
	return counts, err
}

// Reaction is one thing that readers did with a change that was alerted for a group.
type Reaction struct {
	Event int64
	// At is when the change happened.
	At    time.Time
	Group string
	Tags  []string
	Kind  Feedback
}

// Reactions returns those to the changes since a moment.
func (r Reader) Reactions(ctx context.Context, since time.Time) ([]Reaction, error) {
	// CROSS JOIN fixes the order: feedback is the one small table.
	return all(ctx, r.statements, `SELECT e.id, e.at, v.group_name, v.tags, f.kind FROM feedback f CROSS JOIN events e CROSS JOIN verdicts v
		WHERE f.at >= $1 AND e.id = f.event_id AND e.at >= $1 AND v.event_id = e.id AND v.group_name = f.group_name
		AND EXISTS (SELECT 1 FROM deliveries d JOIN alerts a ON a.id = d.alert_id
			WHERE d.event_id = e.id AND d.group_name = v.group_name AND a.kind = 'changes')`, list(millis(since)),
		func(x *Reaction) []any { return list(&x.Event, moment(&x.At), &x.Group, packed(&x.Tags), &x.Kind) })
}

// FirstScan returns when the history begins, to the day; zero if nothing was ever scanned.
func (r Reader) FirstScan(ctx context.Context) (at time.Time, err error) {
	_, err = r.one(ctx, `SELECT MIN(at) FROM (SELECT MIN(at) AS at FROM scans UNION ALL
		SELECT (SELECT MIN(day) FROM scan_days WHERE target_id = targets.id) FROM targets) firsts`, nil, moment(&at))
	return at, err
}
