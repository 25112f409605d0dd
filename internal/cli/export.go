package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/export"
	"plfm-radar/internal/store"
)

func (a *app) exportCommand() *cobra.Command {
	var filter store.Filter
	var since, until, format string
	command := &cobra.Command{
		Use:       "export " + strings.Join(export.Tables, "|"),
		Short:     "Stream the history, oldest first",
		Example:   "  radar export series --target phone --since 30d --format excel > phone.csv",
		ValidArgs: export.Tables, Args: cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(command *cobra.Command, args []string) error {
			file, err := a.read()
			if err != nil {
				return err
			}
			if !slices.Contains(export.Formats, export.Format(format)) {
				return usage("--format is jsonl, csv or excel")
			}
			if filter.Item != "" && (args[0] == "scans" || args[0] == "snapshots") {
				return usage("--item does not apply to %s", args[0])
			}
			if filter.Since, err = momentFlag("since", since, file.Plan); err != nil {
				return err
			}
			if filter.Until, err = momentFlag("until", until, file.Plan); err != nil {
				return err
			}
			ctx := command.Context()
			return readStore(ctx, file, func(s *store.Store) error {
				if _, found, err := s.Status(ctx, filter.Target); err != nil || filter.Target != "" && !found && file.Plan.Target(filter.Target) == nil {
					return cmp.Or(err, usage("no target %q%s", filter.Target, config.Hint(filter.Target, targetIDs(file.Plan))))
				}
				return export.Write(ctx, a.out, s.Reader, args[0], filter, export.Format(format))
			})
		},
	}
	flags := command.Flags()
	flags.StringVar(&filter.Target, "target", "", "only the target with this `id`, which may have been removed")
	flags.StringVar(&filter.Item, "item", "", "only the item with this `key`")
	flags.StringVar(&since, "since", "", "from this `time`: a date, a date and time, or a span back from now such as 7d")
	flags.StringVar(&until, "until", "", "up to this `time`")
	flags.StringVar(&format, "format", string(export.JSONLines), "jsonl, csv, or excel for CSV that Excel opens as UTF-8")
	return command
}

// momentFlag reads a flag's time; an empty one is the zero time.
func momentFlag(name, text string, plan *config.Plan) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	at, err := config.ParseMoment(text, time.Now(), plan.Zone)
	if err != nil {
		return at, usage("--%s: %v", name, err)
	}
	return at, nil
}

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
