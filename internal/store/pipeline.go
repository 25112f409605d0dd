package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
)

// maxQueued bounds the statements that wait in memory for one round trip.
const maxQueued = 2000

// pipeline spares a writer its round trips to PostgreSQL. A statement whose answer nobody waits for
// is queued, and travels with the next one that has an answer. That one then reports its error too.
type pipeline struct {
	conn   *sql.Conn
	queued pgx.Batch
}

func (p *pipeline) run(ctx context.Context, query string, args []any) error {
	p.queued.Queue(query, args...)
	if p.queued.Len() < maxQueued {
		return nil
	}
	return p.send(ctx)
}

func (p *pipeline) count(query string, args []any, changed *int64) {
	p.queued.Queue(query, args...).Exec(func(tag pgconn.CommandTag) error {
		*changed = tag.RowsAffected()
		return nil
	})
}

func (p *pipeline) each(ctx context.Context, query string, args, columns []any, visit func() error) error {
	p.queued.Queue(query, args...).Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, columns, visit)
		return err
	})
	return p.send(ctx)
}

// send makes the round trip.
func (p *pipeline) send(ctx context.Context) (err error) {
	batch := p.queued
	p.drop()
	if batch.Len() == 0 {
		return nil
	}
	unusable := p.conn.Raw(func(raw any) error {
		conn := raw.(*stdlib.Conn).Conn()
		err = conn.SendBatch(ctx, &batch).Close()
		if err != nil && conn.IsClosed() && ctx.Err() == nil {
			err = errors.Join(err, driver.ErrBadConn)
		}
		return nil
	})
	return errors.Join(err, unusable)
}

func (p *pipeline) drop() { p.queued = pgx.Batch{} }
