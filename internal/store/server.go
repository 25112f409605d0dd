package store

import (
	"context"
	"time"
)

// serverPatience is how long after its latest Probe a server counts as running.
const serverPatience = time.Minute

// Probe makes the smallest real write, to learn whether the database takes any. It also shows that a server runs.
func (s *Store) Probe(ctx context.Context) error {
	return s.WriteRoutine(ctx, func(ctx context.Context, tx Tx) error { return tx.serverSeen(ctx, time.Now()) })
}

// ServerStopped takes back the latest Probe.
func (s *Store) ServerStopped(ctx context.Context) error {
	return s.WriteRoutine(ctx, func(ctx context.Context, tx Tx) error { return tx.serverSeen(ctx, time.Time{}) })
}

func (tx Tx) serverSeen(ctx context.Context, at time.Time) error {
	return tx.run(ctx, `UPDATE counters SET value = $1 WHERE name = 'probe'`, millis(at))
}

// SaveServer keeps a running server's note of its configuration, which may hold secrets.
func (tx Tx) SaveServer(ctx context.Context, note string, now time.Time) error {
	err := tx.run(ctx, `INSERT INTO secrets (name, value) VALUES ('server', $1)
		ON CONFLICT (name) DO UPDATE SET value = excluded.value`, note)
	if err != nil {
		return err
	}
	return tx.serverSeen(ctx, now)
}

// Server returns the latest note of SaveServer, if a server is still running.
func (r Reader) Server(ctx context.Context, now time.Time) (note string, running bool, err error) {
	var seen time.Time
	found, err := r.one(ctx, `SELECT s.value, c.value FROM secrets s, counters c WHERE s.name = 'server' AND c.name = 'probe'`,
		nil, &note, moment(&seen))
	return note, found && now.Sub(seen) < serverPatience, err
}
