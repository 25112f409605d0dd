package stories_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"plfm-radar/internal/history/stories"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/historytest"
)

const papers = `
timezone: Asia/Shanghai
defaults: {kind: list, items: {select: "$[*]", fields: {title: $.title, published_at: $.at}}}
targets: [{id: a, url: SITE/a}, {id: b, url: SITE/b}]
`

// start is 16:00 in Shanghai.
var start = time.Date(2026, 3, 5, 8, 0, 0, 0, time.UTC)

func publish(w *historytest.World, target, date string) {
	w.Show(target, fmt.Sprintf(`[{"title": "Copperleaf recalls cars over battery fault", "at": %q}]`, date))
}

func TestFirstFollowsTheDates(t *testing.T) {
	for _, c := range []struct{ name, a, b, first string }{
		{"the later scan has the earlier time", "2026-03-05 15:30", "2026-03-05 14:10", "b"},
		{"a date beats the moment of a scan", "", "2026-03-05 14:10", "b"},
		{"a day alone does not beat an hour of it", "2026-03-05 15:30", "2026-03-05", "a"},
		{"an earlier day does", "2026-03-05 15:30", "2026-03-04", "b"},
		{"a date in the future is not believed", "2026-03-09 09:00", "", "a"},
	} {
		w := historytest.New(t, start, papers)
		publish(w, "a", c.a)
		publish(w, "b", c.b)
		story, err := stories.Load(t.Context(), w.Store.Reader, w.Plan(), 1)
		if sources := story.Sources(); err != nil || len(sources) != 2 || sources[0] != c.first {
			t.Errorf("%s: %v, %v", c.name, sources, err)
		}
	}
}

func TestAStoryIsArchivedWhole(t *testing.T) {
	historytest.Each(t, start, papers, func(t *testing.T, w *historytest.World) {
		old := func() (targets []string) {
			items, err := w.Store.OldItems(t.Context(), w.Now, 10)
			w.Must(err)
			for _, item := range items {
				targets = append(targets, item.Target)
			}
			return targets
		}
		publish(w, "a", "")
		publish(w, "b", "")
		w.List("a", "Harbour ferry timetable")
		if due := old(); len(due) != 0 {
			t.Errorf("%v is due while its repost is on the page", due)
		}
		w.List("b", "Night trains return")
		if due := old(); !slices.Equal(due, []string{"a", "b"}) {
			t.Errorf("%v are due, want both", due)
		}
		w.Must(w.Store.Write(t.Context(), func(ctx context.Context, tx store.Tx) error { return tx.DropItems(ctx, []int64{1}) }))
		if story, err := stories.Load(t.Context(), w.Store.Reader, w.Plan(), 1); !story.Partial {
			t.Errorf("a story without its original passes for whole: %+v, %v", story, err)
		}
	})
}
