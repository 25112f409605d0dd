package config

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"plfm-radar/internal/store"
)

// Live follows the plan in the database, which is the one that every process works from.
type Live struct {
	store *store.Store
	plan  atomic.Pointer[Plan]
	// mu makes one change or refresh at a time.
	mu sync.Mutex
}

// NewLive returns a Live with no plan until Apply or Refresh is called.
func NewLive(s *store.Store) *Live { return &Live{store: s} }

// Plan returns the plan as of the latest change or refresh.
func (l *Live) Plan() *Plan { return l.plan.Load() }

// Apply makes a file's definitions the stored ones of its origin. If they do
// not fit with those of other origins, it returns Mistakes and changes nothing.
func (l *Live) Apply(ctx context.Context, file *File) error {
	return l.change(ctx, func(ctx context.Context, tx store.Tx, stored []store.Definition) (*Plan, error) {
		wanted := file.definitions
		if file.Absent {
			// A command run from another folder must not wipe out what the file defined.
			if slices.ContainsFunc(stored, func(d store.Definition) bool { return d.Origin == store.OriginFile && d.Kind != store.KindSettings }) {
				return compileStored(stored)
			}
		}
		others := slices.DeleteFunc(stored, func(d store.Definition) bool { return d.Origin == store.OriginFile })
		plan := new(*file.Plan)
		if len(others) > 0 {
			var err error
			if plan, err = compileStored(slices.Concat(wanted, others)); err != nil {
				return nil, clash(file.Path, err)
			}
		}
		return plan, tx.ReplaceDefinitions(ctx, store.OriginFile, wanted)
	})
}

// clash words the mistakes that only appear beside definitions from outside the file.
func clash(path string, err error) error {
	mistakes, _ := err.(Mistakes) //nolint:errorlint // compileStored never wraps it
	for i := range mistakes {
		mistakes[i].File = path
		mistakes[i].Message += "; this concerns what was made in the dashboard or by a command (see `radar list`)"
	}
	return err
}

// change runs edit on the stored definitions in one transaction, and adopts the plan that it returns.
func (l *Live) change(ctx context.Context, edit func(context.Context, store.Tx, []store.Definition) (*Plan, error)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	var plan *Plan
	err := l.store.Write(ctx, func(ctx context.Context, tx store.Tx) error {
		stored, err := tx.Definitions(ctx)
		if err != nil {
			return err
		}
		if plan, err = edit(ctx, tx, stored); err != nil {
			return err
		}
		plan.Generation, err = tx.Generation(ctx)
		return err
	})
	if err == nil {
		l.plan.Store(plan)
	}
	return err
}

// Refresh compiles the stored definitions again if another process has changed them.
func (l *Live) Refresh(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	// The generation is read first: if the definitions change in between, the next refresh catches up.
	generation, err := l.store.Generation(ctx)
	if current := l.Plan(); err != nil || current != nil && current.Generation == generation {
		return err
	}
	stored, err := l.store.Definitions(ctx)
	if err != nil {
		return err
	}
	plan, err := compileStored(stored)
	if err != nil {
		return fmt.Errorf("the stored plan is not valid: %w", err)
	}
	plan.Generation = generation
	l.plan.Store(plan)
	return nil
}

func parseStored(stored []store.Definition) ([]entry, error) {
	entries := make([]entry, len(stored))
	var p parser
	for i, d := range stored {
		entries[i] = entry{kind: d.Kind, origin: d.Origin, node: p.parse([]byte(d.Body))}
	}
	if len(p.mistakes) > 0 {
		return nil, p.mistakes
	}
	return entries, nil
}

func compileStored(stored []store.Definition) (*Plan, error) {
	entries, err := parseStored(stored)
	if err != nil {
		return nil, err
	}
	c := compile(entries)
	if len(c.mistakes) > 0 {
		return nil, c.mistakes
	}
	return c.plan, nil
}
