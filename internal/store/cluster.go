package store

import (
	"context"
	"maps"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

// Queue is what the processes on one PostgreSQL use to share work: River's
// tables and the turns at hosts. None of it waits for the writers' lock.
type Queue struct {
	Pool    *pgxpool.Pool
	turns   *gatherer[turnChange]
	endings *gatherer[jobEnding]
}

var queueSettings = map[string]string{
	// What a crash of the server loses here is made again from the due times.
	"synchronous_commit": "off",
	// Between two vacuums these tables are mostly dead rows, which only a plain index scan learns to skip.
	"enable_seqscan": "off", "enable_bitmapscan": "off", "jit": "off",
	"enable_hashjoin": "off", "enable_mergejoin": "off", "plan_cache_mode": "force_generic_plan",
	// A machine that vanishes in the middle of a batch must not keep the turns locked.
	"tcp_keepalives_idle": "10", "tcp_keepalives_interval": "2",
}

// OpenQueue returns a queue that connects at first use.
func OpenQueue(ctx context.Context, address string) (Queue, error) {
	config, err := postgresConfig(address)
	if err != nil {
		return Queue{}, err
	}
	maps.Copy(config.ConnConfig.RuntimeParams, queueSettings)
	pool, err := pgxpool.NewWithConfig(ctx, config)
	q := Queue{Pool: pool}
	q.turns = &gatherer[turnChange]{send: q.changeTurns}
	q.endings = &gatherer[jobEnding]{send: q.endJobs}
	return q, err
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
	_, err := q.Pool.Exec(ctx, `UPDATE river_job SET attempted_at = $2 WHERE id = $1 AND finalized_at IS NULL`, job, now)
	return err
}

type jobEnding struct {
	job        int64
	output, at time.Time
}

// EndJob completes a running job, with a time as its output.
func (q Queue) EndJob(ctx context.Context, job int64, output, now time.Time) error {
	_, err := q.endings.do(ctx, jobEnding{job, output, now})
	return err
}

// endJobs does not ask for the state, or the server would look for the jobs among all that have run.
func (q Queue) endJobs(ctx context.Context, endings []*jobEnding) error {
	var jobs []int64
	var outputs []string
	var moments []time.Time
	for _, e := range endings {
		jobs = append(jobs, e.job)
		outputs = append(outputs, e.output.Format(time.RFC3339Nano))
		moments = append(moments, e.at)
	}
	_, err := q.Pool.Exec(ctx, `UPDATE river_job SET state = 'completed', finalized_at = ended.at,
			metadata = metadata || jsonb_build_object('output', ended.output)
		FROM unnest($1::BIGINT[], $2::TEXT[], $3::TIMESTAMPTZ[]) AS ended (job, output, at)
		WHERE id = ended.job AND finalized_at IS NULL`, jobs, outputs, moments)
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
