package scan

import (
	"context"
	"errors"
	"slices"
	"time"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const (
	// maxPushedItems bounds the rows that a pushed list keeps for noticing edits.
	maxPushedItems = 1000
	// A push target with `stale_after` is looked at this often.
	silenceCheck = time.Minute
)

// ErrRepeat is Push's answer for a delivery that is already recorded.
var ErrRepeat = errors.New("this delivery is already recorded")

// Push records a document that arrived from outside, as a scan would. Receipt,
// if not empty, is the sender's id for the delivery. A document that cannot be
// read is kept, and the result's Outcome is then ScanBroken. It is ScanFailed after a panic.
func (s *Scanner) Push(ctx context.Context, job Job, doc radar.Document, receipt string) (Result, error) {
	if job.Claim == nil {
		job.Claim = new(fetch.Claim)
		defer job.Claim.Release()
	}
	for {
		result, err := s.attempt(ctx, job, func(r *run) (Result, error) {
			r.log.Bytes = len(doc.Body)
			if err := r.readInTurn(ctx, fetch.Reply{Document: doc}); err != nil {
				return Result{}, err
			}
			if r.log.Outcome == radar.ScanOK { // any other can be sent again once the rules are mended
				r.receipt = receipt
			}
			return r.finish(ctx)
		})
		// The loser of a race cannot be dropped like a scan: its document will not come again.
		if !errors.Is(err, store.ErrConflict) {
			return result, err
		}
	}
}

// keepUnmentioned adds to a pushed list the rows that it leaves out, which are not withdrawn.
// It forgets the oldest beyond the bound, and returns their keys.
func (r *run) keepUnmentioned(fresh *radar.Snapshot) (forgotten []string) {
	pushed := make(map[string]bool, len(fresh.Items))
	for _, item := range fresh.Items {
		pushed[item.Key] = true
	}
	r.state.Snapshot.Items = slices.DeleteFunc(r.state.Snapshot.Items, func(item radar.Item) bool {
		switch {
		case pushed[item.Key]:
		case len(fresh.Items) < maxPushedItems:
			fresh.Items = append(fresh.Items, item)
		default:
			forgotten = append(forgotten, item.Key)
			return true
		}
		return false
	})
	return forgotten
}

// listen is the scheduled scan of a push target: there is nothing to fetch, but its silence may be news.
func (r *run) listen(ctx context.Context) (result Result, err error) {
	result.DueAt = r.at.Add(silenceCheck)
	if r.OnlyIfDue && r.status.Paused {
		return result, nil
	}
	if r.checkStale(); len(r.health) == 0 {
		return result, nil
	}
	r.log.Outcome = radar.ScanOK
	recorded, err := r.finish(ctx)
	recorded.DueAt = result.DueAt
	return recorded, err
}

// SourceFailed records that a push target's stream cannot be read, as a failed fetch would be.
func (s *Scanner) SourceFailed(ctx context.Context, job Job, cause radar.Phrase) error {
	r, err := s.begin(ctx, job)
	if err == nil {
		r.failed(cause, nil)
		_, err = r.finish(ctx)
	}
	return err
}

// SourceIsBack ends what SourceFailed began, without waiting for a document.
func (s *Scanner) SourceIsBack(ctx context.Context, job Job) error {
	r, err := s.begin(ctx, job)
	if err == nil && r.status.Failures > 0 {
		r.succeeded()
		_, err = r.finish(ctx)
	}
	return err
}
