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

// Turn is one request's place at a host, which is a host:port.
type Turn struct {
	Host, Token string
	// Interval lies between the starts of the host's turns, and no more than Concurrency are in progress.
	Interval    time.Duration
	Concurrency int
}

// takeTurn books the host's next start. One that is further off than $6 was booked before the clock was set back.
const takeTurn = `WITH host AS (
		SELECT COALESCE(MAX(started_at), 0) + $4 AS next, COALESCE(MAX(held_until), 0) AS held FROM hosts WHERE name = $1),
	turn AS (SELECT CASE WHEN next BETWEEN $3 AND $6 THEN next ELSE $3 END AS start FROM host
		WHERE held <= $3 AND (SELECT COUNT(*) FROM host_turns WHERE host = $1 AND lease_until > $3) < $5),
	booked AS (INSERT INTO hosts (name, started_at) SELECT $1, start FROM turn
		ON CONFLICT (name) DO UPDATE SET started_at = excluded.started_at),
	taken AS (INSERT INTO host_turns (host, token, lease_until) SELECT $1, $2, start + $7 FROM turn)
	SELECT (SELECT start FROM turn), CASE WHEN held > $3 THEN held END FROM host`

// TakeTurn returns when a turn starts, and records it with a lease from then.
// There is no start if the host is full, or has asked for a pause that has not ended.
func (q Queue) TakeTurn(
	ctx context.Context, turn Turn, clock func() time.Time, lease time.Duration,
) (start, heldUntil time.Time, err error) {
	conn, err := q.Pool.Acquire(ctx)
	if err != nil {
		return start, heldUntil, err
	}
	defer conn.Release()
	now := clock() // after the wait for a connection, or the turn would start before its request does
	furthest := now.Add(lease + turn.Interval*time.Duration(turn.Concurrency+1))
	// A batch is one transaction and one round trip, so the host is never locked while the server waits for us.
	var batch pgx.Batch
	batch.Queue(`SELECT pg_advisory_xact_lock(8790, hashtext($1))`, turn.Host)
	taken := batch.Queue(takeTurn, turn.Host, turn.Token, millis(now),
		turn.Interval.Milliseconds(), turn.Concurrency, millis(furthest), lease.Milliseconds())
	taken.QueryRow(func(row pgx.Row) error { return row.Scan(moment(&start), moment(&heldUntil)) })
	err = conn.SendBatch(ctx, &batch).Close()
	return start, heldUntil, err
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
