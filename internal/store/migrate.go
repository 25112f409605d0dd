package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"

	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"plfm-radar/internal/radar"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

// migrationStep is a part of a migration that SQL cannot say.
type migrationStep func(context.Context, Tx) error

// migrationSteps are run after the script of their format.
var migrationSteps = map[int][]migrationStep{3: format3}

// migrations returns the scripts in order. The files are numbered from 0001 without gaps, so a script's place is its format.
func migrations() (scripts []string, err error) {
	files, err := migrationFiles.ReadDir("migrations")
	for i := 0; i < len(files) && err == nil; i++ {
		var script []byte
		script, err = migrationFiles.ReadFile("migrations/" + files[i].Name())
		scripts = append(scripts, string(script))
	}
	return scripts, err
}

// storedFormat is 0 for a database that is not yet set up.
func (d dialect) storedFormat(ctx context.Context, db *sql.DB) (format int, err error) {
	var setUp bool
	if err = db.QueryRowContext(ctx, d.hasTable, goose.DefaultTablename).Scan(&setUp); err == nil && setUp {
		err = db.QueryRowContext(ctx, `SELECT COALESCE(MAX(version_id), 0) FROM `+goose.DefaultTablename).Scan(&format)
	}
	return format, err
}

func (d dialect) migrate(ctx context.Context, writers, readers *sql.DB, database string, scripts []string) error {
	// A reader looks first, since merely connecting a writer changes a SQLite file.
	switch stored, err := d.storedFormat(ctx, readers); {
	case err != nil:
		return err
	case stored > len(scripts):
		return newerFormat(stored, len(scripts))
	case stored == len(scripts):
		return writers.PingContext(ctx)
	case stored > 0 && d.name == goose.DialectPostgres:
		return olderFormat(stored, len(scripts))
	case stored > 0:
		if err := d.backUpBeforeUpgrade(ctx, writers, database, stored); err != nil {
			return radar.Say("it is not upgraded, because no backup could be made: %s", "无法备份，因此没有升级：%s", radar.Explain(Explain(err))).Err()
		}
		if err := d.upgrade(ctx, writers, scripts); err != nil {
			return err
		}
		removePartials(backupPath(database, stored)) // not sooner: until now one could be another process's work
		return nil
	default:
		return d.upgrade(ctx, writers, scripts)
	}
}

func (d dialect) upgrade(ctx context.Context, writers *sql.DB, scripts []string) error {
	provider, err := d.provider(writers, scripts)
	if err != nil {
		return err
	}
	// SQLite has no lock for migrating. The loser of a race fails, and then finds the work done.
	for range 3 {
		if _, err = provider.Up(ctx); err == nil {
			break
		}
	}
	return err
}

var errOvertaken = errors.New("another process is upgrading the database")

// backUpBeforeUpgrade keeps the way back to the release before. It replaces an
// earlier copy, which is out of date if the user went back to that release meanwhile.
func (d dialect) backUpBeforeUpgrade(ctx context.Context, db *sql.DB, database string, format int) error {
	err := writeWhole(backupPath(database, format), func(partial string) error {
		if err := vacuumInto(ctx, db, partial); err != nil {
			return err
		}
		now, err := d.storedFormat(ctx, db)
		if now > format {
			return errOvertaken
		}
		return err
	})
	if err == nil {
		return nil
	}
	// Whoever was quicker has made the backup. This copy may be of the new format, or have been cleared away.
	if now, _ := d.storedFormat(ctx, db); now > format {
		return nil
	}
	return err
}

func (d dialect) provider(db *sql.DB, scripts []string) (*goose.Provider, error) {
	var options []goose.ProviderOption
	for i, script := range scripts {
		up := func(ctx context.Context, tx *sql.Tx) error {
			if _, err := tx.ExecContext(ctx, d.types.Replace(script)); err != nil {
				return err
			}
			queries := Tx{Reader{&statements{prepare: tx.PrepareContext}}}
			for _, step := range migrationSteps[i+1] {
				if err := step(ctx, queries); err != nil {
					return err
				}
			}
			return nil
		}
		options = append(options, goose.WithGoMigrations(goose.NewGoMigration(int64(i+1), &goose.GoFunc{RunTx: up}, nil)))
	}
	if d.name == goose.DialectPostgres {
		locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(1, 300))
		if err != nil {
			return nil, err
		}
		options = append(options, goose.WithSessionLocker(locker))
	}
	return goose.NewProvider(d.name, db, nil, options...)
}
