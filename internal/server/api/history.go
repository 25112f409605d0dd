package api

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"plfm-radar/internal/history/compare"
	"plfm-radar/internal/history/export"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

func (s *server) historyRoutes() {
	answer(s, route("GET /targets/{id}/snapshot", "get-snapshot", "Show what a target held at any moment"), s.snapshot)
	answer(s, route("GET /targets/{id}/compare", "compare-moments", "Show what differs between two moments"), s.compare)
	answer(s, route("GET /targets/{id}/series", "list-series", "Read the numbers of a target or an item over time"), s.series)
	answer(s, route("GET /targets/{id}/scans", "list-scans", "List a target's scans"), s.scans)
	answer(s, route("GET /targets/{id}/items", "list-items", "List a target's items, departed ones too"), s.items)
	answer(s, route("GET /items", "search-items", "Search the items of all targets"), s.searchItems)
	answer(s, route("GET /items/{id}", "get-item", "Read an item with its source row"), s.item)
	answer(s, route("GET /stories", "list-stories", "List the stories that have reposts or reworded headlines"), s.stories)
	answer(s, route("GET /stories/{id}", "get-story", "Read a story with its items and its timeline"), s.story)
}

// hasHistory checks that a target is, or once was, in the plan.
func (s *server) hasHistory(ctx context.Context, id string) error {
	_, found, err := s.view(ctx).Store.Status(ctx, id)
	if err == nil && !found {
		return missing("target", id)
	}
	return err
}

func (s *server) snapshot(ctx context.Context, in *struct {
	Named
	At string `query:"at" doc:"RFC 3339, a date, or a span back from now such as 7d. Default now."`
}) (export.SnapshotRecord, error) {
	at, err := s.when("at", in.At)
	if err = cmp.Or(err, s.hasHistory(ctx, in.ID)); err != nil {
		return export.SnapshotRecord{}, err
	}
	snapshot, found, err := s.view(ctx).Store.SnapshotAt(ctx, in.ID, throughSecond(cmp.Or(at, s.now())))
	if err == nil && !found {
		err = noScanYet()
	}
	return export.Snapshot(snapshot), err
}

func noScanYet() error {
	return fault{status: http.StatusNotFound, why: radar.Say("the target had no good scan by then", "那时该目标还没有成功的扫描")}
}

// throughSecond takes a whole second to its end: records give their times to the second, and an event's time should show its change.
func throughSecond(at time.Time) time.Time {
	if at.Nanosecond() == 0 {
		return at.Add(time.Second - time.Millisecond)
	}
	return at
}

func (s *server) compare(ctx context.Context, in *struct {
	Named
	From string `query:"from" default:"24h" doc:"The earlier moment: RFC 3339, a date, or a span back from now such as 7d."`
	To   string `query:"to" doc:"The later moment. Default now."`
}) (comparisonRecord, error) {
	view := s.view(ctx)
	from, badFrom := s.when("from", in.From)
	to, badTo := s.when("to", in.To)
	if err := cmp.Or(badFrom, badTo); err != nil {
		return comparisonRecord{}, err
	}
	if to = cmp.Or(to, s.now()); to.Before(from) {
		return comparisonRecord{}, invalid("query.from",
			radar.Say("from, which is 24 hours ago unless given, must not be later than to", "from（默认为 24 小时前）不能晚于 to"))
	}
	t := view.Plan.Target(in.ID)
	if t == nil {
		return comparisonRecord{}, missing("target", in.ID)
	}
	result, err := compare.Moments(ctx, view.Store, t, throughSecond(from), throughSecond(to))
	if err == nil && !result.Known {
		err = noScanYet()
	}
	return comparisonRecord{
		Target: t.ID, From: radar.Second(cmp.Or(result.Began, from)), To: radar.Second(to),
		Differences: each(result.Differences, differenceOf),
	}, err
}

func differenceOf(e radar.Event) differenceRecord {
	return differenceRecord{Type: e.Type, Item: radar.OrNull(e.Item), Field: radar.OrNull(e.Field), Old: e.Old, New: e.New}
}

func (s *server) scans(ctx context.Context, in *struct {
	Named
	Paging
}) (page[export.ScanRecord], error) {
	scans, err := s.view(ctx).Store.BrowseScans(ctx, in.ID, in.from(), in.wanted())
	return paged(in.Paging, scans, func(s store.LoggedScan) int64 { return s.ID },
		func(s store.LoggedScan) export.ScanRecord { return export.Scan(s.Scan) }), cmp.Or(err, s.hasHistory(ctx, in.ID))
}

func itemID(i store.Item) int64 { return i.ID }

func (s *server) items(ctx context.Context, in *struct {
	Named
	Key string `query:"key" doc:"Only the item with this key."`
	Paging
}) (out page[export.ItemRecord], err error) {
	view := s.view(ctx)
	if err := s.hasHistory(ctx, in.ID); err != nil {
		return out, err
	}
	var items []store.Item
	if in.Key == "" {
		items, err = view.Store.BrowseItems(ctx, in.ID, in.from(), in.wanted())
	} else if item, found, err := view.Store.ItemByKey(ctx, in.ID, in.Key); err != nil {
		return out, err
	} else if found {
		items = append(items, item)
	}
	return paged(in.Paging, items, itemID, export.Item), err
}

func (s *server) searchItems(ctx context.Context, in *struct {
	Search
	Paging
}) (out page[export.ItemRecord], err error) {
	if strings.TrimSpace(in.Q) == "" {
		return out, invalid("query.q",
			radar.Say("give the words to look for as q, or list one target's items at /targets/ID/items", "请用 q 给出搜索词，或通过 /targets/ID/items 列出某个目标的条目"))
	}
	items, err := s.view(ctx).Store.SearchItems(ctx, in.Q, in.from(), in.wanted())
	return paged(in.Paging, items, itemID, export.Item), err
}

func (s *server) item(ctx context.Context, in *Numbered) (export.ItemRecord, error) {
	view := s.view(ctx)
	item, found, err := view.Store.Item(ctx, in.ID)
	if err != nil || !found {
		return export.ItemRecord{}, cmp.Or(err, missing("item", in.ID))
	}
	err = view.Store.Items(ctx, store.Filter{Target: item.Target, Item: item.Key}, func(whole store.Item) error { item = whole; return nil })
	return export.Item(item), err
}
