package cli

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"plfm-radar/internal/store"
)

// withDatabase makes a command of work on a database that must already exist.
func (a *app) withDatabase(work func(*cobra.Command, *store.Store, []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		file, err := a.read()
		if err != nil {
			return err
		}
		result := errors.New("there is no database yet; `database` in the configuration says where it is")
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

func (a *app) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Write a consistent copy of the database to a new SQLite file, while the radar runs",
		Args:  cobra.ExactArgs(1),
		RunE: a.withDatabase(func(command *cobra.Command, s *store.Store, args []string) error {
			if err := s.Backup(command.Context(), args[0]); err != nil {
				return err
			}
			a.out.line(plain("Wrote " + args[0] + ". It holds the channels' secrets, so keep it private."))
			return nil
		}),
	}
}

func (a *app) migrateCommand() *cobra.Command {
	var destination string
	command := &cobra.Command{
		Use:   "migrate --to postgres://...",
		Short: "Copy everything into an empty database, and verify the counts",
		Long:  "Copy everything into an empty database, PostgreSQL or a SQLite file, and verify the counts.\nStop `radar serve` first: what it records meanwhile is not copied.",
		Args:  cobra.NoArgs,
		RunE: a.withDatabase(func(command *cobra.Command, s *store.Store, _ []string) error {
			if destination == "" || store.CheckDatabase(destination) != nil {
				return usage("--to takes a postgres:// address, or the path of a new SQLite file")
			}
			to, err := store.Open(command.Context(), destination)
			if err != nil {
				return err
			}
			copied, err := s.CopyTo(command.Context(), to)
			if err := errors.Join(err, to.Close()); err != nil {
				return fmt.Errorf("nothing was copied: %w", err)
			}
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
