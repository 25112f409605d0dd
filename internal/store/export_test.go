package store

import (
	"context"
	"fmt"
	"strings"

	"plfm-radar/internal/radar"
)

// OpenLater opens a database as a later release would, which has one more migration.
func OpenLater(ctx context.Context, database, migration string) (*Store, error) {
	scripts, err := migrations()
	if err != nil {
		return nil, err
	}
	return open(ctx, database, append(scripts, migration))
}

// RefillOutlines makes every other event one that format 1 stored, and migrates it.
func (tx Tx) RefillOutlines(ctx context.Context) error {
	if err := tx.run(ctx, `UPDATE verdicts SET outline = NULL WHERE event_id % 2 = 0`); err != nil {
		return err
	}
	return fillOutlines(ctx, tx)
}

// WalkAtMost lets a few rows stand for many, on an engine that walks the nearest before it asks its index.
func (s *Store) WalkAtMost(rows int64) {
	s.writer.engine.search.walk = min(s.writer.engine.search.walk, rows)
}

// RepeatEvents fills an empty history in bulk with copies of some events, 30 seconds apart from start,
// on the targets whose rows are given in turn. A fifth as many items, scans and alerts come with them.
func (s *Store) RepeatEvents(ctx context.Context, tx Tx, pattern []Judged, rows []int64, copies int, start int64) error {
	if err := tx.run(ctx, `CREATE TABLE pattern AS SELECT id AS n, target_id, item, level, body, type AS words, body AS fields, type AS item_words FROM events`); err != nil {
		return err
	}
	for i, j := range pattern {
		target := rows[i%len(rows)]
		body, err := pack(radar.StoredEvent(j.Event))
		if err != nil {
			return err
		}
		if err := tx.run(ctx, `INSERT INTO pattern VALUES ($1, $2, $3, $4, $5, $6, $7, $8)`, i+1, target, j.Item, int(j.Level), body,
			strings.Join(eventWords(target, &j.Event, []radar.Verdict{{Group: j.Group, Level: j.Level}}), " "),
			[]byte(j.New.String()), strings.Join(itemWords(j.New.Object()), " ")); err != nil {
			return err
		}
	}
	vector := ""
	if s.writer.engine.name == postgres.name {
		vector = "::TSVECTOR"
	}
	at := fmt.Sprintf(`%d + (n + CAST($1 AS BIGINT)) * 30000`, start)
	queries := []string{
		`INSERT INTO events (target_id, at, type, item, field, level, body) SELECT target_id, ` + at + `, 'added', item, '', level, body`,
		`INSERT INTO event_words (rowid, words) SELECT n + $1, words` + vector,
		`INSERT INTO items (target_id, key_hash, item, first_seen, repost_of, fields, raw)
			SELECT target_id, n + $1, item, ` + at + `, CASE WHEN n % 10 = 0 THEN n + $1 - 1 END, fields, fields`,
		`INSERT INTO item_words (rowid, words) SELECT n + $1, item_words` + vector,
		`INSERT INTO scans (target_id, at, duration_ms, outcome, http_status, bytes, items, events, error) SELECT target_id, ` + at + `, 1, 'ok', 200, 1, 1, 1, ''`,
		`INSERT INTO alerts (uid, channel, kind, level, title, events, status, created_at, next_at)
			SELECT CAST(n + $1 AS TEXT), 'team', 'changes', level, item, 1, 'sent', ` + at + `, 0`,
	}
	for i := range copies {
		if i == copies/5 {
			queries = queries[:2]
		}
		for _, query := range queries {
			if err := tx.run(ctx, query+` FROM pattern ORDER BY n`, i*len(pattern)); err != nil {
				return err
			}
		}
	}
	err := tx.run(ctx, `INSERT INTO event_hours SELECT at / 3600000, MIN(id), MAX(id) FROM events GROUP BY at / 3600000`)
	if err != nil || vector == "" {
		return err
	}
	return tx.run(ctx, `ANALYZE`) // as the server would soon do by itself
}

// CodeAcceptedDefects runs that step of migration 0003 again.
var CodeAcceptedDefects = codeAcceptedDefects
