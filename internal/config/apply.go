package config

import (
	"context"
	"errors"
	"maps"
	"reflect"
	"slices"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// application is what becomes of a file.
type application struct {
	plan *Plan
	// file, if not nil, has the definitions to store, and note what to say of the server.
	file *File
	note *server
	// replacements are what the file changes.
	replacements []Replacement
	// variables hold for this process alone, and served are its own if it is a server.
	variables, served override
}

// Apply makes a file's definitions the stored ones of its origin. If they do
// not fit with those of other origins, it returns Mistakes and changes nothing.
func (l *Live) Apply(ctx context.Context, file *File) error {
	return l.apply(ctx, func(stored []store.Definition, _ *server) (application, error) { return file.applied(stored) })
}

// apply has decide compile a plan, given the stored definitions and any running server, and then stores the outcome.
func (l *Live) apply(ctx context.Context, decide func([]store.Definition, *server) (application, error)) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for {
		if err := l.tryApplying(ctx, decide); !errors.Is(err, errBehind) {
			return err
		}
	}
}

func (l *Live) tryApplying(ctx context.Context, decide func([]store.Definition, *server) (application, error)) error {
	if err := l.restoreVariables(ctx); err != nil {
		return err
	}
	generation, err := l.store.Generation(ctx)
	if err != nil {
		return err
	}
	stored, running, err := storedState(ctx, l.store.Reader)
	if err != nil {
		return err
	}
	a, err := decide(stored, running)
	if err != nil {
		return err
	}
	a.plan.Generation = generation
	if a.file != nil {
		a.replacements = a.file.replacements(stored)
	}
	if err := a.plan.recall(ctx, l.store.Reader); err != nil {
		return err
	}
	d := newDraft(a.plan)
	if err := d.pinLogins(); err != nil {
		return err
	}
	err = l.store.Write(ctx, func(ctx context.Context, tx store.Tx) error {
		latest, err := runningServer(ctx, tx.Reader)
		if err != nil {
			return err
		}
		if !reflect.DeepEqual(latest, running) {
			return errBehind
		}
		return a.commit(ctx, tx, d)
	})
	if err == nil {
		l.variables = a.variables
		l.served = a.served
		l.enforce(d.After)
	}
	return err
}

func (a application) commit(ctx context.Context, tx store.Tx, d *draft) (err error) {
	if err := d.catchUp(ctx, tx.Reader); err != nil {
		return err
	}
	if a.note != nil {
		if err := a.note.save(ctx, tx); err != nil {
			return err
		}
	}
	if a.file != nil {
		if err := tx.ReplaceDefinitions(ctx, store.OriginFile, a.file.definitions); err != nil {
			return err
		}
		if err := recordFile(ctx, tx, a.replacements, d.After); err != nil {
			return err
		}
	}
	if err := d.save(ctx, tx); err != nil {
		return err
	}
	if err := d.After.settleAll(ctx, tx); err != nil {
		return err
	}
	d.After.Generation, err = tx.Generation(ctx)
	return err
}

func storedState(ctx context.Context, r store.Reader) ([]store.Definition, *server, error) {
	stored, err := r.Definitions(ctx)
	if err != nil {
		return nil, nil, err
	}
	running, err := runningServer(ctx, r)
	return stored, running, err
}

// applied puts the file's definitions in place of the stored ones of its origin.
func (f *File) applied(stored []store.Definition) (application, error) {
	if f.leaves(stored) {
		return f.kept(stored)
	}
	plan, err := f.beside(stored)
	return application{plan: plan, file: f}, err
}

// kept works from the stored definitions in place of the file's, with this process's variables over them.
func (f *File) kept(stored []store.Definition) (application, error) {
	stored, err := f.variables.over(stored)
	if err != nil {
		return application{}, err
	}
	plan, err := f.Plan.matching(stored)
	return application{plan: plan, variables: f.variables}, err
}

// Beside returns the plan that the file would give, with the variables of any running server, and changes nothing.
func (f *File) Beside(ctx context.Context, r store.Reader) (*Plan, error) {
	stored, running, err := storedState(ctx, r)
	if err != nil {
		return nil, err
	}
	a, err := f.wouldGive(stored, running)
	if err != nil {
		return nil, err
	}
	return a.plan, a.plan.recall(ctx, r)
}

func (f *File) wouldGive(stored []store.Definition, running *server) (a application, err error) {
	if f.leaves(stored) || f.Absent && running != nil {
		return f.kept(stored)
	}
	if running != nil {
		maps.Copy(running.Variables, f.variables)
		f, err = f.with(running.Variables)
		if err != nil {
			return a, err
		}
	}
	a.plan, err = f.beside(stored)
	return a, err
}

func isFromFile(d store.Definition) bool { return d.Origin == store.OriginFile }

// leaves is true for a missing file, as in another folder, which must not wipe out what a file defined.
func (f *File) leaves(stored []store.Definition) bool {
	return f.Absent && slices.ContainsFunc(stored, func(d store.Definition) bool { return isFromFile(d) && d.Kind != store.KindSettings })
}

// beside adds the stored definitions of other origins to the file's plan.
func (f *File) beside(stored []store.Definition) (*Plan, error) {
	var others []entry
	for _, d := range stored {
		if !isFromFile(d) {
			others = append(others, entryOf(d))
		}
	}
	plan, err := f.Plan.revise(nil, others).result()
	if mistakes, ok := errors.AsType[Mistakes](err); ok {
		for i := range mistakes {
			mistakes[i].File, mistakes[i].Line = f.Path, 0
			mistakes[i].add(radar.Say("; this concerns what was made in the dashboard or by a command", "；这涉及在网页中或用命令添加的内容"))
		}
	}
	return plan, err
}
