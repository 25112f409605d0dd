package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/export"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// history is what a look back works on.
type history struct {
	store *store.Store
	plan  *config.Plan
	// since is the flag's time, or zero.
	since time.Time
}

// withHistory makes a command of work that reads the history, under the file's
// present rules. The stored plan is left as it is, so an edit can be tried before it takes effect.
func (a *app) withHistory(since *string, work func(ctx context.Context, h history, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		file, err := a.read()
		if err != nil {
			return err
		}
		from, err := momentFlag("since", *since, file.Plan)
		if err != nil {
			return err
		}
		if from.After(time.Now()) {
			return usage("--since: %q is in the future", "--since：%q 是将来的时间", *since)
		}
		ctx := command.Context()
		return a.readHistory(ctx, file, func(s *store.Store) error {
			plan, err := file.Beside(ctx, s.Reader)
			if err != nil {
				return err
			}
			a.language = plan.Language
			return work(ctx, history{s, plan, from}, args)
		})
	}
}

// readHistory is like readStore, and says so if there is no database yet.
func (a *app) readHistory(ctx context.Context, file *config.File, read func(*store.Store) error) error {
	opened := false
	err := readStore(ctx, file, func(s *store.Store) error { opened = true; return read(s) })
	if err == nil && !opened {
		a.err.line(plain(a.say("There is no history yet. It starts with `radar scan` or `radar serve`.", "还没有历史记录。运行 `radar scan` 或 `radar serve` 后即开始记录。")))
	}
	return err
}

func sinceFlag(command *cobra.Command, into *string, fallback string) {
	command.Flags().StringVar(into, "since", "", "from this `time`: a date, a date and time, or a span back from now such as 30d (default "+fallback+")")
}

func (h history) group(id string) (*config.Group, error) {
	if g := h.plan.Group(id); g != nil {
		return g, nil
	}
	return nil, usage("no group %q%s", "没有分组 %q%s", id, config.Hint(id, groupIDs(h.plan)))
}

// printObject writes one line of JSON.
func printObject[T any](out *terminal, value T) error {
	return export.Lines(out).Encode(value)
}

// momentFlag reads a flag's time; an empty one is the zero time.
func momentFlag(name, text string, plan *config.Plan) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	at, err := config.ParseMoment(text, time.Now(), plan.Zone)
	if err != nil {
		return at, usage("--%s: %s", "--%s：%s", name, radar.Explain(err))
	}
	return at, nil
}
