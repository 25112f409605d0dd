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
	// UserID is 0 and UserName empty for a token of the radar's owner.
	UserID   int64
	UserName string
	ReadOnly bool
	// ExpiresAt is zero for a token that holds until it is revoked.
	ExpiresAt time.Time
}

const selectToken = `SELECT t.id, t.name, t.scope, t.feed, t.created_at, t.user_id, COALESCE(u.name, ''), t.read_only, t.expires_at
	FROM tokens t LEFT JOIN users u ON u.id = t.user_id WHERE (t.expires_at = 0 OR t.expires_at > $1)`

func tokenColumns(t *Token) []any {
	return list(&t.ID, &t.Name, &t.Scope, &t.Feed, moment(&t.CreatedAt), &t.UserID, &t.UserName, &t.ReadOnly, moment(&t.ExpiresAt))
}

// AddToken records a token under its hash, and forgets those that have expired.
func (tx Tx) AddToken(ctx context.Context, hash string, t Token, maker int64) error {
	if err := tx.run(ctx, `DELETE FROM tokens WHERE expires_at <> 0 AND expires_at <= $1`, millis(t.CreatedAt)); err != nil {
		return err
	}
	return tx.run(ctx, `INSERT INTO tokens (hash, name, scope, feed, created_at, user_id, read_only, expires_at, made_by)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		hash, text(t.Name), t.Scope, t.Feed, millis(t.CreatedAt), t.UserID, t.ReadOnly, millis(t.ExpiresAt), maker)
}

// RemoveToken deletes a token.
func (tx Tx) RemoveToken(ctx context.Context, id int64) error {
	return tx.run(ctx, `DELETE FROM tokens WHERE id = $1`, id)
}

// Tokens returns the tokens in force, oldest first.
func (r Reader) Tokens(ctx context.Context, now time.Time) ([]Token, error) {
	return all(ctx, r.statements, selectToken+` ORDER BY t.id`, list(millis(now)), tokenColumns)
}

// Token returns the token in force that has a hash.
func (r Reader) Token(ctx context.Context, hash string, now time.Time) (t Token, found bool, err error) {
	found, err = r.one(ctx, selectToken+` AND t.hash = $2`, list(millis(now), hash), tokenColumns(&t)...)
	return t, found, err
}

// AddSession records a login, and forgets those that have expired. The owner's has the user 0.
func (tx Tx) AddSession(ctx context.Context, hash string, user int64, now, expires time.Time) error {
	if err := tx.run(ctx, `DELETE FROM sessions WHERE expires_at <= $1`, millis(now)); err != nil {
		return err
	}
	return tx.run(ctx, `INSERT INTO sessions (hash, user_id, expires_at) VALUES ($1, $2, $3)`, hash, user, millis(expires))
}

// RemoveSession ends a login.
func (tx Tx) RemoveSession(ctx context.Context, hash string) error {
	return tx.run(ctx, `DELETE FROM sessions WHERE hash = $1`, hash)
}

// Session returns whose login has this hash, if it still holds.
func (r Reader) Session(ctx context.Context, hash string, now time.Time) (user int64, found bool, err error) {
	found, err = r.one(ctx, `SELECT user_id FROM sessions WHERE hash = $1 AND expires_at > $2`, list(hash, millis(now)), &user)
	return user, found, err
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
