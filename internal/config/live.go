package config

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"plfm-radar/internal/store"
)

// Live follows the plan in the database, which is the one that every process works from.
type Live struct {
	store *store.Store
	// adopt is told of each plan whose settings may be new, before anyone else sees it.
	adopt func(*Plan)
	plan  atomic.Pointer[Plan]
	// mu puts one plan in force at a time, and guards the fields below.
	mu sync.Mutex
	// variables hold for this process alone, whose file is not the stored one.
	variables override
	// served are the variables of this process, if it is a server.
	served override
}

// NewLive returns a Live with no plan until Apply or Refresh is called. Each plan with new settings is passed to adopt.
func NewLive(s *store.Store, adopt func(*Plan)) *Live { return &Live{store: s, adopt: adopt} }

// Plan returns the plan as of the latest change or refresh.
func (l *Live) Plan() *Plan { return l.plan.Load() }

func (l *Live) enforce(plan *Plan) {
	if old := l.Plan(); old == nil || old.basis != plan.basis {
		l.adopt(plan)
	}
	l.plan.Store(plan)
}

// Refresh takes in what other processes have changed.
func (l *Live) Refresh(ctx context.Context) error {
	generation, err := l.store.Generation(ctx)
	if current := l.Plan(); err != nil || current != nil && current.Generation == generation {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.refresh(ctx)
}

func (l *Live) refresh(ctx context.Context) error {
	if err := l.restoreVariables(ctx); err != nil {
		return err
	}
	plan, err := l.latest(ctx)
	if _, invalid := errors.AsType[Mistakes](err); invalid {
		return fmt.Errorf("the stored plan is not valid: %w", err)
	}
	if err == nil {
		l.enforce(plan)
	}
	return err
}

// latest compiles what has changed since the plan in force.
func (l *Live) latest(ctx context.Context) (*Plan, error) {
	current := l.Plan()
	if current == nil {
		return l.variables.load(ctx, l.store.Reader, nil)
	}
	changes, err := l.store.PlanChanges(ctx, current.Generation)
	switch {
	case err != nil || changes.Generation == current.Generation:
		return current, err
	case !changes.Known:
		return l.variables.load(ctx, l.store.Reader, current)
	}
	changed, err := l.variables.over(changes.Definitions)
	if err != nil {
		return nil, err
	}
	c := current.following(changed)
	plan, err := c.result()
	if err != nil {
		return nil, err
	}
	plan.Generation = changes.Generation
	return plan, c.recallDeparted(ctx, l.store.Reader, changed)
}

// load returns the plan of all the stored definitions under the variables. It reuses what it can of another, if any.
func (o override) load(ctx context.Context, r store.Reader, other *Plan) (*Plan, error) {
	// The generation is read first: if the definitions change in between, the next refresh catches up.
	generation, err := r.Generation(ctx)
	if err != nil {
		return nil, err
	}
	stored, err := r.Definitions(ctx)
	if err != nil {
		return nil, err
	}
	stored, err = o.over(stored)
	if err != nil {
		return nil, err
	}
	plan, err := other.matching(stored)
	if err != nil {
		return nil, err
	}
	plan.Generation = generation
	return plan, plan.recall(ctx, r)
}

func parseStored(stored []store.Definition) ([]entry, error) {
	entries := make([]entry, len(stored))
	var p parser
	for i, d := range stored {
		entries[i] = entryOf(d)
		entries[i].node = p.parse([]byte(d.Body))
	}
	if len(p.mistakes) > 0 {
		return nil, p.mistakes
	}
	return entries, nil
}
