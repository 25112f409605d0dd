package config

import (
	"context"
	"errors"
	"iter"
	"slices"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Revision is what some edits make of a plan.
type Revision struct {
	Before, After *Plan
	// touched holds the ids of the target definitions that may be compiled otherwise. Both plans share all other targets.
	touched []string
	// edited holds the definitions that are stored, and nil for those that are removed.
	edited map[key]*store.Definition
}

// Replacement is one definition before and after an edit. The version that does not exist is nil.
type Replacement struct {
	Kind          store.DefinitionKind
	ID            string
	Before, After *store.Definition
}

// Replacements returns what the edits store or remove, in no order.
func (r Revision) Replacements() iter.Seq[Replacement] {
	return func(yield func(Replacement) bool) {
		for k, after := range r.edited {
			if !yield(Replacement{k.kind, k.name, r.Before.definition(k.kind, k.name), after}) {
				return
			}
		}
	}
}

// Was returns the targets that the edits may have changed or removed, as they were.
func (r Revision) Was() []*Target { return r.touchedIn(r.Before) }

// Now returns the targets that the edits may have changed or added, as they will be.
func (r Revision) Now() []*Target { return r.touchedIn(r.After) }

func (r Revision) touchedIn(p *Plan) (targets []*Target) {
	for _, id := range r.touched {
		targets = append(targets, p.targets.all(byDefinition, id)...)
	}
	slices.SortFunc(targets, InOrder)
	return slices.Compact(targets)
}

// draft is a change that is compiled and not yet stored. It is made outside the transaction that stores it.
type draft struct {
	Revision
	warnings Mistakes
}

// errBehind means that a draft must be made again, since what it rests on has changed.
var errBehind = errors.New("the plan has changed")

// newDraft starts one that changes nothing.
func newDraft(plan *Plan) *draft {
	return &draft{Revision: Revision{Before: plan, After: plan, edited: map[key]*store.Definition{}}}
}

// revise compiles more changes into the draft.
func (d *draft) revise(gone []key, added []entry) error {
	for _, k := range gone {
		d.edited[k] = nil
	}
	for _, e := range added {
		d.edited[keyOf(e.stored)] = e.stored
	}
	c := d.After.revise(gone, added)
	if len(c.mistakes) > 0 {
		return c.mistakes
	}
	d.After = c.plan
	d.touched = append(d.touched, c.touched...)
	if d.warnings == nil {
		d.warnings = c.warnings
	}
	return nil
}

// pinLogins adds the change of the settings that the first use of a template's login calls for.
func (d *draft) pinLogins() error {
	settings, err := d.After.pinned()
	if settings == nil || err != nil {
		return err
	}
	return d.revise([]key{keyOf(settings)}, []entry{entryOf(*settings)})
}

// catchUp takes in the edits of other targets that were stored since the draft was begun, so that a long
// import is not begun again for each. It fails with errBehind if anything else has changed.
func (d *draft) catchUp(ctx context.Context, r store.Reader) error {
	changes, err := r.PlanChanges(ctx, d.Before.Generation)
	if err != nil || changes.Generation == d.Before.Generation {
		return err
	}
	if !changes.Known || slices.ContainsFunc(changes.Definitions, d.restsOn) {
		return errBehind
	}
	before, after := d.Before.following(changes.Definitions), d.After.following(changes.Definitions)
	if len(before.mistakes)+len(after.mistakes) > 0 {
		return errBehind
	}
	d.Before, d.After = before.plan, after.plan
	d.Before.Generation = changes.Generation
	d.touched = append(d.touched, after.touched...)
	if err := before.recallDeparted(ctx, r, changes.Definitions); err != nil {
		return err
	}
	return d.pinLogins()
}

// restsOn reports whether the draft might be another, had a definition been stored before it was begun.
func (d *draft) restsOn(other store.Definition) bool {
	_, edited := d.edited[keyOf(&other)]
	own := d.After.definition(other.Kind, other.Name)
	concernsFile := isFromFile(other) || own != nil && isFromFile(*own)
	return edited || other.Kind != store.KindTarget || concernsFile
}

// save stores the edited definitions.
func (d *draft) save(ctx context.Context, tx store.Tx) error {
	var put, removed []store.Definition
	var added []store.NewTarget
	for k, definition := range d.edited {
		switch {
		case definition == nil:
			removed = append(removed, store.Definition{Kind: k.kind, Name: k.name})
		case k.kind == store.KindTarget && d.Before.definition(k.kind, k.name) == nil:
			added = append(added, store.NewTarget{Definition: definition, Title: titleOf(k.name, d.After.Name(k.name))})
		default:
			put = append(put, *definition)
		}
	}
	slices.SortFunc(added, func(a, b store.NewTarget) int { return a.Position - b.Position })
	return tx.ChangeDefinitions(ctx, put, removed, added...)
}

// enrolTerms makes a search's new or edited terms due. The store does that only for whole definitions.
func enrolTerms(ctx context.Context, tx store.Tx, targets []*Target) error {
	for _, t := range targets {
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

// saving is how a draft is made and stored.
type saving struct {
	// compile makes it from the plan in force.
	compile func(*Plan) (*draft, error)
	// slow is true if that may take so long that other edits should not wait for it.
	slow bool
	// write is the store's Write or WriteRoutine, and review and also run in its transaction, before and after the saving.
	write  func(context.Context, func(context.Context, store.Tx) error) error
	review Review
	also   func(context.Context, store.Tx) error
}

// save compiles a draft, stores it unless what it rests on has changed meanwhile, and puts its plan in force.
func (l *Live) save(ctx context.Context, s saving) (*draft, error) {
	for {
		if d, err := l.trySaving(ctx, s); !errors.Is(err, errBehind) {
			return d, err
		}
	}
}

func (l *Live) trySaving(ctx context.Context, s saving) (d *draft, err error) {
	if s.slow {
		if err := l.Refresh(ctx); err != nil {
			return nil, err
		}
		d, err = s.compile(l.Plan())
		if err != nil {
			return nil, err
		}
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.refresh(ctx); err != nil {
		return nil, err
	}
	switch {
	case !s.slow:
		d, err = s.compile(l.Plan())
	case d.Before.basis != l.Plan().basis:
		err = errBehind
	default:
		err = d.catchUp(ctx, l.store.Reader) // which leaves little of that to the transaction
	}
	if err != nil {
		return nil, err
	}
	if err := s.write(ctx, func(ctx context.Context, tx store.Tx) error { return s.commit(ctx, tx, d) }); err != nil {
		return nil, err
	}
	l.enforce(d.After)
	return d, nil
}

func (s saving) commit(ctx context.Context, tx store.Tx, d *draft) (err error) {
	if err := d.catchUp(ctx, tx.Reader); err != nil {
		return err
	}
	if s.review != nil {
		if err := s.review(ctx, tx, d.Revision); err != nil {
			return err
		}
	}
	if err := d.save(ctx, tx); err != nil {
		return err
	}
	if err := d.settle(ctx, tx); err != nil {
		return err
	}
	d.After.Generation, err = tx.Generation(ctx)
	if err != nil || s.also == nil {
		return err
	}
	return s.also(ctx, tx)
}
