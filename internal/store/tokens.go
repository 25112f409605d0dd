package store

import (
	"context"
	"crypto/rand"
	"time"

	"plfm-radar/internal/radar"
)

// Scope says what a token opens.
type Scope string

// Token is what is known of a token besides its hash.
type Token struct {
	ID    int64
	Name  string
	Scope Scope
	// Feed is the only one that a feed token opens, such as targets/kettle. It is empty if it opens all.
	Feed      string
	CreatedAt time.Time
}

// AddToken records a token under its hash.
func (tx Tx) AddToken(ctx context.Context, hash string, t Token) error {
	return tx.run(ctx, `INSERT INTO tokens (hash, name, scope, feed, created_at) VALUES ($1, $2, $3, $4, $5)`,
		hash, text(t.Name), t.Scope, t.Feed, millis(t.CreatedAt))
}

// RemoveToken deletes a token, and reports whether there was one.
func (tx Tx) RemoveToken(ctx context.Context, id int64) (found bool, err error) {
	removed, err := tx.exec(ctx, `DELETE FROM tokens WHERE id = $1`, id)
	return removed > 0, err
}

// Tokens returns every token, oldest first.
func (r Reader) Tokens(ctx context.Context) ([]Token, error) {
	return all(ctx, r.statements, `SELECT id, name, scope, feed, created_at FROM tokens ORDER BY id`, nil, func(t *Token) []any {
		return list(&t.ID, &t.Name, &t.Scope, &t.Feed, moment(&t.CreatedAt))
	})
}

// HasToken reports whether a token with this hash and scope exists, that is not kept to another feed.
func (r Reader) HasToken(ctx context.Context, hash string, scope Scope, feed string) (bool, error) {
	return r.one(ctx, `SELECT 1 FROM tokens WHERE hash = $1 AND scope = $2 AND feed IN ('', $3)`, list(hash, scope, text(feed)), new(int))
}

// AddSession records a login, and forgets those that have expired.
func (tx Tx) AddSession(ctx context.Context, hash string, now, expires time.Time) error {
	if err := tx.run(ctx, `DELETE FROM sessions WHERE expires_at <= $1`, millis(now)); err != nil {
		return err
	}
	return tx.run(ctx, `INSERT INTO sessions (hash, expires_at) VALUES ($1, $2)`, hash, millis(expires))
}

// RemoveSession ends a login.
func (tx Tx) RemoveSession(ctx context.Context, hash string) error {
	return tx.run(ctx, `DELETE FROM sessions WHERE hash = $1`, hash)
}

// HasSession reports whether a login with this hash still holds.
func (r Reader) HasSession(ctx context.Context, hash string, now time.Time) (bool, error) {
	return r.one(ctx, `SELECT 1 FROM sessions WHERE hash = $1 AND expires_at > $2`, list(hash, millis(now)), new(int))
}

// Secret returns the installation's random key for one purpose, making it on first use.
func (s *Store) Secret(ctx context.Context, name string) (secret radar.Secret, err error) {
	const query = `SELECT value FROM secrets WHERE name = $1`
	if found, err := s.one(ctx, query, list(name), &secret); found || err != nil {
		return secret, err
	}
	err = s.Write(ctx, func(ctx context.Context, tx Tx) error {
		if err := tx.run(ctx, `INSERT INTO secrets (name, value) VALUES ($1, $2) ON CONFLICT DO NOTHING`, name, rand.Text()+rand.Text()); err != nil {
			return err
		}
		_, err := tx.one(ctx, query, list(name), &secret)
		return err
	})
	return secret, err
}
