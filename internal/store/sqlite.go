package store

import (
	"database/sql"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"time"

	_ "modernc.org/sqlite" // registers "sqlite"

	"plfm-radar/internal/radar"
)

func openSQLite(path string) (writers, readers *sql.DB, err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, nil, err
	}
	// The plan holds tokens, so the file is made private before SQLite makes it.
	// Closing a descriptor drops this process's locks on a file, so an existing one is not opened.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, os.ErrExist) {
		return nil, nil, err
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

func sqliteAddress(path string) string {
	return "file:" + (&url.URL{Path: filepath.ToSlash(path)}).EscapedPath() + "?_busy_timeout=30000"
}

// refuseEmptied keeps a file that has lost its contents from passing for a new
// database. It must come before SQLite sees the file, and deletes the log beside it.
func refuseEmptied(database string) error {
	// A file that another process has only just made is empty too.
	const beingMade = 3 * time.Second
	for began := time.Now(); ; time.Sleep(20 * time.Millisecond) {
		info, err := os.Stat(database)
		empty := err == nil && info.Mode().IsRegular() && info.Size() == 0
		if !empty {
			return nil
		}
		if time.Since(info.ModTime()) > beingMade || time.Since(began) > beingMade {
			return radar.Say("the database %s is empty (0 bytes), as after a failed copy or a disk fault; "+
				"restore a backup, or delete the file to start afresh",
				"数据库 %s 是空文件（0 字节），可能是复制失败或磁盘故障所致；请从备份恢复，或删除该文件后从头开始", database).Err()
		}
	}
}
