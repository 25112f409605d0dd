package scan

import (
	"context"
	"errors"
	"slices"

	"plfm-radar/internal/config"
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
		saved := false
		result, err := s.attempt(ctx, job, func(r *run) (Result, error) {
			if later := r.postponed(); job.OnlyIfDue && !later.IsZero() {
				return Result{DueAt: later}, nil
			}
			result, err := r.recognise(ctx)
			saved = err == nil && result.Target == ""
			return result, err
		})
		switch {
		case saved:
			job.OnlyIfDue = false
		case errors.Is(err, config.ErrStale):
			if err := s.Live.Refresh(ctx); err != nil {
				return Result{}, err
			}
		default:
			return result, err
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

// recognise saves what the target's address is, and returns no result; or records why that cannot be told yet.
func (r *run) recognise(ctx context.Context) (Result, error) {
	old, err := r.definition(ctx)
	if err != nil {
		return Result{}, err
	}
	found, err := r.survey(ctx, old)
	switch {
	case err != nil:
		return r.fail(ctx, err)
	case !found.defect.IsZero():
		r.broken(found.defect)
		return r.finish(ctx)
	}
	return Result{}, r.Live.Replace(ctx, old, found.definition, func(ctx context.Context, tx store.Tx) error {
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
