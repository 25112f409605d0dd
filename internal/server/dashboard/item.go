package dashboard

import (
	"slices"

	"plfm-radar/internal/history/stories"
	"plfm-radar/internal/history/trend"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const itemCurves, itemLines, itemSiblings = 4, 8, 30

type itemsPage struct {
	header
	Items []entry
	Pager pager
}

func (v *visit) items() (err error) {
	var page itemsPage
	if page.header, err = v.header("/items"); err != nil {
		return err
	}
	items, err := v.Store.BrowseItems(v.ctx, page.ID, number(v.param("before")), pageSize+1)
	if err != nil {
		return err
	}
	page.Items, page.Pager = v.entries(items, pageSize, "before")
	for i := range page.Items {
		page.Items[i].TargetName = "" // the page's heading says it
	}
	return v.render("items", page)
}

type itemPage struct {
	sighting
	// Archived is set if only its events and curves are left.
	Archived bool
	Fields   facts
	// Story is the item on every list that carries it, its own too.
	Story []sighting
	// More counts the lists left out.
	More   int
	Period period
	Curves []curve
	Stream stream
}

// item needs no target in the plan, since history outlives it.
func (v *visit) item() error {
	item, kept, err := v.Store.ItemByKey(v.ctx, v.r.PathValue("id"), v.r.Form.Get("key"))
	if err == nil && !kept {
		item, err = v.archivedItem(v.r.PathValue("id"), v.r.Form.Get("key"))
	}
	if err != nil {
		return err
	}
	page := itemPage{sighting: sighting{entry: v.entry(item)}, Archived: !kept}
	if page.Stay, err = trend.LoadStay(v.ctx, v.Store, item.Target, item.Key, v.now); err != nil {
		return err
	}
	if kept {
		timeline, err := stories.Timeline(v.ctx, v.Store, v.plan, item.Story(), v.now, itemSiblings)
		if err != nil {
			return err
		}
		shown := v.story(timeline, itemSiblings)
		page.Story, page.More = shown.Sightings, shown.More
	}
	var traits map[string]radar.Trait
	if t := v.plan.Target(item.Target); t != nil {
		traits = t.Extractor.Shape().ItemFields
	}
	// Quiet numbers are stored with the item only as they were when it came.
	told := slices.DeleteFunc(slices.Clone(item.Fields), func(f radar.Field) bool { return f.Name == radar.FieldTitle || traits[f.Name].Quiet })
	page.Fields = v.facts(radar.Record{Fields: told}, traits)
	if err := v.drawItem(&page, traits); err != nil {
		return err
	}
	events := store.EventQuery{Targets: []string{item.Target}, Item: item.Key, Level: radar.Low}
	if page.Stream, err = v.stream(page.Period.narrow(events), targetEvents); err != nil {
		return err
	}
	page.Stream.leaveOutTarget()
	return v.render("item", page)
}

// archivedItem makes out an item from what outlives it.
func (v *visit) archivedItem(target, key string) (store.Item, error) {
	item := store.Item{Target: target, Key: key}
	if key == "" {
		return item, errNotFound
	}
	latest, err := v.Store.Browse(v.ctx, store.EventQuery{Targets: []string{target}, Item: key, Limit: 1})
	if err != nil {
		return item, err
	}
	if len(latest) == 0 {
		numbers, err := v.Store.NumbersOf(v.ctx, target, key, 1)
		return item, found(len(numbers) > 0, err)
	}
	item.Fields.Set(radar.FieldTitle, radar.TextOrNull(latest[0].Title))
	item.Fields.Set(radar.FieldURL, radar.TextOrNull(latest[0].URL))
	return item, nil
}

// drawItem draws each of the item's numbers, with a line for every list of its story that has the same.
func (v *visit) drawItem(page *itemPage, traits map[string]radar.Trait) (err error) {
	if page.Period, err = v.period("365d", longLengths); err != nil {
		return err
	}
	if !page.Period.Chosen && len(page.Story) > 0 && !slices.ContainsFunc(page.Story, func(s sighting) bool { return s.LeftAt.IsZero() }) {
		// Gone from every list, it is drawn over its own life rather than up to today.
		last := slices.MaxFunc(page.Story, func(a, b sighting) int { return a.LeftAt.Compare(b.LeftAt) })
		first := slices.MinFunc(page.Story, func(a, b sighting) int { return a.FirstSeen.Compare(b.FirstSeen) })
		page.Period.Since, page.Period.Until = first.FirstSeen, last.LeftAt
	}
	fields, err := v.Store.NumbersOf(v.ctx, page.Target, page.Key, itemCurves)
	if err != nil {
		return err
	}
	if i := slices.Index(fields, radar.FieldRank); i > 0 {
		fields[0], fields[i] = fields[i], fields[0]
	}
	if page.Archived && !page.Period.Chosen && len(fields) > 0 {
		// Its dates went with it, but its curve tells when it left.
		last, err := v.Store.PointsBefore(v.ctx, store.SeriesID{Target: page.Target, Item: page.Key, Field: fields[0]}, v.now, 1)
		if err != nil {
			return err
		}
		if len(last) > 0 && last[0].Value.IsNull() {
			page.Period.Since, page.Period.Until = last[0].At.AddDate(-1, 0, 0), last[0].At
		}
	}
	for _, field := range fields {
		c, err := v.curve(store.SeriesID{Target: page.Target, Item: page.Key, Field: field}, unit{kind: traits[field].Type}, page.Period)
		if err != nil {
			return err
		}
		if len(c.Chart.Lines) > 0 {
			c.Chart.Lines[0].Name, c.Chart.Lines[0].URL = page.TargetName, v.itemURL(page.Target, page.Key)
		}
		for _, other := range page.Story {
			if other.ID == page.ID || len(c.Chart.Lines) == itemLines {
				continue
			}
			points, err := v.Store.Curve(v.ctx, store.SeriesID{Target: other.Target, Item: other.Key, Field: field}, page.Period.Since, page.Period.Until)
			if err != nil {
				return err
			}
			c.Chart.add(other.TargetName, v.itemURL(other.Target, other.Key), points, page.Period)
		}
		c.Legend = len(c.Chart.Lines) > 1
		page.Curves = append(page.Curves, c)
	}
	return v.mark(page.Curves, store.EventQuery{Targets: []string{page.Target}, Item: page.Key}, page.Period)
}
