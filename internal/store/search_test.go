package store_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func TestSearchFindsWordsAndTakesTheQueryAsText(t *testing.T) {
	titles := []string{"华为发布新手机，售价¥5,999", "中华大地 为人民", "Apple ＩＰｈｏｎｅ17 NOT cheap", "Größe ändert sich 🚀", "東京タワー\x00\xff", strings.Repeat("长", 2000) + "末尾"}
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		withTargets(t, s, 1, func(ctx context.Context, tx store.Tx, rows []int64) error {
			for i, title := range titles {
				item := titled(fmt.Sprint(i), title)
				if _, err := tx.SaveItem(ctx, rows[0], browseStart, item, ""); err != nil {
					return err
				}
				e := radar.Event{At: browseStart, Type: radar.Added, Item: item.Key, New: radar.Object(item.Fields), Level: radar.High}
				if err := tx.AddEvent(ctx, rows[0], &e, nil); err != nil {
					return err
				}
			}
			return nil
		})
		for query, want := range map[string]string{
			"华为": "0", "华": "1 0", "华 为": "1 0", "发布新手机": "0", "手机 华为": "0", "为华": "", "5999": "0", "5,999": "0", "599": "",
			"iphone": "2", "IPHONE 17": "2", "iPhone17": "2", "GRÖSSE": "3", "🚀": "3", "タワー": "4", "末尾": "5",
			"NOT cheap": "2", "apple OR 华为": "", `"apple`: "2", "apple*": "2", "words:apple": "", "!apple & (": "2",
			"%": "", "_": "", `'\`: "", "\x00": "", "§l3": "", "title": "",
		} {
			items, err := s.SearchItems(t.Context(), query, 0, 0)
			if got := strings.Join(idsOf(items, itemKey), " "); err != nil || got != want {
				t.Errorf("items for %q: %q, %v; want %q", query, got, err, want)
			}
			events, err := s.Browse(t.Context(), store.EventQuery{Text: query})
			if got := strings.Join(idsOf(events, func(e radar.Event) string { return e.Item }), " "); err != nil || got != want {
				t.Errorf("events for %q: %q, %v; want %q", query, got, err, want)
			}
		}
		if items, err := s.SearchItems(t.Context(), "华", 2, 0); err != nil || !slices.Equal(idsOf(items, itemKey), []string{"0"}) {
			t.Errorf("the second page: %v, %v", items, err)
		}
	})
}

func TestSearchFollowsEditsAndChangedLines(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		page := strings.Repeat("unchanged 导航\n", 500) + strings.Repeat("很长的一行", 500)
		withTargets(t, s, 1, func(ctx context.Context, tx store.Tx, rows []int64) error {
			for _, title := range []string{"下架", "", "上架"} {
				if _, err := tx.SaveItem(ctx, rows[0], browseStart, titled("k", title), ""); err != nil {
					return err
				}
			}
			e := radar.Event{At: browseStart, Type: radar.Modified, Field: "text", Old: radar.Text(page + "下架"), New: radar.Text(page + "上架"), Level: radar.Low}
			return tx.AddEvent(ctx, rows[0], &e, nil)
		})
		for query, want := range map[string][2]int{"上架": {1, 1}, "下架": {0, 1}, "导航": {0, 0}} {
			items, err := s.SearchItems(t.Context(), query, 0, 0)
			if err != nil {
				t.Fatal(err)
			}
			events, err := s.Browse(t.Context(), store.EventQuery{Text: query})
			if got := [2]int{len(items), len(events)}; err != nil || got != want {
				t.Errorf("%q finds %v items and events, %v; want %v", query, got, err, want)
			}
		}
	})
}

func TestItemsAndMarksKeepToTheirTargets(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		withTargets(t, s, 2, func(ctx context.Context, tx store.Tx, rows []int64) error {
			for i, row := range rows {
				if _, err := tx.SaveItem(ctx, row, browseStart, titled(fmt.Sprint(i), "kettle"), ""); err != nil {
					return err
				}
				if err := tx.AddEvent(ctx, row, &radar.Event{At: browseStart, Title: "kettle", Level: radar.Low}, nil); err != nil {
					return err
				}
			}
			if err := tx.SetTitle(ctx, store.KindTarget, "t0", "Corner shop"); err != nil {
				return err
			}
			return tx.MarkRead(ctx, 0, store.ReadScope{Target: "t1"}, 99)
		})
		if items, err := s.SearchItems(t.Context(), "kettle", 0, 0, "t1", "gone"); err != nil || !slices.Equal(idsOf(items, itemKey), []string{"1"}) {
			t.Errorf("one target's items: %v, %v", items, err)
		}
		for _, q := range []store.EventQuery{{Text: "corner kettle"}, {Unread: true}, {Unread: true, Text: "kettle"}} {
			if events, err := s.Browse(t.Context(), q); err != nil || !slices.Equal(idsOf(events, eventID), []int64{1}) {
				t.Errorf("%+v: %v, %v", q, events, err)
			}
		}
		if unread, err := s.IsUnread(t.Context(), 2); err != nil || unread {
			t.Errorf("the marked event is unread: %v, %v", unread, err)
		}
	})
}

func TestAnUndoneWriteLeavesNoWordsForTheNextEvent(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		target := defineTarget(t, s, "news").Row
		add := func(title string, outcome error) {
			err := s.Write(t.Context(), func(ctx context.Context, tx store.Tx) error {
				e := radar.Event{At: browseStart, Type: radar.Added, Item: title, Title: title}
				return errors.Join(tx.AddEvent(ctx, target, &e, nil), outcome)
			})
			if !errors.Is(err, outcome) {
				t.Errorf("%s: %v", title, err)
			}
		}
		add("undone", errors.New("refused"))
		add("kept", nil) // on SQLite it gets the same id
		for title, want := range map[string]int{"undone": 0, "kept": 1} {
			if events, err := s.Browse(t.Context(), store.EventQuery{Text: title}); err != nil || len(events) != want {
				t.Errorf("%d events are %s, %v; want %d", len(events), title, err, want)
			}
		}
	})
}
