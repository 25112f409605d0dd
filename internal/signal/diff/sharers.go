package diff

import (
	"slices"
	"strings"

	"plfm-radar/internal/radar"
)

// maxSharers bounds the unpaired rows of one key that are compared each with each.
const maxSharers = 30

// amongSharers pairs rows that only their other values tell apart. The suffix of such a row's key
// changes with those values, and comes and goes with the others of its key.
func (a *alignment) amongSharers() {
	type sharers struct{ old, fresh []int }
	suffixed := func(row radar.Item) bool { return strings.Contains(sourceKey(&row), "#") }
	if !slices.ContainsFunc(a.old, suffixed) && !slices.ContainsFunc(a.fresh, suffixed) {
		return
	}
	groups := map[[4]string]*sharers{}
	groupOf := func(row *radar.Item) *sharers {
		key, _, _ := strings.Cut(sourceKey(row), "#")
		shared := [4]string{key, row.Fields.Get(a.keyField).String(), linkOf(row), titleOf(row)}
		if groups[shared] == nil {
			groups[shared] = &sharers{}
		}
		return groups[shared]
	}
	for j, i := range a.to {
		if i == absent {
			g := groupOf(&a.old[j])
			g.old = append(g.old, j)
		}
	}
	for i, j := range a.from {
		if j == absent {
			g := groupOf(&a.fresh[i])
			g.fresh = append(g.fresh, i)
		}
	}
	for _, g := range groups {
		if min(len(g.old), len(g.fresh)) == 1 || max(len(g.old), len(g.fresh)) <= maxSharers {
			a.pairLikeliest(g.old, g.fresh)
		}
	}
}

// pairLikeliest pairs first the rows that differ in the fewest fields. Those with another content or date are left to the evidence.
func (a *alignment) pairLikeliest(old, fresh []int) {
	type couple struct{ old, fresh, differences int }
	var couples []couple
	for _, j := range old {
		for _, i := range fresh {
			was, now := &a.old[j], &a.fresh[i]
			sameContent := was.Fields.Get(radar.FieldContent).Equal(now.Fields.Get(radar.FieldContent))
			if !sameContent || dateOf(was).known() && !dateOf(was).stays(dateOf(now)) {
				continue
			}
			c := couple{old: j, fresh: i}
			for _, f := range now.Fields {
				if f.Name != radar.FieldRank && !f.Value.Equal(was.Fields.Get(f.Name)) {
					c.differences++
				}
			}
			couples = append(couples, c)
		}
	}
	slices.SortStableFunc(couples, func(c, d couple) int { return c.differences - d.differences })
	for _, c := range couples {
		if a.to[c.old] == absent && a.from[c.fresh] == absent {
			a.from[c.fresh], a.to[c.old] = c.old, c.fresh
		}
	}
}
