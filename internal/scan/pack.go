package scan

import (
	"context"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/store"
)

// pack readies what the scan keeps of its state and reply.
func (r *run) pack(ctx context.Context) (store.Packed, error) {
	switch {
	case r.log.Outcome == radar.ScanBroken:
		return store.PackBrokenReply(r.status.Row, r.at, r.status.ReadAt, r.reply), nil
	case !r.saveState:
		return store.Packed{}, nil
	case !r.diff.Changed:
		return store.PackState(r.status.Row, r.state)
	case r.Target.Push != nil:
		return r.Store.PackPushedList(ctx, r.status.Row, r.at, r.state, r.reply)
	default:
		return r.Store.PackSnapshot(ctx, r.status.Row, r.at, r.state, r.reply)
	}
}

// shortened is an event as it is stored and told, once it has been judged by its whole texts.
func (r *run) shortened(e radar.Event) radar.Event {
	if r.Target.FullText && e.Item != "" && e.Field == "" {
		return r.withExcerpts(e) // the text behind an item's link is in no snapshot
	}
	return diff.Shorten(e, Judging(r.Target, nil).FirstMentions())
}
