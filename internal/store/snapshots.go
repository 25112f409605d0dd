package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"plfm-radar/internal/radar"
)

// State returns a target's current snapshot, if it has had a good scan.
// One that is damaged is not found, since the history can stand in for it and scans must go on.
func (r Reader) State(ctx context.Context, target int64) (state radar.State, found bool, err error) {
	read := func(body []byte) error {
		found = keptList(target).Load().readState(body, &state) == nil
		return nil
	}
	_, err = r.one(ctx, `SELECT body FROM states WHERE target_id = $1`, list(target), column[[]byte](read))
	if err != nil || !found {
		return radar.State{}, false, err
	}
	return state, true, nil
}

// SaveState replaces a target's current snapshot. A scan packs its own beforehand.
func (tx Tx) SaveState(ctx context.Context, target int64, state radar.State) error {
	p, err := PackState(target, state)
	if err != nil {
		return err
	}
	return tx.SavePacked(ctx, p)
}

// Reply is a stored raw reply.
type Reply struct {
	radar.Document
	At time.Time
}

// LatestReply returns the reply of a target's latest broken scan, or else of its latest snapshot.
// One that is damaged is not found, since scans can do without it and must go on.
func (r Reader) LatestReply(ctx context.Context, target int64, broken bool) (reply Reply, found bool, err error) {
	var v version
	found, err = r.one(ctx, selectVersion+`, at, url, content_type FROM replies v
		WHERE target_id = $1 AND (snapshot_id IS NULL) = $2 ORDER BY id DESC LIMIT 1`,
		list(target, broken), append(versionColumns(&v), moment(&reply.At), &reply.URL, &reply.ContentType)...)
	if err != nil || !found {
		return Reply{}, false, err
	}
	reply.Body, found, err = r.content(ctx, replies, v)
	if errors.Is(err, ErrDamaged) {
		return Reply{}, false, nil
	}
	return reply, found, err
}

// Snapshot is one in the history.
type Snapshot struct {
	radar.Snapshot
	ID     int64
	Target string
	At     time.Time

	targetRow int64
}

// snapshot returns the one that the end of a query picks.
func (r Reader) snapshot(ctx context.Context, where string, args ...any) (s Snapshot, found bool, err error) {
	var v version
	found, err = r.one(ctx, selectVersion+`, t.id, t.name, v.at FROM snapshots v JOIN targets t ON t.id = v.target_id WHERE `+where,
		args, append(versionColumns(&v), &s.targetRow, &s.Target, moment(&s.At))...)
	if err != nil || !found {
		return Snapshot{}, false, err
	}
	content, found, err := r.content(ctx, snapshots, v)
	if err != nil || !found {
		return Snapshot{}, false, err
	}
	if err := json.Unmarshal(r.sight.conceal(content), &s.Snapshot); err != nil {
		return Snapshot{}, false, damaged(snapshots, v.id, err)
	}
	s.ID = v.id
	return s, true, nil
}

// SnapshotBy returns the latest snapshot that a target had stored by a moment; its ID is 0
// if there is none. Its quiet numbers may have moved since.
func (r Reader) SnapshotBy(ctx context.Context, target string, at time.Time) (Snapshot, error) {
	s, _, err := r.snapshot(ctx, `v.target_id = (SELECT id FROM targets WHERE name = $1) AND v.at <= $2
		ORDER BY v.at DESC, v.id DESC LIMIT 1`, text(target), millis(at))
	return s, err
}

// Snapshots streams the stored snapshots, oldest first. It passes over damaged ones, and at the end returns the first one's error.
func (r Reader) Snapshots(ctx context.Context, f Filter, visit func(Snapshot) error) error {
	c := f.on("s.at")
	ids, err := all(ctx, r.statements, `SELECT s.id FROM snapshots s JOIN targets t ON t.id = s.target_id`+c.where()+` ORDER BY s.id`,
		c.args, itself[int64])
	if err != nil {
		return err
	}
	var damage error
	for _, id := range ids {
		s, found, err := r.snapshot(ctx, `v.id = $1`, id)
		if found {
			err = visit(s)
		}
		if errors.Is(err, ErrDamaged) {
			damage = cmp.Or(damage, err)
		} else if err != nil {
			return err
		}
	}
	return damage
}
