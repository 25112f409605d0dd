// Package store keeps everything in SQLite or PostgreSQL, through one set of queries.
package store

import (
	"context"
	"database/sql"
	"errors"
	"sync"

	"plfm-radar/internal/radar"
)

// ErrConflict means that another commit reached the target or alert first.
var ErrConflict = errors.New("another process recorded this first")

// Store is an open database. Its own methods read; Write changes it.
type Store struct {
	Reader
	readers, writers *sql.DB
	// idle records the scans that found nothing. On SQLite it is the writer itself.
	writer, idle *writer
	// statusReads is nil on SQLite, which has no round trips to spare.
	statusReads *gatherer[statusRead]
}

// Open opens the database: a file's path, or a postgres:// address. It sets up
// a new one, and upgrades a file of an older format. PostgreSQL needs Upgrade for that.
func Open(ctx context.Context, database string) (*Store, error) {
	scripts, err := migrations()
	if err != nil {
		return nil, err
	}
	if err := refuseEmptied(database); err != nil {
		return nil, err
	}
	return open(ctx, database, scripts)
}

func open(ctx context.Context, database string, migrations []string) (*Store, error) {
	engine := dialectOf(database)
	writers, readers, err := engine.open(database)
	if err != nil {
		return nil, fault{radar.Say("cannot open the database: %s", "无法打开数据库：%s", radar.Explain(err)), err}
	}
	if err := engine.migrate(ctx, writers, readers, database, migrations); err != nil {
		return nil, errors.Join(engine.cannotOpen(database, err), readers.Close(), writers.Close())
	}
	s := &Store{Reader: Reader{&statements{prepare: readers.PrepareContext, engine: &engine}}, readers: readers, writers: writers}
	s.writer = startWriter(writers, engine, engine.begin)
	s.idle = s.writer
	if engine.beginBeside != nil {
		s.idle = startWriter(writers, engine, engine.beginBeside)
		s.statusReads = &gatherer[statusRead]{send: s.readStatuses}
	}
	return s, nil
}

func (d dialect) cannotOpen(database string, err error) error {
	if d.name == sqlite.name { // PostgreSQL's own words say more at start than the advice, which is made for /healthz
		err = Explain(err)
	}
	return fault{radar.Say("cannot open the database %s: %s", "无法打开数据库 %s：%s", d.describe(database), radar.Explain(err)), err}
}

// Close finishes the writes in progress and closes the database.
func (s *Store) Close() error {
	var stopping sync.WaitGroup
	if s.idle != s.writer {
		stopping.Go(s.idle.stop)
	}
	s.writer.stop()
	stopping.Wait()
	// The last connection to close checkpoints the log, which a read-only one cannot.
	return errors.Join(s.readers.Close(), s.writers.Close())
}

// Reader holds the queries. Those of a Tx see its own writes.
type Reader struct{ *statements }

// statements prepares each query once.
type statements struct {
	prepare func(context.Context, string) (*sql.Stmt, error)
	cache   sync.Map
	// pipeline takes the statements of a writer on PostgreSQL; otherwise it is nil.
	pipeline *pipeline
	// indexing takes what a writer on SQLite changes in the search indexes; otherwise it is nil.
	indexing *indexing
	// progress, if set, is told of each statement that is begun.
	progress func()
	engine   *dialect

	// A person's reader has no statements of its own, but asks the whole for what is in sight.
	whole *statements
	user  int64
	sight *Sight
}

func (s *statements) statement(ctx context.Context, query string) (*sql.Stmt, error) {
	if cached, ok := s.cache.Load(query); ok {
		return cached.(*sql.Stmt), nil
	}
	prepared, err := s.prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	cached, raced := s.cache.LoadOrStore(query, prepared)
	if raced {
		err = prepared.Close()
	}
	return cached.(*sql.Stmt), err
}

// exec runs a statement and returns how many rows it changed.
func (s *statements) exec(ctx context.Context, query string, args ...any) (changed int64, err error) {
	if err := s.count(ctx, &changed, query, args...); err != nil {
		return 0, err
	}
	err = s.flush(ctx)
	return changed, err
}

// run runs a statement. Its error may come from a later call, and args must stay as they are until then.
func (s *statements) run(ctx context.Context, query string, args ...any) error {
	if s.pipeline == nil {
		return s.count(ctx, new(int64), query, args...)
	}
	s.progress()
	return s.pipeline.run(ctx, query, args)
}

// count is like run, and has set how many rows were changed by the time that flush returns.
func (s *statements) count(ctx context.Context, changed *int64, query string, args ...any) error {
	if s.progress != nil {
		s.progress()
	}
	if s.pipeline != nil {
		s.pipeline.count(query, args, changed)
		return nil
	}
	statement, err := s.statement(ctx, query)
	if err != nil {
		return err
	}
	result, err := statement.ExecContext(ctx, args...)
	if err != nil {
		return err
	}
	*changed, err = result.RowsAffected()
	return err
}

// flush waits for the statements so far.
func (s *statements) flush(ctx context.Context) error {
	if s.pipeline == nil {
		return nil
	}
	return s.pipeline.send(ctx)
}

// each scans every row into columns and calls visit, which must not query: it holds the connection.
func (s *statements) each(ctx context.Context, query string, args, columns []any, visit func() error) (err error) {
	if s.whole != nil {
		return s.eachInSight(ctx, query, args, columns, visit)
	}
	if s.progress != nil {
		s.progress()
	}
	if s.pipeline != nil {
		return s.pipeline.each(ctx, query, args, columns, visit)
	}
	statement, err := s.statement(ctx, query)
	if err != nil {
		return err
	}
	rows, err := statement.QueryContext(ctx, args...)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// one scans the only row into columns, and reports whether there was one.
func (s *statements) one(ctx context.Context, query string, args []any, columns ...any) (found bool, err error) {
	err = s.each(ctx, query, args, columns, func() error { found = true; return nil })
	return found, err
}

// all collects the rows; columns says where in a T each column goes.
func all[T any](ctx context.Context, s *statements, query string, args []any, columns func(*T) []any) (rows []T, err error) {
	err = stream(ctx, s, query, args, columns, func(row T) error { rows = append(rows, row); return nil })
	return rows, err
}

// stream is like all, but hands over one row at a time.
func stream[T any](ctx context.Context, s *statements, query string, args []any, columns func(*T) []any, visit func(T) error) error {
	var row, zero T
	return s.each(ctx, query, args, columns(&row), func() error {
		defer func() { row = zero }()
		return visit(row)
	})
}

func list(values ...any) []any { return values }

func itself[T any](value *T) []any { return list(value) }
