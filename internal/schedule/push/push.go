// Package push takes documents for push targets: signed webhooks, and entries of Redis streams.
package push

import (
	"context"
	"errors"
	"fmt"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
)

// patience is how long a document waits for the database. Senders give up after 10 s or so.
const patience = 4 * time.Second

var tooLarge = fmt.Sprintf("the document is over the limit of %d MiB", fetch.MaxBody>>20)

var errStopped = errors.New("the target is paused or disabled; send the document again later")

// Receiver records what arrives for push targets.
type Receiver struct {
	Live    *config.Live
	Scanner *scan.Scanner
}

// take records a document, unless the target has been stopped.
func (r Receiver) take(ctx context.Context, job scan.Job, doc radar.Document, receipt string) (scan.Result, error) {
	if err := r.ready(ctx, job.Target); err != nil {
		return scan.Result{}, err
	}
	return r.Scanner.Push(ctx, job, doc, receipt)
}

func (r Receiver) ready(ctx context.Context, t *config.Target) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	status, _, err := r.Scanner.Store.Status(ctx, t.ID)
	if err == nil && (status.Paused || !t.Enabled) {
		return errStopped
	}
	return err
}
