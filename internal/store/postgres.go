package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"net"
	"net/url"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"

	"plfm-radar/internal/radar"
)

// poolSize is the connections of each of a process's two pools: the store's, of which two write, and the queue's.
const poolSize = 6

var errSilent = errors.New("the server is silent")

func openPostgres(address string) (writers, readers *sql.DB, err error) {
	config, err := postgresConfig(address)
	if err != nil {
		return nil, nil, err
	}
	db := stdlib.OpenDB(*config.ConnConfig)
	db.SetMaxOpenConns(poolSize)
	db.SetMaxIdleConns(poolSize)
	return db, db, nil
}

// postgresConfig reads an address, and bounds every wait by its answer_timeout.
func postgresConfig(address string) (*pgxpool.Config, error) {
	if _, err := url.Parse(address); err != nil {
		return nil, radar.Say("the postgres:// address is malformed; a password with signs such as @, / or # must be percent-encoded",
			"postgres:// 地址的格式有误；密码里的 @、/、# 等符号要用百分号编码").Err()
	}
	pool, err := pgxpool.ParseConfig(address)
	if err != nil {
		return nil, err
	}
	config, settings := pool.ConnConfig, pool.ConnConfig.RuntimeParams
	patience, err := time.ParseDuration(cmp.Or(settings["answer_timeout"], "30s"))
	if err != nil || patience < time.Second {
		return nil, radar.Say("answer_timeout in the postgres:// address is %q; give a time of at least a second, such as 2m",
			"postgres:// 地址中的 answer_timeout 是 %q；请填至少 1 秒的时长，如 2m", settings["answer_timeout"]).Err()
	}
	delete(settings, "answer_timeout")
	// The server drops a hung holder of the writers' lock before its waiters give up, and they before we do.
	for name, limit := range map[string]time.Duration{"idle_in_transaction_session_timeout": patience * 4 / 6, "lock_timeout": patience * 5 / 6} {
		settings[name] = cmp.Or(settings[name], strconv.FormatInt(limit.Milliseconds(), 10))
	}
	config.ConnectTimeout = cmp.Or(config.ConnectTimeout, min(patience, 10*time.Second))
	dial := config.DialFunc
	config.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return watched{conn, patience}, nil
	}
	pool.MaxConns = poolSize
	return pool, nil
}

// watched closes a connection that makes no progress. A deadline on each query
// would also cut a long export, and the driver uses the connection's own deadlines.
type watched struct {
	net.Conn
	patience time.Duration
}

func (c watched) Read(p []byte) (int, error)  { return c.watch(c.Conn.Read, p) }
func (c watched) Write(p []byte) (int, error) { return c.watch(c.Conn.Write, p) }

func (c watched) watch(transfer func([]byte) (int, error), p []byte) (int, error) {
	alarm := time.AfterFunc(c.patience, func() { _ = c.Close() }) // the transfer reports it
	n, err := transfer(p)
	if !alarm.Stop() {
		err = errSilent
	}
	return n, err
}
