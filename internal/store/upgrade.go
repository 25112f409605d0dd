package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"plfm-radar/internal/radar"
)

// Upgrade brings a PostgreSQL database of an older format to this release's, which Open does not do: other
// machines may still be running the older one. It first writes a backup into the first of
// the folders that takes it, and returns its path. That is empty if there was nothing to upgrade.
func Upgrade(ctx context.Context, address string, folders ...string) (backup string, err error) {
	scripts, err := migrations()
	if err != nil {
		return "", err
	}
	return upgradePostgres(ctx, address, scripts, folders)
}

func upgradePostgres(ctx context.Context, address string, scripts, folders []string) (backup string, err error) {
	db, _, err := openPostgres(address)
	if err != nil {
		return "", postgres.cannotOpen(address, err)
	}
	defer func() { err = errors.Join(err, db.Close()) }() // which also releases the lock
	format, err := awaitUpgradeLock(ctx, db, len(scripts))
	if err != nil {
		return "", postgres.cannotOpen(address, err)
	}
	if format == 0 {
		return "", nil
	}
	var failures []error
	for _, folder := range folders {
		backup = backupPath(filepath.Join(folder, postgresName(address)), format)
		err := os.MkdirAll(folder, 0o700)
		if err == nil {
			removePartials(backup)
			err = postgres.backUp(ctx, db, scripts[:format], backup)
		}
		if err == nil {
			return backup, postgres.upgrade(ctx, db, scripts)
		}
		failures = append(failures, err)
	}
	return "", radar.Say("the database is not upgraded, because no backup could be made: %s; set `archive` to a folder with room for one",
		"无法备份，因此没有升级数据库：%s；请把 `archive` 设为一个空间足够的文件夹", radar.Explain(errors.Join(failures...))).Err()
}

// awaitUpgradeLock lets one of several starting nodes back up and upgrade. It returns the format to
// upgrade from, with the lock held until db is closed, or 0 if there is nothing, or nothing more, to do.
func awaitUpgradeLock(ctx context.Context, db *sql.DB, latest int) (int, error) {
	// The lock belongs to a session, which stays open in the pool.
	for locked := false; ; {
		format, err := postgres.storedFormat(ctx, db)
		if err != nil || format == 0 || format >= latest {
			return 0, err
		}
		if locked {
			return format, nil
		}
		// Waiting in the server would run into the limit on silence, as a backup may take long.
		if err := db.QueryRowContext(ctx, `SELECT pg_try_advisory_lock(8789)`).Scan(&locked); err != nil {
			return 0, err
		}
		if !locked {
			time.Sleep(200 * time.Millisecond)
		}
	}
}

// postgresName tells the backups of several databases in one folder apart.
func postgresName(address string) string {
	u, _ := url.Parse(address) // it has been connected to
	return "postgres-" + url.PathEscape(strings.Trim(u.Path, "/"))
}

func backupPath(database string, format int) string {
	return fmt.Sprintf("%s.format-%d.bak", database, format)
}

func olderFormat(stored, latest int) error {
	return radar.Say("an older release wrote it (format %d, and this one needs %d); stop that release on every node, "+
		"then start `radar serve` or `radar scan`, which back it up and upgrade it",
		"它由旧版本写入（格式 %d，本版本需要 %d）；"+
			"请先停止所有节点上的旧版本，再运行 `radar serve` 或 `radar scan`，它们会先备份再升级",
		stored, latest).Err()
}

func newerFormat(stored, latest int) error {
	return radar.Say("a newer release wrote it (format %d, and this one reads up to %d); upgrade radar",
		"它由更新的版本写入（格式 %d，本版本最高支持 %d），请升级 radar", stored, latest).Err()
}
