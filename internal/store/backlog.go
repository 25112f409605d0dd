package store

import (
	"context"
	"encoding/json"
	"time"

	"plfm-radar/internal/radar"
)

// RowKind says what a Row records. The numbers are stored.
type RowKind int

// The kinds of Row.
const (
	RowArrived RowKind = iota + 1
	RowEdited
	RowRenewed
	RowLeft
	// RowLeftUntold is the departure of an item whose arrival was never announced.
	RowLeftUntold
	RowPoint
	RowRestart
)

// Row is one thing that a scan has to write to its items or series.
type Row struct {
	Kind   RowKind      `json:"kind"`
	Item   string       `json:"item,omitempty"`
	Fields radar.Fields `json:"fields,omitempty"`
	Raw    []byte       `json:"raw,omitempty"`
	Field  string       `json:"field,omitempty"`
	Value  radar.Value  `json:"value,omitzero"`
	// Unmatched is true of an arrival that takes no part in the search for reposts.
	Unmatched bool `json:"unmatched,omitempty"`
	// Unindexed is true of an item whose words come with a later row.
	Unindexed bool `json:"-"`
}

// Pack readies the item of a row.
func (row Row) Pack() (PackedItem, error) {
	item, err := PackItem(row.Item, row.Fields, row.Raw)
	if row.Unindexed {
		item.words = ""
	}
	return item, err
}

// Part is as many of a large scan's rows as one short transaction can write. The scan
// commits its parts to the backlog, so that they are written even if the process dies.
type Part struct {
	ID int64
	// Target is the target's id, and Row its internal one.
	Target string
	Row    int64
	At     time.Time
	Rows   []Row
	// Damaged is true if the rows cannot be read.
	Damaged bool
}

// PackedPart is a part's rows as the backlog stores them.
type PackedPart []byte

// PackPart encodes a part's rows.
func PackPart(rows []Row) (PackedPart, error) {
	data, err := json.Marshal(rows)
	return compress(data), err
}

// AddPart puts a part in the backlog.
func (tx Tx) AddPart(ctx context.Context, target int64, at time.Time, part PackedPart) error {
	return tx.run(ctx, `INSERT INTO backlog (target_id, at, body) VALUES ($1, $2, $3)`, target, millis(at), []byte(part))
}

// NextPart returns the oldest part in a target's backlog.
func (r Reader) NextPart(ctx context.Context, target string) (part Part, found bool, err error) {
	var body []byte
	found, err = r.one(ctx, `SELECT b.id, t.name, t.id, b.at, b.body FROM backlog b JOIN targets t ON t.id = b.target_id
		WHERE b.id = (SELECT MIN(id) FROM backlog WHERE target_id = (SELECT id FROM targets WHERE name = $1))`,
		list(target), &part.ID, &part.Target, &part.Row, moment(&part.At), &body)
	if packed(&part.Rows)(body) != nil {
		part.Rows, part.Damaged = nil, true
	}
	return part, found, err
}

// TakePart removes a part from the backlog, or returns ErrConflict if it has been written already.
func (tx Tx) TakePart(ctx context.Context, id int64) error {
	taken, err := tx.exec(ctx, `DELETE FROM backlog WHERE id = $1`, id)
	if err == nil && taken == 0 {
		return ErrConflict
	}
	return err
}

// Backlogged returns the ids of the targets that have a backlog.
func (r Reader) Backlogged(ctx context.Context) ([]string, error) {
	return all(ctx, r.statements, `SELECT name FROM targets WHERE id IN (SELECT target_id FROM backlog)`, nil, itself[string])
}
