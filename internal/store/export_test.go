package store

import (
	"context"
	"errors"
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

// UpgradeLater is Upgrade in that later release.
func UpgradeLater(ctx context.Context, address, migration string, folders ...string) (string, error) {
	scripts, err := migrations()
	if err != nil {
		return "", err
	}
	return upgradePostgres(ctx, address, append(scripts, migration), folders)
}

// Syncs reports whether this transaction's commit waits for the disk.
func (tx Tx) Syncs(ctx context.Context, s *Store) (syncs bool, err error) {
	query := `SELECT synchronous = 2 FROM pragma_synchronous`
	if s.writer.engine.name == postgres.name {
		query = `SELECT current_setting('synchronous_commit') <> 'off'`
	}
	_, err = tx.one(ctx, query, nil, &syncs)
	return syncs, err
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
	s.engine.search.walk = min(s.engine.search.walk, rows)
}

// RepeatEvents fills an empty history in bulk with copies of some events, 30 seconds apart from start,
// on the targets whose rows are given in turn. A fifth as many items, scans and alerts come with them.
func (s *Store) RepeatEvents(ctx context.Context, tx Tx, pattern []Judged, rows []int64, copies int, start int64) error {
	if _, err := tx.exec(ctx, `CREATE TABLE pattern AS SELECT id AS n, target_id, item, level, body, type AS words, body AS fields, type AS item_words FROM events`); err != nil {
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
		`INSERT INTO items (target_id, key_hash, item, first_seen, story_id, fields, raw)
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

// SetUpEarlier makes a database as an earlier release did, with a plan, a target and an event.
func SetUpEarlier(ctx context.Context, database string, format int) error {
	scripts, err := migrations()
	if err != nil {
		return err
	}
	s, err := open(ctx, database, scripts[:format])
	if err != nil {
		return err
	}
	_, err = s.writers.ExecContext(ctx, `UPDATE counters SET value = 1 WHERE name = 'plan';
		INSERT INTO targets (name) VALUES ('a');
		INSERT INTO events (target_id, at, type, item, field, level, body) VALUES (1, 1, 'added', 'k', '', 2, '{}');
		INSERT INTO items (target_id, key_hash, item, first_seen, fields, raw) VALUES (1, 1, 'k', 1, '{}', '');
		INSERT INTO verdicts (event_id, group_name, level, tags, reason) VALUES (1, 'ours', 2, '[]', '')`)
	return errors.Join(err, s.Close())
}

// Format reads a database's format, and leaves it as it is.
func Format(ctx context.Context, database string) (int, error) {
	engine := dialectOf(database)
	writers, readers, err := engine.open(database)
	if err != nil {
		return 0, err
	}
	format, err := engine.storedFormat(ctx, readers)
	return format, errors.Join(err, readers.Close(), writers.Close())
}
