package store

import (
	"context"
	"time"
)

// Robots is a site's robots.txt as last fetched.
type Robots struct {
	Text []byte
	// Unreachable is true if the site has never given an answer for it.
	Unreachable bool
	Expires     time.Time
}

// Robots returns the file of a scheme and host, expired or not.
func (r Reader) Robots(ctx context.Context, origin string) (file Robots, found bool, err error) {
	found, err = r.one(ctx, `SELECT body, unreachable, expires FROM robots WHERE origin = $1`, list(text(origin)), compressed(&file.Text), &file.Unreachable, moment(&file.Expires))
	return file, found, err
}

// SaveRobots stores the file of a scheme and host.
func (tx Tx) SaveRobots(ctx context.Context, origin string, file Robots) error {
	return tx.run(ctx, `INSERT INTO robots (origin, body, unreachable, expires) VALUES ($1, $2, $3, $4)
		ON CONFLICT (origin) DO UPDATE SET body = excluded.body, unreachable = excluded.unreachable, expires = excluded.expires`,
		text(origin), compress(file.Text), file.Unreachable, millis(file.Expires))
}
