package cli

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// readStore calls read on the file's database, unless there is none yet. The stored plan is left as it is.
func readStore(ctx context.Context, file *config.File, read func(*store.Store) error) error {
	database := file.Database.Reveal()
	if _, err := os.Stat(database); !store.IsPostgres(database) && errors.Is(err, os.ErrNotExist) {
		return nil
	}
	s, err := store.Open(ctx, database)
	if err != nil {
		return err
	}
	return errors.Join(read(s), s.Close())
}

// withDatabase makes a command of work on a database that must already exist.
func (a *app) withDatabase(work func(*cobra.Command, *store.Store, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		file, err := a.read()
		if err != nil {
			return err
		}
		result := store.ErrNoDatabase
		if err := readStore(command.Context(), file, func(s *store.Store) error {
			// An empty one is most likely the wrong one, and a copy of it would give false comfort.
			generation, err := s.Generation(command.Context())
			if generation > 0 {
				result = work(command, s, args)
			}
			return err
		}); err != nil {
			return err
		}
		return result
	}
}

// recordCopy only warns if it fails: the copy is good, and is most needed when the database's disk is full.
func (a *app) recordCopy(ctx context.Context, database string, action radar.AuditAction, detail radar.Phrase) {
	entry := radar.AuditEntry{Action: action, Kind: radar.OnSettings, AuditDetails: radar.AuditDetails{Detail: detail}}
	if err := store.AddAuditAsItIs(ctx, database, operator, time.Now(), entry); err != nil {
		a.err.line(yellow(a.say("the copy is whole, but the audit trail does not list it: %s", "副本是完整的，但未能写入操作记录：%s", a.explain(err))))
	}
}

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Write a consistent copy of the database to a new SQLite file, while the radar runs",
		Args:  takes(1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			file, err := a.read()
			if err != nil {
				return err
			}
			if err := store.Backup(command.Context(), file.Database.Reveal(), args[0]); errors.Is(err, os.ErrNotExist) {
				return radar.Say("there is no folder %s; create it first", "文件夹 %s 不存在，请先创建", filepath.Dir(args[0])).Err()
			} else if err != nil {
				return err
			}
			a.out.line(plain("Wrote " + args[0] + ". It holds the channels' secrets, so keep it private."))
			a.recordCopy(command.Context(), file.Database.Reveal(), radar.BackedUp, radar.Verbatim(filepath.Base(args[0])))
			return nil
		},
	}
}

func (a *app) migrateCommand() *cobra.Command {
	var destination string
	command := &cobra.Command{
		Use:   "migrate --to postgres://...",
		Short: "Copy everything into an empty database, and verify the counts",
		Long:  "Copy everything into an empty database, PostgreSQL or a SQLite file, and verify the counts.\nStop `radar serve` first: what it records meanwhile is not copied.",
		Args:  takes(0, 0),
		PreRunE: func(*cobra.Command, []string) error {
			if destination == "" || store.CheckDatabase(destination) != nil {
				return usage("--to takes a postgres:// address, or the path of a new SQLite file", "--to 需要 postgres:// 地址，或一个新的 SQLite 文件的路径")
			}
			return nil
		},
		RunE: a.withDatabase(func(command *cobra.Command, s *store.Store, _ []string) error {
			to, err := store.Open(command.Context(), destination)
			if err != nil {
				return err
			}
			copied, err := s.CopyTo(command.Context(), to)
			if err := errors.Join(err, to.Close()); err != nil {
				return radar.Say("nothing was copied: %s", "没有复制任何内容：%s", a.explain(err)).Err()
			}
			a.recordCopy(command.Context(), destination, radar.Migrated, radar.Phrase{})
			var rows [][]span
			for _, table := range copied {
				rows = append(rows, []span{plain(table.Table), plain(strconv.FormatInt(table.Rows, 10))})
			}
			a.out.table(rows)
			a.out.line(plain("Every count agrees. Now set `database` to the new one; the old one is unchanged."))
			return nil
		}),
	}
	command.Flags().StringVar(&destination, "to", "", "the `database` to copy into")
	return command
}
