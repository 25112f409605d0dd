package scan

import (
	"context"
	"slices"
	"strings"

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
	own := rules
	own.Edit = own.Edit.Gaining(r.state.Shape, rules.Shape)
	var bare *radar.Snapshot
	rules.Edit, bare = r.editOfFrames(reply.Document, rules)
	edit := rules.Edit.Gaining(r.state.Shape, rules.Shape)
	_ = panics.Catch(func() error { // the old reply stays until a scan succeeds, so it must not fail them all
		switch again := r.Target.Extractor.Extract(reply.Document, reply.At); {
		case !again.Defect.IsZero():
		case r.Target.Pages > 1: // only the first is stored, and it stands for the others
			edit = diff.EditOfReading(r.state.Snapshot, again.Snapshot, rules)
		default:
			r.state.Snapshot = diff.Compare(r.state.Snapshot, again.Snapshot, rules).Next
			if bare != nil {
				r.unframed = diff.Compare(r.state.Snapshot, *bare, own).Events
			}
		}
		return nil
	})
	return edit, nil
}

// rereadEdited reads the last reply under rules that were edited since, so that a change of the site's is not put down to the edit.
// It reports whether that reading took the state's place. It cannot if the last scan's reply was not stored.
func (r *run) rereadEdited(ctx context.Context, rules diff.Rules) (taken bool) {
	memory := &r.status.Memory
	isRepair := r.announced(radar.Broken)
	isOneReply := r.Target.Push == nil && len(r.more) == 0
	sameIgnored := slices.Equal(r.state.Ignored, rules.Ignore.Patterns())
	if memory.Rules == r.Target.Fingerprint || rules.Edit.IsBaseline() {
		return false
	}
	if isRepair || !isOneReply || !sameIgnored {
		return false
	}
	last := r.lastReply(ctx)
	if r.digestOf(last) != memory.Digest {
		return false
	}
	_ = panics.Catch(func() error { // without this reading, the edited parts start a new baseline
		if again := r.Target.Extractor.Extract(last, r.last.At); again.Defect.IsZero() {
			r.state.Snapshot, taken = diff.Compare(r.state.Snapshot, again.Snapshot, rules).Next, true
		}
		return nil
	})
	return taken
}

// withUnframed adds the changes and new rows outside the frames, where excusing the frames has hidden them.
func (r *run) withUnframed(events []radar.Event) []radar.Event {
	type subject struct{ item, field string }
	told := map[subject]bool{}
	for _, e := range events {
		told[subject{e.Item, e.Field}] = true
	}
	for _, e := range r.unframed {
		isArrival := e.Type == radar.Added && e.IsWholeItem()
		if (e.Item == "" || isArrival) && !told[subject{e.Item, e.Field}] {
			events = append(events, e)
		}
	}
	return events
}

// wasStub reports whether the stored reply only led to the present one. Its headers are
// not stored, so a very short page at the target's own address is taken for a stub too.
func (r *run) wasStub(stored radar.Document) bool {
	const veryShort = 1 << 10
	isBrief := len(stored.Body) < veryShort && r.landing(stored) == "" && !strings.Contains(stored.ContentType, "json")
	return stored.URL != r.reply.URL && (isBrief || extract.Forward(stored, r.Target.Rules.Encoding, "") != nil)
}

// editOfFrames excuses what the reply owes to its frames and shadow trees, if the stored one was taken without them.
// It also gives the reply's reading without them, if it has one.
func (r *run) editOfFrames(stored radar.Document, rules diff.Rules) (diff.Edit, *radar.Snapshot) {
	bare, framed := extract.WithoutFrames(r.reply)
	if _, hadThem := extract.WithoutFrames(stored); hadThem || !framed {
		return rules.Edit, nil
	}
	without := r.Target.Extractor.Extract(bare, r.at)
	with := r.Target.Extractor.Extract(r.reply, r.at)
	edit := diff.EditOfReading(without.Snapshot, with.Snapshot, rules)
	if !without.Defect.IsZero() {
		return edit, nil
	}
	return edit, &without.Snapshot
}
