package scan

import (
	"context"
	"errors"
	"fmt"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
)

// ErrNotBroken is Accept's answer for a target that has no broken reply to take.
var ErrNotBroken = errors.New("it is not broken, so there is nothing to accept")

// ErrNoBaseline is Accept's answer for a reply that cannot be read at all. radar.Explain gives the cause.
var ErrNoBaseline = errors.New("the reply cannot be a baseline")

// Accept takes a broken target's latest reply as its new baseline.
func (s *Scanner) Accept(ctx context.Context, job Job) (Result, error) {
	job.Claim = new(fetch.Claim)
	defer job.Claim.Release()
	r, err := s.begin(ctx, job)
	if err != nil {
		return Result{}, err
	}
	reply, found, err := s.Store.LatestReply(ctx, r.status.Row, true)
	if err != nil {
		return Result{}, err
	}
	if !found || r.status.Health != radar.HealthBroken {
		return Result{}, ErrNotBroken
	}
	r.accepting, r.status.Memory.Rules = true, ""
	if err := panics.Catch(func() error { return r.readInTurn(ctx, fetch.Reply{Document: reply.Document}) }); err != nil {
		return Result{}, err
	}
	if r.log.Outcome != radar.ScanOK {
		return Result{}, fmt.Errorf("%w: %w", ErrNoBaseline, r.log.Error.Err())
	}
	return r.finish(ctx)
}
