package config

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Live follows the plan in the database, which is the one that every process works from.
type Live struct {
	store *store.Store
	// adopt is told of each new plan before anyone else sees it.
	adopt func(*Plan)
	plan  latest
	// mu makes one change or refresh at a time.
	mu sync.Mutex
	// variables hold for this process alone, whose file is not the stored one.
	variables override
	// served are the variables of this process, if it is a server.
	served override
}

// NewLive returns a Live with no plan until Apply or Refresh is called. Each new plan is passed to adopt.
func NewLive(s *store.Store, adopt func(*Plan)) *Live { return &Live{store: s, adopt: adopt} }

// Plan returns the plan as of the latest change or refresh.
func (l *Live) Plan() *Plan { return l.plan.Load() }

// Apply makes a file's definitions the stored ones of its origin. If they do
// not fit with those of other origins, it returns Mistakes and changes nothing.
func (l *Live) Apply(ctx context.Context, file *File) error {
	return l.change(ctx, func(ctx context.Context, tx store.Tx, stored []store.Definition) (*Plan, error) {
		return l.apply(ctx, tx, file, stored)
	})
}

func (l *Live) apply(ctx context.Context, tx store.Tx, file *File, stored []store.Definition) (*Plan, error) {
	if file.leaves(stored) {
		return l.keep(file, stored)
	}
	plan, err := file.beside(stored)
	if err != nil {
		return nil, err
	}
	l.variables = nil
	return plan, tx.ReplaceDefinitions(ctx, store.OriginFile, file.definitions)
}

// keep works from the stored definitions in place of a file's, with this process's variables over them.
func (l *Live) keep(file *File, stored []store.Definition) (*Plan, error) {
	l.variables = file.variables
	return l.variables.compile(stored)
}

// change runs edit on the stored definitions in one transaction, and adopts the plan that it returns.
func (l *Live) change(ctx context.Context, edit func(context.Context, store.Tx, []store.Definition) (*Plan, error)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.restoreVariables(ctx); err != nil {
		return err
	}
	var plan *Plan
	err := l.store.Write(ctx, func(ctx context.Context, tx store.Tx) error {
		stored, err := tx.Definitions(ctx)
		if err != nil {
			return err
		}
		if stored, err = l.variables.over(stored); err != nil {
			return err
		}
		if plan, err = edit(ctx, tx, stored); err != nil {
			return err
		}
		if err := enrolTerms(ctx, tx, plan); err != nil {
			return err
		}
		if err := pinLogins(ctx, tx, plan); err != nil {
			return err
		}
		if err := plan.settle(ctx, tx); err != nil {
			return err
		}
		plan.Generation, err = tx.Generation(ctx)
		return err
	})
	if err == nil {
		l.adopt(plan)
		l.plan.Store(plan)
	}
	return err
}

// enrolTerms makes a search's new or edited terms due. The store does that only for whole definitions.
func enrolTerms(ctx context.Context, tx store.Tx, plan *Plan) error {
	for _, t := range plan.Targets {
		if DefinitionOf(t.ID) == t.ID {
			continue
		}
		status, found, err := tx.Status(ctx, t.ID)
		if err == nil && (!found || status.Memory.Rules != t.Fingerprint && status.Health == radar.HealthOK) {
			err = tx.ScanNow(ctx, t.ID)
		}
		if err != nil {
			return err
		}
	}
	return nil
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
	if err := l.restoreVariables(ctx); err != nil {
		return err
	}
	stored, err := l.store.Definitions(ctx)
	if err != nil {
		return err
	}
	plan, err := l.variables.compile(stored)
	if err != nil {
		return fmt.Errorf("the stored plan is not valid: %w", err)
	}
	if err := plan.recall(ctx, l.store.Reader); err != nil {
		return err
	}
	plan.Generation = generation
	l.adopt(plan)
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

// compile compiles the stored definitions under the variables.
func (o override) compile(stored []store.Definition) (*Plan, error) {
	stored, err := o.over(stored)
	if err != nil {
		return nil, err
	}
	return compileStored(stored)
}

// Beside returns the plan that the file would give, with the variables of any running server, and changes nothing.
func (f *File) Beside(ctx context.Context, r store.Reader) (*Plan, error) {
	plan, err := f.wouldGive(ctx, r)
	if err != nil {
		return nil, err
	}
	return plan, plan.recall(ctx, r)
}

func (f *File) wouldGive(ctx context.Context, r store.Reader) (*Plan, error) {
	stored, err := r.Definitions(ctx)
	if err != nil {
		return nil, err
	}
	running, err := runningServer(ctx, r)
	if err != nil {
		return nil, err
	}
	if f.leaves(stored) || f.Absent && running != nil {
		return f.variables.compile(stored)
	}
	if running != nil {
		maps.Copy(running.Variables, f.variables)
		if f, err = f.with(running.Variables); err != nil {
			return nil, err
		}
	}
	return f.beside(stored)
}

func isFromFile(d store.Definition) bool { return d.Origin == store.OriginFile }

// leaves is true for a missing file, as in another folder, which must not wipe out what a file defined.
func (f *File) leaves(stored []store.Definition) bool {
	return f.Absent && slices.ContainsFunc(stored, func(d store.Definition) bool { return isFromFile(d) && d.Kind != store.KindSettings })
}

// beside compiles the file's definitions with the stored ones of other origins.
func (f *File) beside(stored []store.Definition) (*Plan, error) {
	others := slices.DeleteFunc(stored, isFromFile)
	if len(others) == 0 {
		return new(*f.Plan), nil
	}
	plan, err := compileStored(slices.Concat(f.definitions, others))
	if mistakes, ok := errors.AsType[Mistakes](err); ok {
		for i := range mistakes {
			mistakes[i].File, mistakes[i].Line = f.Path, 0
			mistakes[i].add(radar.Say("; this concerns what was made in the dashboard or by a command", "；这涉及在网页中或用命令添加的内容"))
		}
	}
	return plan, err
}
