package store

import (
	"context"
	"strings"

	"plfm-radar/internal/radar"
)

// shownKey is an item's key as a viewer has it, with its secrets concealed. The target may be empty.
type shownKey struct{ target, key string }

// storedKey returns the key that a reader means by the one they were shown. Of several that look alike, it is the latest item's.
func (r Reader) storedKey(ctx context.Context, target, shown string) (string, error) {
	sight := r.sight
	if sight == nil || sight.Secrets == nil || !strings.Contains(shown, radar.Hidden) {
		return shown, nil
	}
	// Series and events outlive their item.
	for _, table := range []string{"items", "series", "events"} {
		if stored, known := sight.keys.Load(shownKey{target, shown}); known {
			return stored.(string), nil
		}
		if err := r.learnKeys(ctx, table, target); err != nil {
			return "", err
		}
	}
	stored, _ := sight.keys.Load(shownKey{target, shown})
	if stored == nil {
		return shown, nil
	}
	return stored.(string), nil
}

// learnKeys notes all of a table's keys that hold a secret, since a page asks for one after another.
func (r Reader) learnKeys(ctx context.Context, table, target string) error {
	c := Filter{Target: target}.on("")
	query := `SELECT t.name, x.item FROM ` + table + ` x JOIN targets t ON t.id = x.target_id` + c.where() + ` ORDER BY x.id DESC`
	var owner, stored string
	return r.unnarrowed().each(ctx, query, c.args, list(&owner, &stored), func() error {
		if shown := r.sight.Secrets.Replace(stored); shown != stored && r.Sees(owner) {
			r.sight.keys.LoadOrStore(shownKey{target, shown}, stored)
		}
		return nil
	})
}
