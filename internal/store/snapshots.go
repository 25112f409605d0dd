package store

import (
	"context"
	"time"

	"plfm-radar/internal/radar"
)

// State returns a target's current snapshot, if it has had a good scan.
func (r Reader) State(ctx context.Context, target int64) (state radar.State, found bool, err error) {
	found, err = r.one(ctx, `SELECT body FROM states WHERE target_id = $1`, list(target), packed(&state))
	return state, found, err
}

// SaveState replaces a target's current snapshot.
func (tx Tx) SaveState(ctx context.Context, target int64, state radar.State) error {
	body, err := pack(state)
	if err != nil {
		return err
	}
	if err := tx.saveSummary(ctx, target, summarise(state)); err != nil {
		return err
	}
	return tx.run(ctx, `INSERT INTO states (target_id, body) VALUES ($1, $2) ON CONFLICT (target_id) DO UPDATE SET body = excluded.body`, target, body)
}

// AddSnapshot puts a state's snapshot in the history, with the reply that it was read from.
func (tx Tx) AddSnapshot(ctx context.Context, target int64, at time.Time, state radar.State, reply radar.Document) error {
	body, err := pack(state.Snapshot)
	if err != nil {
		return err
	}
	var id int64
	if _, err := tx.one(ctx, `INSERT INTO snapshots (target_id, at, extractor, body) VALUES ($1, $2, $3, $4) RETURNING id`,
		list(target, millis(at), state.Extractor, body), &id); err != nil {
		return err
	}
	return tx.addReply(ctx, target, id, at, reply)
}

// AddBrokenReply keeps the reply of a broken scan. Of those since outageStart
// the first and the latest stay, so that a long outage does not fill the disk.
func (tx Tx) AddBrokenReply(ctx context.Context, target int64, at, outageStart time.Time, reply radar.Document) error {
	err := tx.run(ctx, `DELETE FROM replies WHERE id IN (SELECT id FROM replies WHERE target_id = $1 AND snapshot_id IS NULL AND at > $2
		ORDER BY id LIMIT 1 OFFSET 1)`, target, millis(outageStart))
	if err != nil {
		return err
	}
	return tx.addReply(ctx, target, 0, at, reply)
}

func (tx Tx) addReply(ctx context.Context, target, snapshot int64, at time.Time, reply radar.Document) error {
	return tx.run(ctx, `INSERT INTO replies (target_id, snapshot_id, at, url, content_type, body) VALUES ($1, $2, $3, $4, $5, $6)`,
		target, idOrNull(snapshot), millis(at), text(reply.URL), text(reply.ContentType), compress(reply.Body))
}

// Reply is a stored raw reply.
type Reply struct {
	radar.Document
	At time.Time
}

// LatestReply returns the reply of a target's latest broken scan, or else of its latest snapshot.
func (r Reader) LatestReply(ctx context.Context, target int64, broken bool) (reply Reply, found bool, err error) {
	found, err = r.one(ctx, `SELECT at, url, content_type, body FROM replies WHERE target_id = $1 AND (snapshot_id IS NULL) = $2 ORDER BY id DESC LIMIT 1`,
		list(target, broken), moment(&reply.At), &reply.URL, &reply.ContentType, compressed(&reply.Body))
	return reply, found, err
}

// Snapshot is one in the history.
type Snapshot struct {
	radar.Snapshot
	ID     int64
	Target string
	At     time.Time
}

// Snapshots streams the stored snapshots, oldest first.
func (r Reader) Snapshots(ctx context.Context, f Filter, visit func(Snapshot) error) error {
	c := f.on("s.at")
	return stream(ctx, r.statements, `SELECT s.id, t.name, s.at, s.body FROM snapshots s JOIN targets t ON t.id = s.target_id`+c.where()+` ORDER BY s.id`, c.args,
		func(s *Snapshot) []any { return list(&s.ID, &s.Target, moment(&s.At), packed(&s.Snapshot)) }, visit)
}
