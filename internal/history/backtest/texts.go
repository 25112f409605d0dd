package backtest

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

// maxLookBack bounds the snapshots that are searched for an event's whole texts.
// The old one is in the snapshot before the event's own, or earlier if the change waited for `confirm`.
const maxLookBack = 12

// texts are those of a target's snapshots, from one moment backwards. The events of a scan come together, and share them.
type texts struct {
	target string
	at     time.Time
	wholes diff.Wholes
	// next is the moment to look at next, and looked how many snapshots were read.
	next   time.Time
	looked int
}

// withWholeTexts gives an event the texts that it was judged by. It keeps an excerpt whose snapshot is gone.
func (r *replay) withWholeTexts(ctx context.Context, e radar.Event) (radar.Event, error) {
	if len(e.Excerpts) == 0 || !readsTexts(r.targets[e.Target]) {
		return e, nil
	}
	if r.texts.target != e.Target || !r.texts.at.Equal(e.At) {
		r.texts = texts{target: e.Target, at: e.At, wholes: diff.Wholes{}, next: e.At}
	}
	for {
		restored, complete := r.texts.wholes.Restore(e)
		if complete || r.texts.looked == maxLookBack {
			return restored, nil
		}
		snapshot, err := r.reader.SnapshotBy(ctx, e.Target, r.texts.next)
		if err != nil || snapshot.ID == 0 {
			return restored, err
		}
		r.texts.wholes.Add(snapshot.Snapshot)
		r.texts.next = snapshot.At.Add(-time.Millisecond)
		r.texts.looked++
	}
}

func readsTexts(t *config.Target) bool {
	return hasRules(t) || hasKeywords(t) || t.Judging.QuietVersions
}

func hasKeywords(t *config.Target) bool {
	return slices.ContainsFunc(t.Groups, func(g *config.Group) bool { return g.Keywords != nil })
}
