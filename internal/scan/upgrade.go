package scan

import (
	"context"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/signal/diff"
)

// upgraded reports whether the state is another release's reading, and can be read again.
// That of a pushed list cannot: it is the sum of many documents.
func (r *run) upgraded() bool {
	pushedList := r.Target.Push != nil && len(r.Target.Judging.Shape.KeyFields) > 0
	return r.state.Extractor != extract.Version && !r.baseline && !pushedList
}

// reread reads the stored reply as this release does, so that our changes do not look like the site's.
// It puts that reading in the state's place, and returns the edit to compare under.
func (r *run) reread(ctx context.Context, rules diff.Rules) (diff.Edit, error) {
	reply, found, err := r.Store.LatestReply(ctx, r.status.Row, false)
	if err != nil || !found {
		return diff.Baseline(), err
	}
	if r.wasStub(reply.Document) {
		return diff.Baseline(), nil
	}
	rules.Edit = r.editOfFrames(reply.Document, rules)
	edit := rules.Edit.Gaining(r.state.Shape, rules.Shape)
	_ = panics.Catch(func() error { // the old reply stays until a scan succeeds, so it must not fail them all
		switch again := r.Target.Extractor.Extract(reply.Document, reply.At); {
		case !again.Defect.IsZero():
		case r.Target.Pages > 1: // only the first is stored, and it stands for the others
			edit = diff.EditOfReading(r.state.Snapshot, again.Snapshot, rules)
		default:
			r.state.Snapshot = diff.Compare(r.state.Snapshot, again.Snapshot, rules).Next
		}
		return nil
	})
	return edit, nil
}

// wasStub reports whether the stored reply only led to the present one. Its headers are
// not stored, so a very short page from another address is taken for a stub too.
func (r *run) wasStub(stored radar.Document) bool {
	const veryShort = 1 << 10
	return stored.URL != r.reply.URL && (len(stored.Body) < veryShort || extract.Forward(stored, r.Target.Rules.Encoding, "") != nil)
}

// editOfFrames excuses what the reply owes to its frames and shadow trees, if the stored one was taken without them.
func (r *run) editOfFrames(stored radar.Document, rules diff.Rules) diff.Edit {
	bare, framed := extract.WithoutFrames(r.reply)
	if _, hadThem := extract.WithoutFrames(stored); hadThem || !framed {
		return rules.Edit
	}
	without := r.Target.Extractor.Extract(bare, r.at)
	with := r.Target.Extractor.Extract(r.reply, r.at)
	return diff.EditOfReading(without.Snapshot, with.Snapshot, rules)
}
