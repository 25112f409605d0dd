package config

import (
	"sync"
	"sync/atomic"
)

// latest holds the plan in force. Replaced targets are put into a copy of it only when someone asks for it,
// so that thousands of replacements in a row do not cost a copy each.
type latest struct{ state atomic.Pointer[amended] }

// amended is a plan, and the targets that have been replaced since it was made.
type amended struct {
	base       *Plan
	targets    []*Target
	generation int64

	merging sync.Once
	merged  atomic.Pointer[Plan]
}

// Load returns nil until there is a plan.
func (l *latest) Load() *Plan {
	a := l.state.Load()
	switch {
	case a == nil:
		return nil
	case len(a.targets) == 0:
		return a.base
	}
	a.merging.Do(func() {
		plan := a.base.with(a.targets)
		plan.Generation = a.generation
		a.merged.Store(plan)
	})
	return a.merged.Load()
}

// Store puts a whole plan in force.
func (l *latest) Store(plan *Plan) { l.state.Store(&amended{base: plan, generation: plan.Generation}) }

// amend returns the present state, for more targets to be added to. The caller holds the lock of the Live.
func (l *latest) amend() *amended {
	a := l.state.Load()
	if merged := a.merged.Load(); merged != nil {
		return &amended{base: merged, generation: a.generation}
	}
	return &amended{base: a.base, targets: a.targets, generation: a.generation}
}
