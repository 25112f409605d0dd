package api

import (
	"context"
	"time"

	"plfm-radar/internal/history/export"
	"plfm-radar/internal/history/stories"
	"plfm-radar/internal/radar"
)

// maxTimeline bounds the rankings that are read for one story.
const maxTimeline = 200

type storyRecord struct {
	ID       int64               `json:"id"`
	Items    []export.ItemRecord `json:"items" nullable:"false" doc:"The first one first, by the date of publication where there is one."`
	Sources  []string            `json:"sources" nullable:"false" doc:"The targets that carry it, in the same order."`
	Partial  bool                `json:"partial" doc:"True if one of its items is known to be in the archive."`
	Timeline []sightingRecord    `json:"timeline,omitempty" doc:"For a single story: how its first 200 items fared."`
}

type sightingRecord struct {
	Item   int64     `json:"item" doc:"The item's id."`
	Target string    `json:"target"`
	At     time.Time `json:"at" doc:"When it was published, or else first seen. A date without a time counts as the end of its day."`
	// The rest is for an entry of a ranking.
	Peak   radar.Value `json:"peak" doc:"Its best rank, or null outside a ranking."`
	PeakAt time.Time   `json:"peak_at,omitzero" required:"false"`
	Rank   radar.Value `json:"rank" doc:"Its rank now, or null."`
}

func storyOf(s stories.Story) storyRecord {
	items := each(s.Sightings, func(seen stories.Sighting) export.ItemRecord { return export.Item(seen.Item) })
	return storyRecord{ID: s.ID, Items: items, Sources: s.Sources(), Partial: s.Partial}
}

func (s *server) stories(ctx context.Context, in *Paging) (page[storyRecord], error) {
	view := s.view(ctx)
	found, err := stories.Browse(ctx, view.Store, view.Plan, in.from(), in.wanted())
	return paged(*in, found, func(s stories.Story) int64 { return s.ID }, storyOf), err
}

func (s *server) story(ctx context.Context, in *Numbered) (storyRecord, error) {
	view := s.view(ctx)
	found, err := stories.Timeline(ctx, view.Store, view.Plan, in.ID, s.now(), maxTimeline)
	if err == nil && len(found.Sightings) == 0 {
		err = missing("story", in.ID)
	}
	record := storyOf(found)
	for _, seen := range found.Sightings[:min(len(found.Sightings), maxTimeline)] {
		record.Timeline = append(record.Timeline, sightingRecord{
			Item: seen.ID, Target: seen.Target, At: seen.At.UTC().Truncate(time.Second),
			Peak: seen.Stay.Peak, PeakAt: seen.Stay.PeakAt.UTC().Truncate(time.Second), Rank: seen.Stay.Rank,
		})
	}
	return record, err
}
