package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store/delta"
)

// versions is a table of what targets held over time. A target's latest version is whole, and the one that
// it replaces becomes a difference from it. So a scan never reads a difference, and as nothing
// rests on an earlier version, the oldest can always be deleted.
type versions string

const (
	snapshots versions = "snapshots"
	replies   versions = "replies"
)

// maxBurden bounds the differences that rest on one whole version, in number and in size: each counts
// at least 1, and all of them together are no larger than a whole one. Then a version stays whole.
const maxBurden = 128

// ErrDamaged is in the error for a stored snapshot or reply that cannot be read.
var ErrDamaged = errors.New("damaged")

func damaged(table versions, id int64, cause error) error {
	what := radar.Say("snapshot", "快照")
	if table == replies {
		what = radar.Say("reply", "原始响应")
	}
	advice := radar.Say("the stored %s %d is damaged; scans go on, and an earlier backup may still have it",
		"已保存的%s %d 已损坏；扫描不受影响，较早的备份中可能还有它", what, id)
	return fault{advice, errors.Join(ErrDamaged, cause)}
}

// version is a row of either table, as it is stored. It is whole if it has no base.
type version struct {
	id, base int64
	burden   int
	body     []byte
}

const selectVersion = `SELECT v.id, v.base_id, v.burden, v.body`

func versionColumns(v *version) []any { return list(&v.id, optional(&v.base), &v.burden, &v.body) }

// content returns what a version held. It is not found if retention has just deleted it.
func (r Reader) content(ctx context.Context, table versions, v version) (content []byte, found bool, err error) {
	chain := []version{v}
	if v.base != 0 {
		// In one statement, since a scan may meanwhile turn the whole one into a difference.
		chain, err = all(ctx, r.statements, `WITH RECURSIVE chain AS (`+selectVersion+` FROM `+string(table)+` v WHERE v.id = $1
			UNION ALL `+selectVersion+` FROM chain JOIN `+string(table)+` v ON v.id = chain.base_id AND v.id > chain.id)
			SELECT * FROM chain`, list(v.id), versionColumns)
		if err != nil || len(chain) == 0 {
			return nil, false, err
		}
	}
	content, err = rebuild(chain)
	if err != nil {
		return nil, false, damaged(table, v.id, err)
	}
	return content, true, nil
}

// rebuild returns the content of the earliest version in a chain.
func rebuild(chain []version) (content []byte, err error) {
	slices.SortFunc(chain, func(a, b version) int { return cmp.Compare(b.id, a.id) })
	if chain[0].base != 0 {
		return nil, delta.ErrDamaged
	}
	bodies := make([][]byte, len(chain))
	for i, v := range chain {
		bodies[i], err = decompress(v.body)
		if err != nil {
			return nil, err
		}
	}
	return delta.Apply(bodies[0], bodies[1:]...)
}

// encoded is some content, and the body that stores it whole.
type encoded struct{ content, body []byte }

func encode(content []byte) encoded { return encoded{content, compress(content)} }

// framed compresses content however short it is. Frames of zstd that follow each other read as one.
func framed(content []byte) encoded { return encoded{content, encoder.EncodeAll(content, nil)} }

// newVersion is one that is ready to be stored.
type newVersion struct {
	version
	// replaced is the previous one, with its difference from this one as its body. Its id is 0 if it stays whole.
	replaced version
}

// previous selects a target's latest version, unless that is from after a moment: retention goes by time, so
// after the clock was set back, a later one must not rest on an earlier one. Broken replies stand apart.
var previous = map[versions]string{
	snapshots: selectVersion + ` FROM snapshots v WHERE target_id = $1 AND at <= $2 ORDER BY at DESC, id DESC LIMIT 1`,
	replies: selectVersion + ` FROM replies v WHERE at <= $2
		AND id = (SELECT id FROM replies WHERE target_id = $1 AND snapshot_id IS NOT NULL ORDER BY id DESC LIMIT 1)`,
}

// nextVersion works out the difference of a target's previous version from its new one.
// Known, if it is that previous version, spares decompressing it.
func (r Reader) nextVersion(ctx context.Context, table versions, target int64, at time.Time,
	fresh, known encoded,
) (next newVersion, err error) {
	next.body = fresh.body
	if len(fresh.content) < compressFrom {
		return next, nil
	}
	var last version
	found, err := r.one(ctx, previous[table], list(target, millis(at)), versionColumns(&last)...)
	if err != nil || !found || last.base != 0 || last.burden >= maxBurden {
		return next, err
	}
	if !bytes.Equal(known.body, last.body) {
		known.content, err = decompress(last.body)
		if err != nil {
			return next, nil //nolint:nilerr // a damaged one stays as it is, and whoever reads it is told
		}
	}
	difference := compress(delta.Make(fresh.content, known.content))
	share := 1 + maxBurden*int64(len(difference))/int64(len(last.body)+1)
	if burden := int64(last.burden) + share; burden <= maxBurden {
		next.burden = int(burden)
		next.replaced = version{id: last.id, body: difference}
	}
	return next, nil
}

// newest selects the id of the version that was just added, of target $1 at the moment $2.
func (table versions) newest() string {
	return `(SELECT MAX(id) FROM ` + string(table) + ` WHERE target_id = $1 AND at = $2)`
}

// replace turns the previous version into its difference from the one that was just added.
func (tx Tx) replace(ctx context.Context, table versions, target int64, at time.Time, replaced version) error {
	if replaced.id == 0 {
		return nil
	}
	// Setting the id has SQLite delete the row and insert it again, and only that merges the pages that it leaves near empty.
	return tx.run(ctx, `UPDATE `+string(table)+` SET id = id, base_id = `+table.newest()+`, burden = 0, body = $4 WHERE id = $3`,
		target, millis(at), replaced.id, replaced.body)
}
