package store

import (
	"context"
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"

	_ "modernc.org/sqlite" // registers "sqlite"

	"plfm-radar/internal/radar"
)

func openSQLite(path string) (writers, readers *sql.DB, err error) {
	if _, err := os.Lstat(path); errors.Is(err, os.ErrNotExist) {
		if err := createSQLite(path); err != nil {
			return nil, nil, err
		}
	}
	address := sqliteAddress(path)
	const writing = "&_auto_vacuum=INCREMENTAL&_journal_mode=WAL&_synchronous=FULL&_foreign_keys=1&_txlock=immediate" +
		"&_pragma=journal_size_limit(16777216)"
	if writers, err = sql.Open("sqlite", address+writing); err != nil {
		return nil, nil, err
	}
	if readers, err = sql.Open("sqlite", address+"&_pragma=query_only(1)"); err != nil {
		return nil, nil, errors.Join(err, writers.Close())
	}
	readers.SetMaxOpenConns(2)
	return writers, readers, nil
}

// createSQLite gives a new database its name only once it has a header, since a crash must not leave the empty
// file that refuseEmptied takes for a lost database. The plan holds tokens, so the file is private.
func createSQLite(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".new-*")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(draft.Name()) }()
	if err := draft.Close(); err != nil {
		return err
	}
	db, err := sql.Open("sqlite", sqliteAddress(draft.Name())+"&_auto_vacuum=INCREMENTAL&_journal_mode=WAL")
	if err != nil {
		return err
	}
	if err := errors.Join(db.PingContext(context.Background()), db.Close()); err != nil {
		return err
	}
	// Unlike renaming, linking leaves alone a database that another process has just made.
	err = os.Link(draft.Name(), path)
	if _, missing := os.Stat(path); missing == nil {
		return nil
	}
	if err != nil { // FAT and some shares have no links
		err = os.Rename(draft.Name(), path)
	}
	return err
}

func sqliteAddress(path string) string {
	return "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?_busy_timeout=30000"
}

// refuseEmptied keeps a file that has lost its contents from passing for a new
// database. It must come before SQLite sees the file, and deletes the log beside it.
func refuseEmptied(database string) error {
	info, err := os.Stat(database)
	empty := err == nil && info.Mode().IsRegular() && info.Size() == 0
	if !empty {
		return nil
	}
	return radar.Say("the database %s is empty (0 bytes), as after a failed copy or a disk fault; "+
		"restore a backup, or delete the file to start afresh",
		"数据库 %s 是空文件（0 字节），可能是复制失败或磁盘故障所致；请从备份恢复，或删除该文件后从头开始", database).Err()
}
