package config

import (
	"context"

	"plfm-radar/internal/store"
)

// Compile returns the targets that one definition outside the file would give in the plan: one, or a search's terms.
func (p *Plan) Compile(d store.Definition) ([]*Target, error) {
	plan, err := p.following([]store.Definition{d}).result()
	if err != nil {
		return nil, err
	}
	return plan.Named(d.Name), nil
}

// Replace gives a target outside the file a definition that was worked out under the settings of a plan; also runs
// in the same transaction. Replace fails with ErrStale if old is not what is stored, or if the settings have changed.
func (l *Live) Replace(ctx context.Context, under *Plan, old, d store.Definition, also func(context.Context, store.Tx) error) error {
	compile := func(plan *Plan) (*draft, error) {
		current := plan.definition(old.Kind, old.Name)
		sameSettings := plan.basis == under.basis || alike(plan.basis.settings, under.basis.settings)
		if current == nil || *current != old || !sameSettings {
			return nil, ErrStale
		}
		replaced := newDraft(plan)
		return replaced, replaced.revise([]key{keyOf(&old)}, []entry{entryOf(d)})
	}
	// If this is lost in a power cut, so is every scan after it, and the next one makes it again.
	_, err := l.save(ctx, saving{compile: compile, write: l.store.WriteRoutine, also: also})
	return err
}
