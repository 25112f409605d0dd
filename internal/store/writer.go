package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"sync"
	"time"

	"plfm-radar/internal/radar/panics"
)

// A commit takes the writes that are waiting, up to these bounds, so that the
// database's lock is not kept from other processes for long.
const (
	maxGroup     = 64
	maxGroupTime = 200 * time.Millisecond
)

// SQLite's wait for another process's lock cannot be interrupted, so it is made in short spells: 30 s in all.
const lockSpell, lockSpells = "PRAGMA busy_timeout = 250", 120

// closeGrace is how long Close lets a write wait for a locked or silent database.
const closeGrace = 2 * time.Second

// Tx is a transaction in progress.
type Tx struct{ Reader }

// Write runs change in a transaction, as the only writer, and returns once it
// is on the disk. If change fails, nothing of it is kept. Once begun it is not
// interrupted, since other writes may share its commit: it must use the context it is given.
func (s *Store) Write(ctx context.Context, change func(context.Context, Tx) error) error {
	return s.write(ctx, &write{change: change, durable: true})
}

// WriteRoutine is Write without the wait for the disk, for work that is simply done again if a power cut undoes it.
func (s *Store) WriteRoutine(ctx context.Context, change func(context.Context, Tx) error) error {
	return s.write(ctx, &write{change: change})
}

// Sync returns once every write before it is on the disk.
func (s *Store) Sync(ctx context.Context) error {
	// Both engines sync their whole log, but only for a commit that changes something.
	return s.Write(ctx, func(ctx context.Context, tx Tx) error {
		return tx.run(ctx, `UPDATE counters SET value = value + 1 WHERE name = 'synced'`)
	})
}

func (s *Store) write(ctx context.Context, w *write) error {
	w.done = make(chan error, 1)
	select {
	case s.writer.queue <- w:
		return <-w.done
	case <-s.writer.stopping:
		return sql.ErrConnDone
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Abandon makes writes fail that would wait for a locked or silent database, so that the process can exit.
func (s *Store) Abandon() { s.writer.abandon() }

type write struct {
	change  func(context.Context, Tx) error
	durable bool
	err     error
	done    chan error
}

// writer owns the one writing connection.
type writer struct {
	db       *sql.DB
	engine   dialect
	conn     *sql.Conn
	tx       Tx
	queue    chan *write
	stopping chan struct{}
	running  sync.WaitGroup
	abandon  context.CancelFunc
	// syncing is whether SQLite's connection waits for the disk.
	syncing bool
	// held is a durable write that could not join a routine commit, and so starts the next.
	held *write
}

func startWriter(db *sql.DB, engine dialect) *writer {
	ctx, abandon := context.WithCancel(context.Background())
	w := &writer{db: db, engine: engine, queue: make(chan *write), stopping: make(chan struct{}), abandon: abandon}
	w.running.Go(func() { w.serve(ctx) })
	return w
}

func (w *writer) stop() {
	close(w.stopping)
	defer w.abandon()
	defer time.AfterFunc(closeGrace, w.abandon).Stop()
	w.running.Wait()
}

func (w *writer) serve(ctx context.Context) {
	defer w.disconnect()
	for first := w.next(); first != nil; first = w.next() {
		group, err := w.commit(ctx, first)
		if err != nil {
			// Connecting to SQLite takes its lock too, so a connection that only lacked the lock is kept.
			if !errors.Is(err, errNotBegun) {
				w.disconnect()
			}
			err = fmt.Errorf("cannot write to the database: %w", Explain(err))
		}
		for _, member := range group {
			member.done <- errors.Join(member.err, err)
		}
	}
}

// next waits for the first write of a commit. It is nil once the writer is stopped.
func (w *writer) next() *write {
	if held := w.held; held != nil {
		w.held = nil
		return held
	}
	select {
	case <-w.stopping:
		return nil
	case first := <-w.queue:
		return first
	}
}

// commit runs first, and whatever queues up meanwhile, in one transaction.
func (w *writer) commit(ctx context.Context, first *write) (group []*write, err error) {
	group = []*write{first}
	if err := w.begin(ctx, first.durable); err != nil {
		return group, err
	}
	ctx = w.statementContext(ctx)
	for next, started := first, time.Now(); next != nil; {
		if err := w.apply(ctx, next); err != nil {
			return group, err
		}
		if next = nil; len(group) < maxGroup && time.Since(started) < maxGroupTime {
			select {
			case next = <-w.queue:
				if next.durable && !first.durable {
					w.held = next
					return group, w.tx.run(ctx, "COMMIT")
				}
				group = append(group, next)
			default:
			}
		}
	}
	return group, w.tx.run(ctx, "COMMIT")
}

// statementContext spares SQLite's driver the goroutine that it starts for each statement that can be cancelled.
func (w *writer) statementContext(ctx context.Context) context.Context {
	if w.engine.name == sqlite.name {
		return context.WithoutCancel(ctx)
	}
	return ctx
}

var errNotBegun = errors.New("no transaction was begun")

// begin waits to be the only writer.
func (w *writer) begin(ctx context.Context, durable bool) error {
	for spell := 1; ; spell++ {
		switch err := w.tryBegin(w.statementContext(ctx), durable); {
		case isBusy(err) && (spell >= lockSpells || ctx.Err() != nil || w.conn == nil):
			return errors.Join(errNotBegun, err)
		case isBusy(err):
		case isLost(err) && w.conn != nil && spell <= poolSize:
			w.disconnect() // it died while idle, as in a restart of the server, and the next may do
		default:
			return err
		}
	}
}

func (w *writer) tryBegin(ctx context.Context, durable bool) (err error) {
	if w.conn == nil {
		if w.conn, err = w.db.Conn(ctx); err != nil {
			return err
		}
		w.tx = Tx{Reader{&statements{prepare: w.conn.PrepareContext}}}
		w.syncing = true // as the address of every new connection says
		if w.engine.name == sqlite.name {
			if err := w.tx.run(ctx, lockSpell); err != nil {
				return err
			}
		}
	}
	if w.engine.name == sqlite.name && w.syncing != durable {
		if err := w.setSyncing(ctx, durable); err != nil {
			return err
		}
	}
	for _, statement := range w.engine.begin {
		if err := w.tx.run(ctx, statement); err != nil {
			return err
		}
	}
	if w.engine.name == postgres.name && durable {
		return w.tx.run(ctx, awaitDisk)
	}
	return nil
}

// awaitDisk overrules a PostgreSQL that is set not to wait, for one transaction. Every other setting waits at least for its disk.
const awaitDisk = `SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off'`

// setSyncing must come between transactions. It is not prepared, since SQLite may act on a pragma as it reads it.
func (w *writer) setSyncing(ctx context.Context, on bool) error {
	pragma := "PRAGMA synchronous = NORMAL"
	if on {
		pragma = "PRAGMA synchronous = FULL"
	}
	if _, err := w.conn.ExecContext(ctx, pragma); err != nil {
		return err
	}
	w.syncing = on
	return nil
}

func (w *writer) apply(ctx context.Context, next *write) error {
	if err := w.tx.run(ctx, "SAVEPOINT change"); err != nil {
		return err
	}
	// One write's panic must not take the others with it.
	if failure := panics.Catch(func() error { return next.change(ctx, w.tx) }); failure != nil {
		// A full disk or a lost connection takes the whole transaction with it, and is then everyone's cause.
		if err := w.tx.run(ctx, "ROLLBACK TO SAVEPOINT change"); err != nil {
			return faultOr(failure, err)
		}
		next.err = failure
		if !isLost(failure) { // the connection is there, so such an error is of something else
			next.err = Explain(failure)
		}
	}
	return w.tx.run(ctx, "RELEASE SAVEPOINT change")
}

// disconnect discards the connection, and with it any transaction left open.
func (w *writer) disconnect() {
	if w.conn == nil {
		return
	}
	w.tx.cache.Range(func(_, statement any) bool {
		_ = statement.(*sql.Stmt).Close() // the connection is going anyway
		return true
	})
	_ = w.conn.Raw(func(any) error { return driver.ErrBadConn }) // the only way to keep it out of the pool
	w.conn = nil
}
