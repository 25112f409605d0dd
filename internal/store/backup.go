package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	sqlite3 "modernc.org/sqlite/lib"

	"plfm-radar/internal/radar"
)

// ErrNoDatabase is the answer for a database that is missing, or has never held a plan.
var ErrNoDatabase = radar.Say("there is no database yet; `database` in the configuration says where it is",
	"还没有数据库；它的位置由配置中的 `database` 指定").Err()

// Backup writes a consistent copy of a database to a new SQLite file, while others go on using it.
// It changes nothing in the database, so the copy has its format, and its disk may be full.
func Backup(ctx context.Context, database, path string) error {
	if _, err := os.Lstat(path); err == nil {
		return radar.Say("%s already exists, and is left as it is", "%s 已存在，未作改动", path).Err()
	}
	if IsPostgres(database) {
		db, _, err := openPostgres(database)
		if err != nil {
			return postgres.cannotOpen(database, err)
		}
		return errors.Join(postgres.backUpAsItIs(ctx, db, database, path), db.Close())
	}
	if _, err := os.Stat(database); errors.Is(err, os.ErrNotExist) {
		return ErrNoDatabase
	}
	if err := refuseEmptied(database); err != nil {
		return err
	}
	db, err := openSQLiteToCopy(ctx, database)
	if err != nil {
		return sqlite.cannotOpen(database, err)
	}
	return errors.Join(sqlite.backUpAsItIs(ctx, db, database, path), db.Close())
}

func openSQLiteToCopy(ctx context.Context, path string) (*sql.DB, error) {
	address := sqliteAddress(path) + "&mode=rw"
	db, err := sql.Open("sqlite", address)
	if err != nil {
		return nil, err
	}
	_, err = sqlite.storedFormat(ctx, db)
	if code := sqliteCode(err); code != sqlite3.SQLITE_IOERR && code != sqlite3.SQLITE_FULL {
		return db, nil
	}
	// Readers share an index in a file, for which there is no room. So there are none, and a sole user keeps it in memory.
	if err := db.Close(); err != nil {
		return nil, err
	}
	return sql.Open("sqlite", address+"&_pragma=locking_mode(EXCLUSIVE)")
}

func (d dialect) backUpAsItIs(ctx context.Context, db *sql.DB, database, path string) error {
	scripts, err := migrations()
	if err != nil {
		return err
	}
	format, err := d.storedFormat(ctx, db)
	if err != nil {
		return d.cannotOpen(database, err)
	}
	if format > len(scripts) {
		return d.cannotOpen(database, newerFormat(format, len(scripts)))
	}
	// An empty one is most likely the wrong one, and a copy of it would give false comfort.
	if format == 0 {
		return ErrNoDatabase
	}
	generation, err := Reader{&statements{prepare: db.PrepareContext}}.Generation(ctx)
	if err != nil || generation == 0 {
		return cmp.Or(err, ErrNoDatabase)
	}
	err = d.backUp(ctx, db, scripts[:format], path)
	if sqliteCode(err) == sqlite3.SQLITE_FULL {
		return radar.Say("there is no room for %s; name a file on another disk", "没有足够的空间写入 %s；请改存到别的磁盘", path).Err()
	}
	return err
}

// backUp copies a database that scripts have made.
func (d dialect) backUp(ctx context.Context, db *sql.DB, scripts []string, path string) error {
	return writeWhole(path, func(partial string) error {
		if d.name == sqlite.name {
			return vacuumInto(ctx, db, partial)
		}
		to, err := open(ctx, partial, scripts)
		if err != nil {
			return err
		}
		_, err = d.copy(ctx, db, scripts, to)
		return errors.Join(err, to.Close())
	})
}

func vacuumInto(ctx context.Context, db *sql.DB, path string) error {
	_, err := db.ExecContext(ctx, `VACUUM INTO $1`, path)
	return err
}

// partialMark follows the name of a file that is still being written.
const partialMark = ".partial-"

// writeWhole has a private file filled under another name, so that a half-written one is never taken for a backup.
func writeWhole(path string, fill func(partial string) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+partialMark)
	if err != nil {
		return err
	}
	if err = file.Close(); err == nil {
		err = fill(file.Name())
	}
	if err == nil {
		err = syncFile(file.Name(), os.O_RDWR)
	}
	if err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(file.Name()))
	}
	_ = syncFile(filepath.Dir(path), os.O_RDONLY) // not every system can sync a folder
	return nil
}

func syncFile(path string, mode int) error {
	file, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// removePartials clears what writeWhole left of a file when it was killed.
func removePartials(path string) {
	entries, _ := os.ReadDir(filepath.Dir(path)) // one that stays only takes room
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), filepath.Base(path)+partialMark) {
			_ = os.Remove(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
}

// AddAuditAsItIs records an action in a database that must not be upgraded for it. One of an older format is left alone.
func AddAuditAsItIs(ctx context.Context, database string, by radar.User, at time.Time, entry radar.AuditEntry) error {
	scripts, err := migrations()
	if err != nil {
		return err
	}
	engine := dialectOf(database)
	writers, readers, err := engine.open(database)
	if err != nil {
		return err
	}
	format, err := engine.storedFormat(ctx, readers)
	if err := errors.Join(err, readers.Close(), writers.Close()); err != nil || format != len(scripts) {
		return err
	}
	s, err := open(ctx, database, scripts)
	if err != nil {
		return err
	}
	err = s.Write(ctx, func(ctx context.Context, tx Tx) error { return tx.AddAudit(ctx, by, at, entry) })
	return errors.Join(err, s.Close())
}
