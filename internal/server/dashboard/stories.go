package dashboard

import (
	"cmp"
	"slices"
	"time"

	"plfm-radar/internal/history/stories"
	"plfm-radar/internal/history/trend"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const (
	storiesAtOnce, sightingsShown = 20, 13
	// storyEvents is how many of a story's events one row gathers from other pages.
	storyEvents = 100
)

type storiesPage struct {
	Stories []story
	Pager   pager
}

// story is who had a piece of news first, and where it went.
type story struct {
	Sightings []sighting
	Partial   bool
	// More counts the sightings left out.
	More int
}

// sighting is an item on one list. Stay is zero unless that is a ranking.
type sighting struct {
	entry
	Stay trend.Stay
	// At is when it came out, and Day its date if no more is known.
	At  time.Time
	Day string
	// Later is how long after the first that was. Timed is false if a missing time of day leaves that open.
	Later time.Duration
	Timed bool
}

func (v *visit) story(s stories.Story, limit int) story {
	shown := story{Partial: s.Partial, More: max(len(s.Sightings)-limit, 0)}
	for _, seen := range s.Sightings[:len(s.Sightings)-shown.More] {
		first := s.Sightings[0]
		row := sighting{entry: v.entry(seen.Item), Stay: seen.Stay, At: seen.At}
		row.Later = seen.At.Sub(first.At).Round(time.Second)
		row.Timed = !seen.DayOnly && !first.DayOnly
		if seen.DayOnly { // noon is on the same day in the site's zone and the reader's
			row.Day = seen.At.Add(-12 * time.Hour).In(v.Zone).Format(time.DateOnly)
		}
		shown.Sightings = append(shown.Sightings, row)
	}
	return shown
}

func (v *visit) stories() error {
	all, err := stories.Browse(v.ctx, v.Store, v.plan, number(v.param("before")), storiesAtOnce+1)
	if err != nil {
		return err
	}
	var page storiesPage
	all, page.Pager = paged(v, all, storiesAtOnce, "before", func(s stories.Story) int64 { return s.ID })
	for _, s := range all {
		page.Stories = append(page.Stories, v.story(s, sightingsShown))
	}
	return v.render("stories", page)
}

// storyRows gives each story one row in a stream: that of its latest event, with the others beneath it.
type storyRows map[int64][]radar.Event

// lead returns those of a page's events, given newest first, that get a row.
func (s storyRows) lead(events []radar.Event) (leading []radar.Event) {
	for _, e := range events {
		if !s.join(e) {
			leading = append(leading, e)
		}
		if _, has := s[e.Story]; !has && e.Story != 0 && s != nil {
			s[e.Story] = nil
		}
	}
	return leading
}

// acrossPages gives each story all its events, from whichever page, and leaves out those whose row is on another.
// The row goes to the latest that is at least of a level.
func (v *visit) acrossPages(q store.EventQuery, level radar.Level, leading []radar.Event, joined storyRows) (kept []radar.Event, err error) {
	q.Before, q.Limit = 0, storyEvents
	for _, e := range leading {
		if e.Story != 0 {
			q.Story = e.Story
			all, err := v.Store.BrowseJudged(v.ctx, q)
			if err != nil {
				return nil, err
			}
			row := slices.IndexFunc(all, func(other radar.Event) bool { return other.Level >= level })
			switch {
			case row < 0:
			case all[row].ID == e.ID:
				joined[e.Story] = slices.Delete(all, row, row+1)
			case all[row].ID > e.ID || e.Level < level:
				continue
			}
		}
		kept = append(kept, e)
	}
	return kept, nil
}

// join puts an event beneath the row of its story, if there is one.
func (s storyRows) join(e radar.Event) bool {
	beneath, has := s[e.Story]
	if has {
		s[e.Story] = append(beneath, e)
	}
	return has
}

func (v *visit) addJoined(rows []row, joined storyRows) {
	for i, r := range rows {
		beneath := joined[r.Story]
		slices.SortFunc(beneath, func(a, b radar.Event) int { return cmp.Compare(b.ID, a.ID) })
		for _, e := range slices.CompactFunc(beneath, func(a, b radar.Event) bool { return a.ID == b.ID }) {
			rows[i].Joined = append(rows[i].Joined, v.briefRow(e, 1))
		}
	}
}
