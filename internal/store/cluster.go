package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Queue is what the processes on one PostgreSQL use to share work: River's
// tables and the turns at hosts. None of it waits for the writers' lock.
type Queue struct{ Pool *pgxpool.Pool }

// OpenQueue returns a queue that connects at first use.
func OpenQueue(ctx context.Context, address string) (Queue, error) {
	config, err := postgresConfig(address)
	if err != nil {
		return Queue{}, err
	}
	// What a crash of the server loses here is made again from the due times.
	config.ConnConfig.RuntimeParams["synchronous_commit"] = "off"
	pool, err := pgxpool.NewWithConfig(ctx, config)
	return Queue{pool}, err
}

// Migrating runs migrate while no other process does.
func (q Queue) Migrating(ctx context.Context, migrate func() error) error {
	return pgx.BeginFunc(ctx, q.Pool, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock(8788)`); err != nil {
			return err
		}
		return migrate()
	})
}

// Leads reports whether River has elected a node.
func (q Queue) Leads(ctx context.Context, node string, now time.Time) (leads bool, err error) {
	err = q.Pool.QueryRow(ctx, `SELECT EXISTS (SELECT 1 FROM river_leader WHERE leader_id = $1 AND expires_at > $2)`, node, now).Scan(&leads)
	return leads, err
}

// RenewJob keeps River from taking a running job for a dead node's, which it judges by the age of the attempt.
func (q Queue) RenewJob(ctx context.Context, job int64, now time.Time) error {
	_, err := q.Pool.Exec(ctx, `UPDATE river_job SET attempted_at = $2 WHERE id = $1 AND state = 'running'`, job, now)
	return err
}

// EndJob completes a running job, with a time as its output.
func (q Queue) EndJob(ctx context.Context, job int64, output, now time.Time) error {
	_, err := q.Pool.Exec(ctx, `UPDATE river_job SET state = 'completed', finalized_at = $3, metadata = metadata || $2
		WHERE id = $1 AND state = 'running'`, job, map[string]time.Time{"output": output}, now)
	return err
}

// EndedJobs returns those of the jobs that are over, each with the time that it
// gave as its output, or nil if it was lost.
func (q Queue) EndedJobs(ctx context.Context, jobs []int64) (map[int64]*time.Time, error) {
	rows, err := q.Pool.Query(ctx, `SELECT id, metadata -> 'output' FROM unnest($1::BIGINT[]) AS asked (id) LEFT JOIN river_job USING (id)
		WHERE state IS NULL OR finalized_at IS NOT NULL`, jobs)
	if err != nil {
		return nil, err
	}
	ended := map[int64]*time.Time{}
	var id int64
	var output *time.Time
	_, err = pgx.ForEachRow(rows, list(&id, &output), func() error { ended[id], output = output, nil; return nil })
	return ended, err
}

// Host is what is known of a host:port.
type Host struct {
	// StartedAt is when its latest turn starts, and HeldUntil when the pause that it asked for ends.
	StartedAt, HeldUntil time.Time
	// Turns counts the requests in progress.
	Turns int
}

// Turn is one request's place at a host.
type Turn struct{ Host, Token string }

// TakeTurn shows a host to admit while nobody else can take a turn there. If admit
// returns when the turn starts, and not zero, the turn is recorded with a lease from then.
func (q Queue) TakeTurn(ctx context.Context, turn Turn, now time.Time, lease time.Duration, admit func(Host) time.Time) error {
	conn, err := q.Pool.Acquire(ctx)
	if err != nil {
		return err
	}
	defer conn.Release() // which discards a connection whose transaction is left open
	// BEGIN and COMMIT travel with the rest, so that a turn takes two round trips.
	var host Host
	var look, take pgx.Batch
	look.Queue(`BEGIN`)
	look.Queue(`INSERT INTO hosts (name) VALUES ($1) ON CONFLICT (name) DO UPDATE SET started_at = hosts.started_at
		RETURNING started_at, held_until`, turn.Host).
		QueryRow(func(row pgx.Row) error { return row.Scan(moment(&host.StartedAt), moment(&host.HeldUntil)) })
	look.Queue(`SELECT COUNT(*) FROM host_turns WHERE host = $1 AND lease_until > $2`, turn.Host, millis(now)).
		QueryRow(func(row pgx.Row) error { return row.Scan(&host.Turns) })
	if err := conn.SendBatch(ctx, &look).Close(); err != nil {
		return err
	}
	if start := admit(host); !start.IsZero() {
		take.Queue(`UPDATE hosts SET started_at = $2 WHERE name = $1`, turn.Host, millis(start))
		take.Queue(`INSERT INTO host_turns (host, token, lease_until) VALUES ($1, $2, $3)`, turn.Host, turn.Token, millis(start.Add(lease)))
	}
	take.Queue(`COMMIT`)
	return conn.SendBatch(ctx, &take).Close()
}

// RenewTurn extends a turn's lease.
func (q Queue) RenewTurn(ctx context.Context, turn Turn, until time.Time) error {
	_, err := q.Pool.Exec(ctx, `UPDATE host_turns SET lease_until = $3 WHERE host = $1 AND token = $2`, turn.Host, turn.Token, millis(until))
	return err
}

// EndTurn frees a turn, and records any pause that the host asked for.
func (q Queue) EndTurn(ctx context.Context, turn Turn, heldUntil time.Time) error {
	_, err := q.Pool.Exec(ctx, `WITH held AS (UPDATE hosts SET held_until = $3 WHERE name = $1 AND held_until < $3)
		DELETE FROM host_turns WHERE host = $1 AND token = $2`, turn.Host, turn.Token, millis(heldUntil))
	return err
}

// HeldUntil returns when the pause that a host asked for ends.
func (q Queue) HeldUntil(ctx context.Context, host string) (until time.Time, err error) {
	err = q.Pool.QueryRow(ctx, `SELECT MAX(held_until) FROM hosts WHERE name = $1`, host).Scan(moment(&until))
	return until, err
}

// ForgetHosts drops the hosts and turns that have meant nothing since a moment.
func (q Queue) ForgetHosts(ctx context.Context, since time.Time) error {
	_, turns := q.Pool.Exec(ctx, `DELETE FROM host_turns WHERE lease_until < $1`, millis(since))
	_, hosts := q.Pool.Exec(ctx, `DELETE FROM hosts WHERE started_at < $1 AND held_until < $1`, millis(since))
	return errors.Join(turns, hosts)
}
