package scan

import (
	"context"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/scan/noise"
)

// looksApart is how many good scans lie between two second looks, which bounds their cost on a page that is always changing.
const looksApart = 24

// lookAgain fetches a page or a JSON document once more, and returns the places that differ already.
// A look that fails finds none, so that their changes are told.
func (r *run) lookAgain(ctx context.Context) []string {
	shape, read := r.state.Shape, r.status.Memory.Reads
	isRecent := r.state.Looked > 0 && read-r.state.Looked < looksApart
	if isRecent || r.Target.Push != nil || !shape.WholePage && !shape.WholeJSON {
		return nil
	}
	r.state.Looked = read
	var turn fetch.Turn
	if r.Target.ObeyRobots {
		turn.Permit = r.permit
	}
	reply, err := r.get(ctx, r.Target.Request, turn)
	if err != nil || reply.Incomplete != nil {
		return nil
	}
	r.readers <- struct{}{}
	defer func() { <-r.readers }()
	again := r.Target.Extractor.Extract(reply.Document, r.at)
	if !again.Defect.IsZero() {
		return nil
	}
	return noise.Fleeting(r.state.Snapshot, again.Snapshot, shape, r.at)
}
