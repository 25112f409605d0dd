package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/radar"
)

// Copied says how many rows of a table both databases hold after a copy.
type Copied struct {
	Table string
	Rows  int64
}

// ErrNotEmpty is CopyTo's answer for a database that already has a history.
var ErrNotEmpty = radar.Say("the other database is already in use; copying needs an empty one", "另一个数据库里已有数据，只能复制到空数据库").Err()

const formatWithUsers = 3

var tableDefinition = regexp.MustCompile(`CREATE TABLE (\w+) \(\s*(id +\{\{id\}\})?`)

// CopyTo copies everything, as of one moment, into an empty database of either
// engine, and checks every table's count. It happens whole or not at all.
func (s *Store) CopyTo(ctx context.Context, to *Store) ([]Copied, error) {
	scripts, err := migrations()
	if err != nil {
		return nil, err
	}
	return s.writer.engine.copy(ctx, s.readers, scripts, to)
}

// copy is CopyTo for two databases that scripts have made.
func (d dialect) copy(ctx context.Context, from *sql.DB, scripts []string, to *Store) (copied []Copied, err error) {
	options := &sql.TxOptions{ReadOnly: true}
	if d.name == postgres.name {
		options.Isolation = sql.LevelRepeatableRead
	}
	source, err := from.BeginTx(ctx, options)
	if err != nil {
		return nil, err
	}
	defer func() { _ = source.Rollback() }() // it only read
	destination, err := to.writers.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = destination.Rollback() }() // nothing, once committed
	c := copier{source, Tx{Reader{&statements{prepare: destination.PrepareContext}}}, d, to.writer.engine}
	inUse := `SELECT 1 FROM targets UNION ALL SELECT 1 FROM definitions WHERE origin <> 'file' UNION ALL SELECT 1 FROM tokens`
	if len(scripts) >= formatWithUsers { // the backup before an upgrade has an older one
		inUse += ` UNION ALL SELECT 1 FROM users`
	}
	if found, err := c.to.one(ctx, inUse+` LIMIT 1`, nil, new(int)); err != nil || found {
		return nil, cmp.Or(err, ErrNotEmpty)
	}
	// The migrations name the tables, in an order in which each comes after those that it refers to.
	for _, script := range scripts {
		for _, match := range tableDefinition.FindAllStringSubmatch(script, -1) {
			if strings.Contains(script, "ALTER TABLE "+match[1]+" RENAME TO") { // it took the place of an earlier one
				continue
			}
			rows, err := c.table(ctx, match[1], match[2] != "")
			if err != nil {
				return nil, fmt.Errorf("table %s: %w", match[1], err)
			}
			copied = append(copied, Copied{match[1], rows})
		}
	}
	if err := c.to.reindex(ctx); err != nil {
		return nil, err
	}
	// No server runs on the copy.
	if err := c.to.serverSeen(ctx, time.Time{}); err != nil {
		return nil, err
	}
	if c.toEngine.name == postgres.name {
		if err := c.to.run(ctx, awaitDisk); err != nil {
			return nil, err
		}
	}
	return copied, destination.Commit()
}

type copier struct {
	from                 *sql.Tx
	to                   Tx
	fromEngine, toEngine dialect
}

func (c copier) table(ctx context.Context, name string, numbered bool) (count int64, err error) {
	if err := c.to.run(ctx, `DELETE FROM `+name); err != nil { // a new database has its counters
		return 0, err
	}
	if count, err = c.rows(ctx, name); err != nil {
		return 0, err
	}
	var here, there int64
	if err := c.from.QueryRowContext(ctx, `SELECT COUNT(*) FROM `+name).Scan(&here); err != nil {
		return 0, err
	}
	if _, err := c.to.one(ctx, `SELECT COUNT(*) FROM `+name, nil, &there); err != nil {
		return 0, err
	}
	if here != count || there != count {
		return 0, fmt.Errorf("%d rows became %d", here, there)
	}
	if numbered {
		err = c.continueIDs(ctx, name)
	}
	return count, err
}

// continueIDs carries over the last id given out. That row may be gone, but cursors and archives remember its id.
func (c copier) continueIDs(ctx context.Context, table string) error {
	query := `SELECT COALESCE(MAX(seq), 0) FROM sqlite_sequence WHERE name = $1`
	if c.fromEngine.name == postgres.name {
		query = `SELECT COALESCE(pg_sequence_last_value(CAST(pg_get_serial_sequence($1, 'id') AS regclass)), 0)`
	}
	var last int64
	if err := c.from.QueryRowContext(ctx, query, table).Scan(&last); err != nil || last == 0 {
		return err
	}
	if c.toEngine.name == postgres.name {
		_, err := c.to.one(ctx, `SELECT setval(pg_get_serial_sequence($1, 'id'), $2)`, list(table, last), new(int64))
		return err
	}
	if err := c.to.run(ctx, `DELETE FROM sqlite_sequence WHERE name = $1`, table); err != nil {
		return err
	}
	return c.to.run(ctx, `INSERT INTO sqlite_sequence (name, seq) VALUES ($1, $2)`, table, last)
}

func (c copier) rows(ctx context.Context, table string) (count int64, err error) {
	const rowsAtOnce, bytesAtOnce = 50, 4 << 20
	rows, err := c.from.QueryContext(ctx, `SELECT * FROM `+table)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	columns, err := rows.ColumnTypes()
	if err != nil {
		return 0, err
	}
	var names []string
	for _, column := range columns {
		names = append(names, column.Name())
	}
	var values []any
	size := 0
	flush := func() error {
		if len(values) == 0 {
			return nil
		}
		err := c.to.run(ctx, insertion(table, names, len(values)/len(names)), values...)
		values, size = values[:0], 0
		return err
	}
	for ; rows.Next(); count++ {
		row, into := make([]any, len(names)), make([]any, len(names))
		for i := range row {
			into[i] = &row[i]
		}
		if err := rows.Scan(into...); err != nil {
			return 0, err
		}
		for i, value := range row {
			switch value := value.(type) {
			case int64:
				if columns[i].DatabaseTypeName() == "BOOLEAN" { // SQLite keeps these as numbers
					row[i] = value != 0
				}
			case []byte:
				row[i], size = append([]byte{}, value...), size+len(value) // an empty one must not become NULL
			}
		}
		if values = append(values, row...); len(values) == rowsAtOnce*len(names) || size > bytesAtOnce {
			if err := flush(); err != nil {
				return 0, err
			}
		}
	}
	return count, errors.Join(rows.Err(), flush())
}

func insertion(table string, columns []string, rows int) string {
	tuples := make([]string, rows)
	for row := range tuples {
		places := make([]string, len(columns))
		for i := range places {
			places[i] = "$" + strconv.Itoa(row*len(columns)+i+1)
		}
		tuples[row] = "(" + strings.Join(places, ", ") + ")"
	}
	return `INSERT INTO ` + table + ` (` + strings.Join(columns, ", ") + `) VALUES ` + strings.Join(tuples, ", ")
}
