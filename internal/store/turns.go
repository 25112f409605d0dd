package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// Turn is one request's place at a host, which is a host:port.
type Turn struct {
	Host, Token string
	// Interval lies between the starts of the host's turns, and no more than Concurrency are in progress.
	Interval    time.Duration
	Concurrency int
	// Lease is how long after its start it lapses, unless it is renewed.
	Lease time.Duration
}

// turnChange takes a turn and learns its start or the host's pause, or else ends one and tells of a pause.
type turnChange struct {
	Turn
	ends             bool
	start, heldUntil time.Time
}

// TakeTurn returns when a turn starts, and records it with a lease from then.
// There is no start if the host is full, or has asked for a pause that has not ended.
func (q Queue) TakeTurn(ctx context.Context, turn Turn) (start, heldUntil time.Time, err error) {
	taken, err := q.turns.do(ctx, turnChange{Turn: turn})
	return taken.start, taken.heldUntil, err
}

// EndTurn frees a turn, and records any pause that the host asked for.
func (q Queue) EndTurn(ctx context.Context, turn Turn, heldUntil time.Time) error {
	_, err := q.turns.do(ctx, turnChange{Turn: turn, ends: true, heldUntil: heldUntil})
	return err
}

const (
	// A batch is one transaction and one round trip, so the lock is never held while the server waits for our answer.
	lockTurns = `SELECT pg_advisory_xact_lock(8790)`

	holdHost = `UPDATE hosts SET held_until = $2 WHERE name = $1 AND held_until < $2`
	endTurns = `DELETE FROM host_turns t USING unnest($1::TEXT[], $2::TEXT[]) AS ended (host, token)
		WHERE t.host = ended.host AND t.token = ended.token`

	// takeTurns books each host's next starts, for those that have fewer ahead of them than it has free places.
	// A start that is further off than $7 was booked before the clock was set back.
	takeTurns = `WITH asked AS (
			SELECT *, ROW_NUMBER() OVER (PARTITION BY host ORDER BY place) - 1 AS ahead
			FROM unnest($1::TEXT[], $2::TEXT[]) WITH ORDINALITY AS a (host, token, place)),
		standing AS MATERIALIZED (
			SELECT host, COALESCE(started_at, 0) + $4 AS next, COALESCE(held_until, 0) AS held,
				$5 - (SELECT COUNT(*) FROM host_turns t WHERE t.host = asked.host AND lease_until > $3) AS free
			FROM asked LEFT JOIN hosts ON name = host WHERE ahead = 0),
		turn AS (
			SELECT place, host, token, held, CASE WHEN held <= $3 AND ahead < free
				THEN CASE WHEN next BETWEEN $3 AND $7 THEN next ELSE $3 END + ahead * $4 END AS start
			FROM asked JOIN standing USING (host)),
		booked AS (
			INSERT INTO hosts (name, started_at) SELECT host, MAX(start) FROM turn WHERE start IS NOT NULL GROUP BY host
			ON CONFLICT (name) DO UPDATE SET started_at = excluded.started_at),
		taken AS (
			INSERT INTO host_turns (host, token, lease_until) SELECT host, token, start + $6 FROM turn WHERE start IS NOT NULL)
		SELECT place, start, CASE WHEN held > $3 THEN held END FROM turn`
)

// changeTurns ends turns first, which makes room for those that are taken.
func (q Queue) changeTurns(ctx context.Context, changes []*turnChange) error {
	conn, err := q.Pool.Acquire(ctx)
	if err != nil {
		return err
	}
	defer conn.Release()
	var batch pgx.Batch
	batch.Queue(lockTurns)
	var ending, taking []*turnChange
	for _, change := range changes {
		if !change.ends {
			taking = append(taking, change)
			continue
		}
		ending = append(ending, change)
		if !change.heldUntil.IsZero() {
			batch.Queue(holdHost, change.Host, millis(change.heldUntil))
		}
	}
	if len(ending) > 0 {
		hosts, tokens := hostsAndTokens(ending)
		batch.Queue(endTurns, hosts, tokens)
	}
	if len(taking) > 0 {
		queueTaking(&batch, taking, time.Now()) // after the wait for a connection, or a turn would start before its request does
	}
	return conn.SendBatch(ctx, &batch).Close()
}

// queueTaking goes by the limits of the last to ask, since all hosts have the same.
func queueTaking(batch *pgx.Batch, taking []*turnChange, now time.Time) {
	last := taking[len(taking)-1]
	furthest := now.Add(last.Lease + last.Interval*time.Duration(last.Concurrency+1))
	hosts, tokens := hostsAndTokens(taking)
	answers := batch.Queue(takeTurns, hosts, tokens, millis(now),
		last.Interval.Milliseconds(), last.Concurrency, last.Lease.Milliseconds(), millis(furthest))
	answers.Query(func(rows pgx.Rows) error {
		var place int
		var start, heldUntil time.Time
		_, err := pgx.ForEachRow(rows, list(&place, moment(&start), moment(&heldUntil)), func() error {
			taking[place-1].start, taking[place-1].heldUntil = start, heldUntil
			start, heldUntil = time.Time{}, time.Time{} // a NULL in the next row would leave them as they are
			return nil
		})
		return err
	})
}

func hostsAndTokens(changes []*turnChange) (hosts, tokens []string) {
	for _, change := range changes {
		hosts = append(hosts, change.Host)
		tokens = append(tokens, change.Token)
	}
	return hosts, tokens
}

// RenewTurn extends a turn's lease.
func (q Queue) RenewTurn(ctx context.Context, turn Turn, until time.Time) error {
	_, err := q.Pool.Exec(ctx, `UPDATE host_turns SET lease_until = $3 WHERE host = $1 AND token = $2`, turn.Host, turn.Token, millis(until))
	return err
}

// HeldUntil returns when the pause that a host asked for ends.
func (q Queue) HeldUntil(ctx context.Context, host string) (until time.Time, err error) {
	err = q.Pool.QueryRow(ctx, `SELECT MAX(held_until) FROM hosts WHERE name = $1`, host).Scan(moment(&until))
	return until, err
}

// ForgetHosts drops the hosts and turns that have meant nothing since a moment.
func (q Queue) ForgetHosts(ctx context.Context, since time.Time) error {
	var batch pgx.Batch
	batch.Queue(lockTurns)
	batch.Queue(`DELETE FROM host_turns WHERE lease_until < $1`, millis(since))
	batch.Queue(`DELETE FROM hosts WHERE started_at < $1 AND held_until < $1`, millis(since))
	return q.Pool.SendBatch(ctx, &batch).Close()
}
