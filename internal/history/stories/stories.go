// Package stories tells who had a piece of news first, and how it fared on each list.
package stories

import (
	"context"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/trend"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Story is the items that carry one piece of news: copies, and other headlines on the topic.
type Story struct {
	// ID is that of the item that was scanned first.
	ID int64
	// Sightings has the earliest first.
	Sightings []Sighting
	// Partial is true if an item is known to be in the archive, so that nobody can be called first.
	Partial bool
}

// Sighting is a story on one list.
type Sighting struct {
	store.Item
	// At is when it was published, or failing a date, when it was first seen.
	At time.Time
	// DayOnly is true if just the day is known. At is then the end of that day.
	DayOnly bool
	// Stay is zero outside a ranking, and unless Timeline read it.
	Stay trend.Stay
}

// Load reads a story. It has no sightings if there is none with the id.
func Load(ctx context.Context, r store.Reader, plan *config.Plan, id int64) (Story, error) {
	items, err := r.Story(ctx, id)
	s := Story{ID: id}
	if err == nil && len(items) > 0 && items[0].ID != id {
		s.Partial, err = r.IsArchived(ctx, id)
	}
	for _, item := range items {
		s.Sightings = append(s.Sightings, sighting(plan, item))
	}
	slices.SortStableFunc(s.Sightings, func(a, b Sighting) int { return a.At.Compare(b.At) })
	return s, err
}

// Timeline is Load with how the story fared in rankings up to now, for its earliest sightings up to a limit.
func Timeline(ctx context.Context, r store.Reader, plan *config.Plan, id int64, now time.Time, limit int) (Story, error) {
	s, err := Load(ctx, r, plan, id)
	for i := 0; i < min(len(s.Sightings), limit) && err == nil; i++ {
		seen := &s.Sightings[i]
		seen.Stay, err = trend.LoadStay(ctx, r, seen.Target, seen.Key, now.Add(time.Millisecond)) // a scan may be of this very moment
	}
	return s, err
}

// Browse returns a page of the stories that have more than one item, the latest first.
func Browse(ctx context.Context, r store.Reader, plan *config.Plan, before int64, limit int) ([]Story, error) {
	ids, err := r.Stories(ctx, before, limit)
	page := make([]Story, len(ids))
	for i := 0; i < len(ids) && err == nil; i++ {
		page[i], err = Load(ctx, r, plan, ids[i])
	}
	return page, err
}

// Sources returns the targets that carry the story, the first one first.
func (s Story) Sources() (targets []string) {
	for _, same := range radar.GroupBy(s.Sightings, func(seen Sighting) string { return seen.Target }) {
		targets = append(targets, same[0].Target)
	}
	return targets
}

func sighting(plan *config.Plan, item store.Item) Sighting {
	published, dated := item.Fields.Get(radar.FieldPublished).Time()
	zone := plan.Zone
	if t := plan.Target(item.Target); t != nil && t.Rules.Zone != nil {
		zone = t.Rules.Zone
	}
	// A date without a time is stored as midnight, which must not beat those who name their hour.
	dayOnly := isMidnight(published.In(zone)) || isMidnight(published.UTC())
	if dayOnly {
		published = published.Add(24*time.Hour - time.Second)
	}
	if !dated || published.After(item.FirstSeen) {
		return Sighting{Item: item, At: item.FirstSeen}
	}
	return Sighting{Item: item, At: published, DayOnly: dayOnly}
}

func isMidnight(t time.Time) bool {
	hour, minute, second := t.Clock()
	return hour+minute+second == 0
}
