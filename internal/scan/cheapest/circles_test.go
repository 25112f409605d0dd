package cheapest_test

import (
	"slices"
	"testing"

	"plfm-radar/internal/history/values"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/cheapest"
	"plfm-radar/internal/scan/shops"
	"plfm-radar/internal/testkit/historytest"
	"plfm-radar/internal/testkit/usertest"
)

// The shops a, b and apart state one bar code.
const departments = `
groups: [{id: tax}, {id: hr}]
defaults: {kind: product}
targets:
  - {id: a, name: A, url: SITE/a, group: hr}
  - {id: b, name: B, url: SITE/b, group: tax, target_price: 85}
  - {id: c, name: C, url: SITE/c, group: tax, same_as: a}
  - {id: apart, name: Shared, url: SITE/apart, group: [tax, hr]}
`

func TestShopsAreComparedOnlyWhereTheSamePeopleSeeThem(t *testing.T) {
	for name, c := range map[string]struct {
		members []string
		rows    int
		told    string
	}{
		"one person":        {nil, 1, "normal a 80: B asks €88"},
		"a member of both":  {[]string{"tax", "hr"}, 1, "normal a 80: B asks €88"},
		"a member of one":   {[]string{"tax"}, 4, ""},
		"a member of other": {[]string{"hr"}, 4, ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := historytest.New(t, noon, departments)
			user := radar.Owner(radar.ViaPages)
			if c.members != nil {
				usertest.Add(t, w.Engine, "ana", radar.Admin)
				user = usertest.Add(t, w.Engine, "bo", radar.Editor, c.members...).User
			}
			m := &market{w, cheapest.Comparer{Store: w.Store}, t}
			m.round("a=89 EUR; b=88 EUR; c=95 EUR; apart=99 EUR", "")
			m.round("a=80 EUR", c.told)

			rows, err := values.Table(t.Context(), w.Store.Reader, w.Plan(), "", values.ByName, false)
			w.Must(err)
			around, err := shops.Around(t.Context(), w.Store.Reader, w.Plan(), "a")
			w.Must(err)
			inherits := !around.SharedGoal("EUR").Price.IsNull()
			if len(rows) != c.rows || inherits != (c.rows == 1) {
				t.Errorf("there are %d rows, and a inherits a target price: %t", len(rows), inherits)
			}
			// A member's plan does not say that a target is shared, and must keep it apart all the same.
			view := w.View(t.Context(), user)
			rows, err = values.Table(t.Context(), view.Store, view.Plan, "", values.ByName, false)
			w.Must(err)
			if joined := slices.ContainsFunc(rows, func(p shops.Product) bool { return len(p) > 1 }); joined != (c.rows == 1) {
				t.Errorf("the member sees shops joined: %t", joined)
			}
		})
	}
}
