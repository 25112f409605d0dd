package store

import (
	"context"
	"time"

	"plfm-radar/internal/radar"
)

// Vitals is the little of a target's Status that monitoring needs.
type Vitals struct {
	Target string
	Health radar.Health
	Paused bool
	ReadAt time.Time
}

// Vitals streams those of every target that is, or once was, in the plan.
func (r Reader) Vitals(ctx context.Context, visit func(Vitals) error) error {
	return stream(ctx, r.statements, `SELECT name, health, paused, read_at FROM targets ORDER BY id`, nil,
		func(v *Vitals) []any { return list(&v.Target, &v.Health, &v.Paused, moment(&v.ReadAt)) }, visit)
}

// Census counts events and alerts as they are recorded. Their rows stay, and
// their ids rise in commit order, so each has to be counted only once.
type Census struct {
	Events               map[radar.Level]int64
	Alerts               map[string]int64
	lastEvent, lastAlert int64
}

// UpdateCensus adds to a census what was recorded since it was last counted.
func (r Reader) UpdateCensus(ctx context.Context, c *Census) error {
	if c.Events == nil {
		c.Events, c.Alerts = map[radar.Level]int64{}, map[string]int64{}
	}
	// Filters need no sort, which GROUP BY would.
	var events, normal, high, last int64
	if _, err := r.one(ctx, `SELECT COUNT(*), COUNT(*) FILTER (WHERE level = $2), COUNT(*) FILTER (WHERE level = $3), COALESCE(MAX(id), $1) FROM events WHERE id > $1`,
		list(c.lastEvent, int(radar.Normal), int(radar.High)), &events, &normal, &high, &last); err != nil {
		return err
	}
	c.Events[radar.Low] += events - normal - high
	c.Events[radar.Normal] += normal
	c.Events[radar.High] += high
	c.lastEvent = last

	type made struct {
		channel     string
		count, last int64
	}
	// The concatenation keeps SQLite off the index by channel, which it would read whole.
	rows, err := all(ctx, r.statements, `SELECT channel || '', COUNT(*), MAX(id) FROM alerts WHERE id > $1 GROUP BY channel || ''`, list(c.lastAlert),
		func(m *made) []any { return list(&m.channel, &m.count, &m.last) })
	if err != nil {
		return err
	}
	for _, m := range rows {
		c.Alerts[m.channel] += m.count
		c.lastAlert = max(c.lastAlert, m.last)
	}
	return nil
}

// Backlog is what has not reached one channel.
type Backlog struct {
	// Waiting counts the events that are in no alert yet.
	Waiting, Pending, Failed, Dismissed int64
	// Oldest is when the oldest pending alert was made.
	Oldest time.Time
}

// Backlogs returns that of each channel that has one.
func (r Reader) Backlogs(ctx context.Context) (map[string]Backlog, error) {
	backlogs := map[string]Backlog{}
	var channel string
	var b Backlog
	if err := r.each(ctx, `SELECT channel, COUNT(*) FILTER (WHERE status = 'pending'), COUNT(*) FILTER (WHERE status = 'failed'),
		COUNT(*) FILTER (WHERE status = 'dismissed'),
		COALESCE(MIN(created_at) FILTER (WHERE status = 'pending'), 0) FROM alerts WHERE status <> 'sent' GROUP BY channel`, nil,
		list(&channel, &b.Pending, &b.Failed, &b.Dismissed, moment(&b.Oldest)),
		func() error { backlogs[channel] = b; return nil }); err != nil {
		return nil, err
	}
	var waiting int64
	err := r.each(ctx, `SELECT channel, COUNT(*) FROM deliveries WHERE status = 'waiting' GROUP BY channel`, nil, list(&channel, &waiting), func() error {
		b := backlogs[channel]
		b.Waiting = waiting
		backlogs[channel] = b
		return nil
	})
	return backlogs, err
}
