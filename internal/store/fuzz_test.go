package store_test

import (
	"context"
	"strings"
	"testing"
	"unicode"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

// FuzzSearch wants no query to be an error on either engine, and a title with a letter to find its own item.
func FuzzSearch(f *testing.F) {
	for _, seed := range []string{"华为 5,999 ＩＰｈｏｎｅ17", `NOT "a* & (b:c) | !'\`, "Größe 🚀 タワー ภาษา", "\x00\xff§l3"} {
		f.Add(seed)
	}
	stores, targets := []*store.Store{storetest.SQLite(f), storetest.Open(f, storetest.Postgres(f))}, []int64{}
	for _, s := range stores {
		withTargets(f, s, 1, func(_ context.Context, _ store.Tx, rows []int64) error {
			targets = append(targets, rows[0])
			return nil
		})
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = text[:min(len(text), 800)]
		isPlainLetter := func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Lu, unicode.Ll) && unicode.IsLetter(r) }
		for i, s := range stores {
			err := s.WriteRoutine(t.Context(), func(ctx context.Context, tx store.Tx) error {
				_, err := tx.SaveItem(ctx, targets[i], browseStart, titled("k", text), "")
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
			items, err := s.SearchItems(t.Context(), text, 0, 0)
			if err != nil || len(items) == 0 && strings.ContainsFunc(text, isPlainLetter) {
				t.Errorf("engine %d finds %d items: %v", i, len(items), err)
			}
			if _, err := s.Browse(t.Context(), store.EventQuery{Text: text}); err != nil {
				t.Errorf("engine %d: %v", i, err)
			}
		}
	})
}
