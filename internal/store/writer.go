package store

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"plfm-radar/internal/radar/panics"
)

// A commit takes the writes that are waiting, up to these bounds, so that the
// database's lock is not kept from other processes for long.
const (
	maxGroup     = 64
	maxGroupTime = 200 * time.Millisecond
)

// gatherTime is how long an idle scan waits for others to share its commit, which costs more than all else that it stores.
const gatherTime = 3 * time.Millisecond

// SQLite's wait for another process's lock cannot be interrupted, so it is made in short spells: 30 s in all.
const lockSpell, lockSpells = "PRAGMA busy_timeout = 250", 120

// undoInMemory keeps the pages that a savepoint would restore out of a temporary file, which would double the writing.
const undoInMemory = "PRAGMA temp_store = MEMORY"

// closeGrace is how long Close lets a write wait for a locked or silent database.
const closeGrace = 2 * time.Second

// Tx is a transaction in progress.
type Tx struct{ Reader }

// Write runs change in a transaction, as the only writer, and returns once it is on the disk. If change fails,
// nothing of it is kept. Until it begins, the end of ctx withdraws it. After that it is not
// interrupted, since other writes may share its commit: it must use the context it is given.
func (s *Store) Write(ctx context.Context, change func(context.Context, Tx) error) error {
	return s.writer.submit(ctx, &write{change: change, durable: true})
}

// WriteRoutine is Write without the wait for the disk, for work that is simply done again if a power cut undoes it.
func (s *Store) WriteRoutine(ctx context.Context, change func(context.Context, Tx) error) error {
	return s.writer.submit(ctx, &write{change: change})
}

// Sync returns once every write before it is on the disk.
func (s *Store) Sync(ctx context.Context) error {
	// Both engines sync their whole log, but only for a commit that changes something.
	return s.Write(ctx, func(ctx context.Context, tx Tx) error {
		return tx.run(ctx, `UPDATE counters SET value = value + 1 WHERE name = 'synced'`)
	})
}

// Abandon makes writes fail that would wait for a locked or silent database, so that the process can exit.
func (s *Store) Abandon() {
	s.writer.abandon()
	s.idle.abandon()
}

// Writing reports whether this process is the one that has the database locked, and when it last began a statement there.
func (s *Store) Writing() (progressed time.Time, writing bool) {
	since := s.writer.progressed.Load()
	return s.writer.started.Add(time.Duration(since)), since != 0
}

// write is a change, or else an idle scan.
type write struct {
	change  func(context.Context, Tx) error
	scan    *idleScan
	durable bool
	// hurried is true if its caller has a deadline.
	hurried bool
	// claimed is set by the writer as it begins the write, or by the caller who withdraws it, whoever is first.
	claimed atomic.Bool
	err     error
	done    chan error
}

func (w *write) claim() bool { return w.claimed.CompareAndSwap(false, true) }

// writer owns one writing connection.
type writer struct {
	db     *sql.DB
	engine dialect
	// opening are the statements that begin its transactions.
	opening []string
	conn    *sql.Conn
	tx      Tx
	// Someone waits for each durable write, so those do not queue behind a backlog of scans.
	durable, routine chan *write
	stopping         chan struct{}
	running          sync.WaitGroup
	abandon          context.CancelFunc
	// syncing is whether SQLite's connection waits for the disk.
	syncing bool
	// progressed is how long after started the open transaction began its latest statement; 0 with none open.
	started    time.Time
	progressed atomic.Int64
}

func startWriter(db *sql.DB, engine dialect, opening []string) *writer {
	ctx, abandon := context.WithCancel(context.Background())
	w := &writer{
		db: db, engine: engine, opening: opening, started: time.Now(),
		durable: make(chan *write), routine: make(chan *write), stopping: make(chan struct{}), abandon: abandon,
	}
	w.running.Go(func() { w.serve(ctx) })
	return w
}

func (w *writer) submit(ctx context.Context, next *write) error {
	next.done = make(chan error, 1)
	_, next.hurried = ctx.Deadline()
	queue := w.routine
	if next.durable {
		queue = w.durable
	}
	select {
	case queue <- next:
	case <-w.stopping:
		return sql.ErrConnDone
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case err := <-next.done:
		return err
	case <-ctx.Done():
		if next.claim() {
			return ctx.Err()
		}
		return <-next.done
	}
}

func (w *writer) noteProgress() { w.progressed.Store(max(int64(time.Since(w.started)), 1)) }

// noteStatement leaves out the statements that wait for the lock.
func (w *writer) noteStatement() {
	if w.progressed.Load() != 0 {
		w.noteProgress()
	}
}

func (w *writer) stop() {
	close(w.stopping)
	defer w.abandon()
	defer time.AfterFunc(closeGrace, w.abandon).Stop()
	w.running.Wait()
}

func (w *writer) serve(ctx context.Context) {
	defer w.disconnect()
	// Scans that come one after another have nobody to wait for, and a full group needs nobody.
	worthWaiting := false
	afterRoutine := false
	for first := w.next(afterRoutine); first != nil; first = w.next(afterRoutine) {
		afterRoutine = !first.durable
		if worthWaiting && first.scan != nil {
			time.Sleep(gatherTime)
		}
		group, err := w.commit(ctx, first)
		worthWaiting = len(group) > 1 && len(group) < maxGroup
		w.progressed.Store(0)
		if err != nil {
			// Connecting to SQLite takes its lock too, so a connection that only lacked the lock is kept.
			if !errors.Is(err, errNotBegun) {
				w.disconnect()
			}
			err = fmt.Errorf("cannot write to the database: %w", Explain(err))
		}
		for _, member := range group {
			// A write's own error may rest on another write of the commit, such as the first delivery of a repeat.
			member.done <- cmp.Or(err, member.err)
		}
	}
}

// next waits for the first write of a commit. It is nil once the writer is stopped.
// A durable one goes first after a routine commit. Otherwise both kinds have the same chance, so neither is kept out.
func (w *writer) next(afterRoutine bool) *write {
	if afterRoutine {
		select {
		case first := <-w.durable:
			return first
		default:
		}
	}
	select {
	case <-w.stopping:
		return nil
	case first := <-w.durable:
		return first
	case first := <-w.routine:
		return first
	}
}

// commit runs first, and whatever queues up meanwhile, in one transaction.
func (w *writer) commit(ctx context.Context, first *write) (group []*write, err error) {
	group = []*write{first}
	if err := w.begin(ctx, first.durable); err != nil {
		return group, err
	}
	w.noteProgress()
	ctx = w.statementContext(ctx)
	var scans []*idleScan
	for next, started := first, time.Now(); next != nil; {
		switch {
		case !next.claim():
		case next.scan != nil:
			scans = append(scans, next.scan)
		default:
			// SQLite copies each page that changes under a savepoint, and the first write has no others to spare.
			bare := next == first && w.engine.name == sqlite.name
			err := w.apply(ctx, next, bare)
			if rolledBack := bare && next.err != nil; err != nil || rolledBack {
				return group, err
			}
		}
		next = nil
		if len(group) < maxGroup && time.Since(started) < maxGroupTime && !w.tx.indexing.isFull() {
			next = w.joining(first.durable)
		}
		if next != nil {
			group = append(group, next)
		}
	}
	if err := w.tx.saveIdleScans(ctx, scans); err != nil {
		return group, err
	}
	if err := w.tx.finishIndexing(ctx); err != nil {
		return group, err
	}
	_, err = w.tx.exec(ctx, "COMMIT")
	return group, err
}

// joining returns a waiting write that can share the open commit, if there is one.
func (w *writer) joining(durable bool) *write {
	var durables chan *write // nil, and so never ready, for a commit that does not wait for the disk
	if durable {
		durables = w.durable
	}
	select {
	case next := <-durables:
		return next
	case next := <-w.routine:
		return next
	default:
		return nil
	}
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
		w.tx = Tx{Reader{&statements{prepare: w.conn.PrepareContext, progress: w.noteStatement, engine: &w.engine}}}
		if w.engine.name == postgres.name {
			w.tx.pipeline = &pipeline{conn: w.conn}
		}
		w.syncing = true // as the address of every new connection says
		if w.engine.name == sqlite.name {
			w.tx.indexing = &indexing{}
			if _, err := w.conn.ExecContext(ctx, lockSpell+"; "+undoInMemory); err != nil {
				return err
			}
		}
	}
	if w.engine.name == sqlite.name && w.syncing != durable {
		if err := w.setSyncing(ctx, durable); err != nil {
			return err
		}
	}
	for _, statement := range w.opening {
		if err := w.tx.run(ctx, statement); err != nil {
			return err
		}
	}
	if w.engine.name == postgres.name && durable {
		if err := w.tx.run(ctx, awaitDisk); err != nil {
			return err
		}
	}
	return w.tx.flush(ctx)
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

// hurry bounds each wait for a row or a table that someone else has locked, since a write that has
// begun cannot be withdrawn. It holds for the rest of the commit, which that write has to wait for too.
const hurry = `SET LOCAL lock_timeout = '2s'`

// apply runs a write, and undoes it if it fails. A bare one has no savepoint, so that ends the transaction.
func (w *writer) apply(ctx context.Context, next *write, bare bool) error {
	if next.hurried && w.engine.name == postgres.name {
		if err := w.tx.run(ctx, hurry); err != nil {
			return err
		}
	}
	undo := "ROLLBACK"
	if !bare {
		undo = "ROLLBACK TO SAVEPOINT change"
		if _, err := w.tx.exec(ctx, "SAVEPOINT change"); err != nil {
			return err
		}
	}
	undoIndexing := w.tx.indexing.savepoint()
	// One write's panic must not take the others with it.
	failure := panics.Catch(func() error { return next.change(ctx, w.tx) })
	if failure == nil {
		failure = w.tx.flush(ctx)
	}
	if failure != nil {
		undoIndexing()
		if w.tx.pipeline != nil {
			w.tx.pipeline.drop()
		}
		// A full disk or a lost connection takes the whole transaction with it, and is then everyone's cause.
		if _, err := w.tx.exec(ctx, undo); err != nil {
			return faultOr(failure, err)
		}
		next.err = failure
		if !isLost(failure) { // the connection is there, so such an error is of something else
			next.err = Explain(failure)
		}
	}
	if bare {
		return nil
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
