package dashboard

import (
	"unicode/utf8"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

const maxQuery, searchResults = 200, 25

type searchPage struct {
	Plan    *config.Plan
	Filter  eventFilter
	Query   string
	Targets []*config.Target
	// MoreTargets counts those left out.
	MoreTargets int
	Events      stream
	// EventsOnly is set if the filter asks for what items lack: a level, or being unread.
	EventsOnly bool
	Items      []entry
	ItemPager  pager
}

// entry is an item as a list shows it.
type entry struct {
	store.Item
	Title, TargetName, Summary, URL string
}

func (v *visit) entry(item store.Item) entry {
	e := entry{Item: item, Title: titleOf(item.Key, item.Fields), TargetName: v.plan.Name(item.Target), URL: item.Fields.Get(radar.FieldURL).String()}
	if summary := describe.Clip(item.Fields.Get(radar.FieldSummary).String(), 200); summary != e.Title {
		e.Summary = summary
	}
	return e
}

// entries is one page of items, which were read with one to spare.
func (v *visit) entries(items []store.Item, size int, parameter string) ([]entry, pager) {
	items, p := paged(v, items, size, parameter, func(i store.Item) int64 { return i.ID })
	entries := make([]entry, len(items))
	for i, item := range items {
		entries[i] = v.entry(item)
	}
	return entries, p
}

func (v *visit) search() error {
	f, q, err := v.eventFilter()
	if err != nil {
		return err
	}
	f.Text = v.param("q")
	q.Text, q.Level = f.Text, max(q.Level, radar.Low)
	page := searchPage{Plan: v.plan, Filter: f, Query: f.Text, EventsOnly: q.Level > radar.Low || q.Unread}
	switch {
	case page.Query == "":
		return v.render("search", page)
	case utf8.RuneCountInString(page.Query) > maxQuery:
		return mistake{radar.Say("A search can be %d characters long at most.", "搜索内容最多 %d 个字符。", maxQuery)}
	}
	var selected []string
	for _, t := range v.plan.Targets() {
		if !t.InGroup(f.Group) || f.Target != "" && t.ID != f.Target {
			continue
		}
		selected = append(selected, t.ID)
		switch {
		case !named(t, page.Query):
		case len(page.Targets) < searchResults:
			page.Targets = append(page.Targets, t)
		default:
			page.MoreTargets++
		}
	}
	if page.Events, err = v.stream(q, searchResults); err != nil {
		return err
	}
	if page.EventsOnly || f.Group != "" && len(selected) == 0 {
		return v.render("search", page)
	}
	if f.Group == "" {
		selected = q.Targets // those that have left the plan have items too
	}
	items, err := v.Store.SearchItems(v.ctx, page.Query, number(v.param("items_before")), searchResults+1, selected...)
	if err != nil {
		return err
	}
	page.Items, page.ItemPager = v.entries(items, searchResults, "items_before")
	return v.render("search", page)
}
