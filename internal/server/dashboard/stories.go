package dashboard

import (
	"time"

	"plfm-radar/internal/store"
)

const storiesAtOnce, repostsShown = 20, 12

type storiesPage struct {
	Stories []story
	Pager   pager
}

// story is who had a piece of news first, and where it went.
type story struct {
	First   entry
	Reposts []repost
	// More counts the reposts left out.
	More int
}

type repost struct {
	entry
	Later time.Duration
}

func (v *visit) stories() error {
	stories, err := v.Store.Stories(v.ctx, number(v.param("before")), storiesAtOnce+1)
	if err != nil {
		return err
	}
	var page storiesPage
	stories, page.Pager = paged(v, stories, storiesAtOnce, "before", func(s store.Story) int64 { return s.ID })
	for _, s := range stories {
		shown := story{First: v.entry(s.Items[0]), More: max(len(s.Items)-1-repostsShown, 0)}
		for _, item := range s.Items[1 : len(s.Items)-shown.More] {
			shown.Reposts = append(shown.Reposts, repost{v.entry(item), max(item.FirstSeen.Sub(shown.First.FirstSeen).Round(time.Second), 0)})
		}
		page.Stories = append(page.Stories, shown)
	}
	return v.render("stories", page)
}
