package store

import (
	"context"
	"time"

	"plfm-radar/internal/radar"
)

// Channel is a channel's standing.
type Channel struct {
	Name string
	// Revision rises whenever the channel's sender has something new to look at.
	Revision int64
	// BlockedUntil is when the service's own rate limit ends.
	BlockedUntil time.Time
	// Error is why the latest try failed; zero once one succeeds.
	Error radar.Phrase
	// Reported is true once another channel was told that this one fails.
	Reported bool
}

const selectChannel = `SELECT name, revision, blocked_until, error, reported FROM channels`

func channelColumns(c *Channel) []any {
	return list(&c.Name, &c.Revision, moment(&c.BlockedUntil), packed(&c.Error), &c.Reported)
}

// Channel returns one channel's standing.
func (r Reader) Channel(ctx context.Context, id string) (c Channel, err error) {
	_, err = r.one(ctx, selectChannel+` WHERE name = $1`, list(id), channelColumns(&c)...)
	return c, err
}

// Channels returns every channel's standing by its id.
func (r Reader) Channels(ctx context.Context) (map[string]Channel, error) {
	channels := map[string]Channel{}
	err := stream(ctx, r.statements, selectChannel, nil, channelColumns, func(c Channel) error { channels[c.Name] = c; return nil })
	return channels, err
}

// SaveChannel stores a channel's standing.
func (tx Tx) SaveChannel(ctx context.Context, c Channel) error {
	return tx.run(ctx, `UPDATE channels SET blocked_until = $2, error = $3, reported = $4 WHERE name = $1`, c.Name, millis(c.BlockedUntil), phrase(c.Error), c.Reported)
}

func (tx Tx) wake(ctx context.Context, channel string) error {
	return tx.run(ctx, `UPDATE channels SET revision = revision + 1 WHERE name = $1`, channel)
}

// Timers returns when a channel's own timers last started, and those of the targets that have events waiting for it.
func (r Reader) Timers(ctx context.Context, channel string) (map[radar.Timer]time.Time, error) {
	timers := map[radar.Timer]time.Time{}
	var timer radar.Timer
	var since time.Time
	err := r.each(ctx, `SELECT target, name, since FROM timers WHERE channel = $1 AND target IN (SELECT '' UNION SELECT t.name`+fromWaiting+`)`, list(channel),
		list(&timer.Target, &timer.Name, moment(&since)), func() error { timers[timer] = since; return nil })
	return timers, err
}

// StartTimer starts one of a channel's timers anew.
func (tx Tx) StartTimer(ctx context.Context, channel string, timer radar.Timer, at time.Time) error {
	return tx.run(ctx, `INSERT INTO timers (channel, target, name, since) VALUES ($1, $2, $3, $4)
		ON CONFLICT (channel, target, name) DO UPDATE SET since = excluded.since`, channel, timer.Target, text(timer.Name), millis(at))
}

// Usage is how much of its rate a channel has used.
type Usage struct {
	Count          int
	Oldest, Newest time.Time
}

// Usage counts a channel's tries after a moment. Any beyond now were made before the clock was set back.
func (r Reader) Usage(ctx context.Context, channel string, after, now time.Time) (u Usage, err error) {
	_, err = r.one(ctx, `SELECT COUNT(*), MIN(at), MAX(at) FROM sends WHERE channel = $1 AND at > $2 AND at <= $3`,
		list(channel, millis(after), millis(now.Add(time.Minute))),
		&u.Count, moment(&u.Oldest), moment(&u.Newest))
	return u, err
}

// EndSend counts a try from when it ended, the latest that the service can have seen it.
func (tx Tx) EndSend(ctx context.Context, channel string, began, ended time.Time) error {
	return tx.run(ctx, `UPDATE sends SET at = $3 WHERE channel = $1 AND at = $2`, channel, millis(began), millis(ended))
}

// AddSend counts a try against a channel's rate, and forgets those up to a moment.
func (tx Tx) AddSend(ctx context.Context, channel string, at, forget time.Time) error {
	if err := tx.run(ctx, `DELETE FROM sends WHERE channel = $1 AND at <= $2`, channel, millis(forget)); err != nil {
		return err
	}
	return tx.run(ctx, `INSERT INTO sends (channel, at) VALUES ($1, $2)`, channel, millis(at))
}
