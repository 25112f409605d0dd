package store

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"plfm-radar/internal/radar"
)

const selectStoredAlert = `SELECT a.id, a.uid, a.channel, a.kind, a.level, a.title, a.events, a.status, a.attempts, a.retries,
	a.error, a.temporary, a.parts_sent, a.created_at, a.next_at, a.sent_at FROM alerts a`

// selectAlert gives a pending alert the cause and the end of its channel's pause.
// They are not copied into its row, since a pause can be lifted.
const (
	selectAlert = `SELECT a.id, a.uid, a.channel, a.kind, a.level, a.title, a.events, a.status, a.attempts, a.retries,
	COALESCE((SELECT c.error` + fromPause + ` AND c.error <> ''), a.error), a.temporary, a.parts_sent, a.created_at,
	COALESCE((SELECT c.blocked_until` + fromPause + `), a.next_at), a.sent_at FROM alerts a`
	fromPause = ` FROM channels c WHERE a.status = 'pending' AND c.name = a.channel AND c.blocked_until > a.next_at`
)

// The first condition is what lets SQLite use the partial index.
const (
	pending = `status <> 'sent' AND status = 'pending'`
	failed  = `status <> 'sent' AND status = 'failed'`
)

func alertColumns(a *radar.Alert) []any {
	return list(&a.Row, &a.ID, &a.Channel, &a.Kind, &a.Level, &a.Title, &a.Events, &a.Status, &a.Attempts, &a.Retries, packed(&a.Error),
		&a.Temporary, &a.PartsSent, moment(&a.CreatedAt), moment(&a.NextAt), moment(&a.SentAt))
}

// Letter is what an unsent alert says.
type Letter struct {
	// Message lacks its Events, which AlertEvents gives.
	Message radar.Message `json:"message"`
	// Parts are frozen at the first try. Format is the channel's type at that time.
	Parts  []string `json:"parts,omitempty"`
	Format string   `json:"format,omitempty"`
}

// NewAlertID returns an id that no other alert has, on any installation.
func NewAlertID() string { return "msg_" + strings.ToLower(rand.Text()[:20]) }

// AddAlert puts a message in a channel's outbox, due at once, and returns the alert's row.
func (tx Tx) AddAlert(ctx context.Context, channel string, kind radar.AlertKind, m radar.Message) (row int64, err error) {
	if _, err := tx.one(ctx, `INSERT INTO alerts (uid, channel, kind, level, title, events, status, created_at, next_at)
		VALUES ($1, $2, $3, $4, $5, $6, 'pending', $7, $7) RETURNING id`,
		list(m.ID, channel, kind, int(m.Level), text(m.Title), len(m.Events), millis(m.At)), &row); err != nil {
		return 0, err
	}
	if err := tx.SaveLetter(ctx, row, Letter{Message: m}); err != nil {
		return 0, err
	}
	return row, tx.wake(ctx, channel)
}

// Letter returns what an unsent alert says.
func (r Reader) Letter(ctx context.Context, alert int64) (letter Letter, err error) {
	_, err = r.one(ctx, `SELECT body FROM letters WHERE alert_id = $1`, list(alert), packed(&letter))
	return letter, err
}

// SaveLetter stores what an alert says.
func (tx Tx) SaveLetter(ctx context.Context, alert int64, letter Letter) error {
	body, err := pack(letter)
	if err != nil {
		return err
	}
	return tx.run(ctx, `INSERT INTO letters (alert_id, body) VALUES ($1, $2) ON CONFLICT (alert_id) DO UPDATE SET body = excluded.body`, alert, body)
}

// Outbox sums up a channel's pending alerts.
type Outbox struct {
	// Due counts those that could be tried now, and Ailing those whose latest try failed.
	Due, Ailing int
	// NextAt is when the first can be tried; zero with none.
	NextAt time.Time
}

// Outbox sums up a channel's pending alerts.
func (r Reader) Outbox(ctx context.Context, channel string, now time.Time) (Outbox, error) {
	return r.OutboxFrom(ctx, channel, radar.Low, now)
}

// OutboxFrom is Outbox for the alerts of at least a level.
func (r Reader) OutboxFrom(ctx context.Context, channel string, level radar.Level, now time.Time) (o Outbox, err error) {
	_, err = r.one(ctx, `SELECT COUNT(CASE WHEN next_at <= $2 AND lease_until <= $2 THEN 1 END), COUNT(CASE WHEN temporary THEN 1 END),
		MIN(CASE WHEN lease_until > next_at THEN lease_until ELSE next_at END) FROM alerts WHERE channel = $1 AND level >= $3 AND `+pending,
		list(channel, millis(now), int(level)), &o.Due, &o.Ailing, moment(&o.NextAt))
	return o, err
}

// LeaseAlert reserves the most urgent of a channel's due alerts of at least a level for one sender, until a moment.
// Within a level the longest due goes first, so one that keeps failing stands behind the others.
func (tx Tx) LeaseAlert(ctx context.Context, channel string, level radar.Level, now, until time.Time) (alert radar.Alert, found bool, err error) {
	found, err = tx.one(ctx, selectStoredAlert+` WHERE channel = $1 AND `+pending+` AND next_at <= $2 AND lease_until <= $2 AND level >= $3
		ORDER BY level DESC, next_at, temporary, id LIMIT 1`,
		list(channel, millis(now), int(level)), alertColumns(&alert)...)
	if err != nil || !found {
		return alert, false, err
	}
	return alert, true, tx.run(ctx, `UPDATE alerts SET lease_until = $2 WHERE id = $1`, alert.Row, millis(until))
}

// ReleaseAlert stores the outcome of a try, or returns ErrConflict if the lease has passed to another sender.
func (tx Tx) ReleaseAlert(ctx context.Context, a radar.Alert, lease time.Time) error {
	changed, err := tx.exec(ctx, `UPDATE alerts SET lease_until = 0, status = $3, attempts = $4, retries = $5, error = $6, temporary = $7,
		parts_sent = $8, next_at = $9, sent_at = $10 WHERE id = $1 AND lease_until = $2`,
		a.Row, millis(lease), a.Status, a.Attempts, a.Retries, phrase(a.Error), a.Temporary, a.PartsSent, millis(a.NextAt), millis(a.SentAt))
	switch {
	case err != nil:
		return err
	case changed == 0:
		return ErrConflict
	case a.Status == radar.AlertSent:
		return tx.run(ctx, `DELETE FROM letters WHERE alert_id = $1`, a.Row)
	default:
		return tx.wake(ctx, a.Channel) // another process may be the one to try again
	}
}

// ReviveAlerts makes due again whatever a channel failed to send for a temporary cause.
// A failed alert gets one retry beyond its last, not another round, since the service may choke on it for good.
func (tx Tx) ReviveAlerts(ctx context.Context, channel string, now time.Time) error {
	err := tx.run(ctx, `UPDATE alerts SET next_at = $2, status = 'pending',
		retries = CASE WHEN status = 'failed' THEN retries + 1 ELSE retries END
		WHERE channel = $1 AND status <> 'sent' AND temporary AND (status = 'failed' OR next_at > $2)`, channel, millis(now))
	if err != nil {
		return err
	}
	return tx.wake(ctx, channel)
}

// WithdrawNotices takes back the notices that wait on a channel, so that the failures they tell of are reported anew.
func (tx Tx) WithdrawNotices(ctx context.Context, channel string) error {
	const waiting = ` FROM alerts WHERE channel = $1 AND kind = 'notice' AND ` + pending
	withdrawn, err := tx.exec(ctx, `DELETE FROM letters WHERE alert_id IN (SELECT id`+waiting+`)`, channel)
	if err != nil || withdrawn == 0 {
		return err
	}
	if err := tx.run(ctx, `DELETE`+waiting, channel); err != nil {
		return err
	}
	return tx.run(ctx, `UPDATE channels SET reported = FALSE, revision = revision + 1 WHERE reported AND name <> $1`, channel)
}

// ResendAlert makes an unsent alert due now, with all its retries before it, and lifts its channel's pause.
func (tx Tx) ResendAlert(ctx context.Context, a radar.Alert, now time.Time) error {
	if err := tx.run(ctx, `UPDATE alerts SET status = 'pending', retries = 0, next_at = $2 WHERE id = $1 AND status <> 'sent'`, a.Row, millis(now)); err != nil {
		return err
	}
	return tx.run(ctx, `UPDATE channels SET blocked_until = 0, revision = revision + 1 WHERE name = $1`, a.Channel)
}

// Alert returns the alert with an id.
func (r Reader) Alert(ctx context.Context, id string) (alert radar.Alert, found bool, err error) {
	found, err = r.one(ctx, selectAlert+` WHERE uid = $1`, list(id), alertColumns(&alert)...)
	return alert, found, err
}

// FailedAlerts returns the alerts that were given up on, oldest first.
func (r Reader) FailedAlerts(ctx context.Context) ([]radar.Alert, error) {
	return all(ctx, r.statements, selectAlert+` WHERE `+failed+` ORDER BY id`, nil, alertColumns)
}

// TroubledAlerts returns the failed alerts and those that await a retry, oldest first.
func (r Reader) TroubledAlerts(ctx context.Context) ([]radar.Alert, error) {
	return all(ctx, r.statements, selectAlert+` WHERE status <> 'sent' AND status <> 'dismissed' AND attempts > 0 ORDER BY id`,
		nil, alertColumns)
}

// CountAlerts counts a channel's alerts of one kind made after a moment.
func (r Reader) CountAlerts(ctx context.Context, channel string, kind radar.AlertKind, after time.Time) (count int, err error) {
	_, err = r.one(ctx, `SELECT COUNT(*) FROM alerts WHERE channel = $1 AND created_at > $2 AND kind = $3`, list(channel, millis(after), kind), &count)
	return count, err
}

// LatestAlerts returns the newest alerts, newest first.
func (r Reader) LatestAlerts(ctx context.Context, limit int) ([]radar.Alert, error) {
	return all(ctx, r.statements, selectAlert+` ORDER BY id DESC LIMIT $1`, list(limit), alertColumns)
}

// Alerts streams alerts, oldest first. A target or item selects those that carry one of its events.
func (r Reader) Alerts(ctx context.Context, f Filter, visit func(radar.Alert) error) error {
	const carries = `EXISTS (SELECT 1` + fromEvents + joinDeliveries + ` WHERE d.alert_id = a.id AND d.alert_id IS NOT NULL AND `
	key, err := r.storedKey(ctx, f.Target, f.Item)
	if err != nil {
		return err
	}
	c := Filter{Since: f.Since, Until: f.Until}.on("a.created_at")
	c.add(f.Target != "", carries+"t.name = ?)", f.Target)
	c.add(key != "", carries+"e.item = ?)", key)
	return stream(ctx, r.statements, selectAlert+c.where()+` ORDER BY a.id`, c.args, alertColumns, visit)
}
