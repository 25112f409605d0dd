package scan

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// recognise scans a target of the kind auto: it works out what the address is, saves that, and takes the baseline
// from the same reply. The definition is saved first and leaves the target due, so a crash in between loses nothing.
func (s *Scanner) recognise(ctx context.Context, job Job) (Result, error) {
	job.fetched = map[string]fetch.Reply{}
	// The second try is for a definition or settings that changed under the first.
	for range 2 {
		var recognised *config.Target
		result, err := s.attempt(ctx, job, func(r *run) (result Result, err error) {
			if later := r.postponed(); job.OnlyIfDue && !later.IsZero() {
				return Result{DueAt: later}, nil
			}
			recognised, result, err = r.recognise(ctx)
			return result, err
		})
		if recognised != nil {
			job.Target, job.OnlyIfDue = recognised, false
			return s.Scan(ctx, job)
		}
		if !errors.Is(err, config.ErrStale) {
			return result, err
		}
		if err := s.Live.Refresh(ctx); err != nil {
			return Result{}, err
		}
		job.Plan = s.Live.Plan()
		if job.Target = job.Plan.Target(job.Target.ID); job.Target == nil {
			break
		}
		if job.Target.Kind() != radar.KindAuto {
			return s.Scan(ctx, job)
		}
	}
	return Result{}, store.ErrConflict
}

// recognise saves what the target's address is, and returns the target that this gives; or records why it cannot be told yet.
func (r *run) recognise(ctx context.Context) (recognised *config.Target, result Result, err error) {
	old, err := r.definition(ctx)
	if err != nil {
		return nil, result, err
	}
	switch found, err := r.survey(ctx, old); {
	case err != nil:
		result, err = r.fail(ctx, err)
		return nil, result, err
	case found.target == nil:
		r.broken(cmp.Or(found.defect, nothingFits))
		result, err = r.finish(ctx)
		return nil, result, err
	default:
		if err := r.save(ctx, old, found); err != nil {
			return nil, result, err
		}
		return found.target, result, nil
	}
}

var nothingFits = extract.Unreadable(radar.Say("nothing on the page can be watched", "页面上没有可监测的内容"))

func (r *run) save(ctx context.Context, old store.Definition, found finding) error {
	return r.Live.Replace(ctx, r.Plan, old, found.definition, func(ctx context.Context, tx store.Tx) error {
		status, _, err := tx.Status(ctx, r.Target.ID)
		if err != nil {
			return err
		}
		status.Memory.Jar, status.Memory.Guessed = r.status.Memory.Jar, ""
		if found.weak {
			status.Memory.Guessed = found.target.Fingerprint
		}
		return tx.SaveStatus(ctx, status)
	})
}

// definition returns the target's stored one. It fails with config.ErrStale if the job was made from another.
func (r *run) definition(ctx context.Context) (store.Definition, error) {
	d, found, err := r.Store.Definition(ctx, store.KindTarget, config.DefinitionOf(r.Target.ID))
	if err != nil {
		return d, err
	}
	if !found || d.Origin == store.OriginFile {
		return d, config.ErrStale
	}
	if t, err := r.compile(d); err != nil || t.Fingerprint != r.Target.Fingerprint {
		return d, config.ErrStale
	}
	return d, nil
}

// compile returns the target as a definition would have it.
func (r *run) compile(d store.Definition) (*config.Target, error) {
	targets, err := r.Plan.Compile(d)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(targets, func(t *config.Target) bool { return t.ID == r.Target.ID })
	if i < 0 {
		return nil, config.ErrStale
	}
	return targets[i], nil
}
