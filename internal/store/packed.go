package store

import (
	"bytes"
	"context"
	"slices"
	"time"

	"plfm-radar/internal/radar"
)

// Packed is what a scan keeps of its state and reply, encoded and compressed beforehand so that the writer only writes.
type Packed struct {
	target int64
	at     time.Time

	state     *radar.State
	stateBody []byte
	snapshot  *newVersion

	// document is the reply without its body. It is a broken one if there is no snapshot.
	document    radar.Document
	reply       *newVersion
	outageStart time.Time
}

// IsZero reports whether there is nothing to store.
func (p Packed) IsZero() bool { return p.state == nil && p.reply == nil }

// PackState packs a target's current state, and leaves its history as it is.
func PackState(target int64, state radar.State) (Packed, error) {
	body, err := pack(state)
	return Packed{target: target, state: &state, stateBody: body}, err
}

// PackSnapshot packs a target's current state, its snapshot for the history, and the reply that it was read from.
func (r Reader) PackSnapshot(ctx context.Context, target int64, at time.Time, state radar.State, reply radar.Document) (Packed, error) {
	content, err := marshal(state.Snapshot)
	if err != nil {
		return Packed{}, err
	}
	return r.packEncoded(ctx, target, at, state, reply, encode(content), encoded{})
}

func (r Reader) packEncoded(ctx context.Context, target int64, at time.Time,
	state radar.State, reply radar.Document, fresh, known encoded,
) (Packed, error) {
	snapshot, err := r.nextVersion(ctx, snapshots, target, at, fresh, known)
	if err != nil {
		return Packed{}, err
	}
	raw, err := r.nextVersion(ctx, replies, target, at, encode(reply.Body), encoded{})
	if err != nil {
		return Packed{}, err
	}
	reply.Body = nil
	body, err := packAround(snapshot.body, state)
	return Packed{target: target, at: at, state: &state, stateBody: body, snapshot: &snapshot, document: reply, reply: &raw}, err
}

var stateStart = framed([]byte(`{"snapshot":`))

// packAround is pack for a state whose snapshot, which is nearly all of it, is packed already.
func packAround(snapshot []byte, state radar.State) ([]byte, error) {
	rest, err := marshal(struct {
		radar.State
		Snapshot *struct{} `json:"snapshot,omitempty"`
	}{State: state})
	if err != nil {
		return nil, err
	}
	rest[0] = ','
	if !bytes.HasPrefix(snapshot, zstdMagic) {
		return compress(slices.Concat(stateStart.content, snapshot, rest)), nil
	}
	return slices.Concat(stateStart.body, snapshot, framed(rest).body), nil
}

// PackBrokenReply packs the reply of a broken scan. Of those since outageStart
// the first and the latest stay, so that a long outage does not fill the disk.
func PackBrokenReply(target int64, at, outageStart time.Time, reply radar.Document) Packed {
	raw := newVersion{version: version{body: compress(reply.Body)}}
	reply.Body = nil
	return Packed{target: target, at: at, document: reply, reply: &raw, outageStart: outageStart}
}

// SavePacked stores what was packed.
func (tx Tx) SavePacked(ctx context.Context, p Packed) error {
	if p.state != nil {
		if err := tx.saveState(ctx, p); err != nil {
			return err
		}
	}
	switch {
	case p.snapshot != nil:
		return tx.addSnapshot(ctx, p)
	case p.reply != nil:
		return tx.addBrokenReply(ctx, p)
	default:
		return nil
	}
}

func (tx Tx) saveState(ctx context.Context, p Packed) error {
	if err := tx.saveSummary(ctx, p.target, summarise(*p.state)); err != nil {
		return err
	}
	return tx.run(ctx, `INSERT INTO states (target_id, body) VALUES ($1, $2) ON CONFLICT (target_id) DO UPDATE SET body = excluded.body`,
		p.target, p.stateBody)
}

func (tx Tx) addSnapshot(ctx context.Context, p Packed) error {
	err := tx.run(ctx, `INSERT INTO snapshots (target_id, at, extractor, burden, body) VALUES ($1, $2, $3, $4, $5)`,
		p.target, millis(p.at), p.state.Extractor, p.snapshot.burden, p.snapshot.body)
	if err != nil {
		return err
	}
	if err := tx.replace(ctx, snapshots, p.target, p.at, p.snapshot.replaced); err != nil {
		return err
	}
	if err := tx.addReply(ctx, p, snapshots.newest()); err != nil {
		return err
	}
	return tx.replace(ctx, replies, p.target, p.at, p.reply.replaced)
}

func (tx Tx) addBrokenReply(ctx context.Context, p Packed) error {
	err := tx.run(ctx, `DELETE FROM replies WHERE id IN (SELECT id FROM replies WHERE target_id = $1 AND snapshot_id IS NULL AND at > $2
		ORDER BY id LIMIT 1 OFFSET 1)`, p.target, millis(p.outageStart))
	if err != nil {
		return err
	}
	return tx.addReply(ctx, p, "NULL")
}

// addReply takes the id of the reply's snapshot as SQL.
func (tx Tx) addReply(ctx context.Context, p Packed, snapshotID string) error {
	return tx.run(ctx, `INSERT INTO replies (target_id, at, snapshot_id, url, content_type, burden, body)
		VALUES ($1, $2, `+snapshotID+`, $3, $4, $5, $6)`,
		p.target, millis(p.at), text(p.document.URL), text(p.document.ContentType), p.reply.burden, p.reply.body)
}
