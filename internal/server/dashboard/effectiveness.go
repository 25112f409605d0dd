package dashboard

import (
	"cmp"
	"slices"
	"strconv"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/stats"
)

type effectivenessPage struct {
	stats.Stats
	Days []choice
	plan *config.Plan
}

// GroupName is what people call a group; empty for the targets in none.
func (p effectivenessPage) GroupName(id string) string { return p.plan.GroupName(id) }

func (v *visit) effectiveness() (err error) {
	page := effectivenessPage{plan: v.plan}
	lengths := []int{7, 30, 90}
	days := lengths[max(slices.Index(lengths, int(number(v.param("days")))), 0)]
	for _, n := range lengths {
		page.Days = append(page.Days, choice{v.Say("%d days", "%d 天", n), v.with("days", strconv.Itoa(n)), n == days})
	}
	if page.Stats, err = stats.Read(v.ctx, v.Store, v.plan, stats.Options{Since: v.now.In(v.Zone).AddDate(0, 0, 1-days), Now: v.now}); err != nil {
		return err
	}
	slices.SortStableFunc(page.Rows, func(a, b stats.Row) int { return cmp.Compare(b.Day, a.Day) })
	return v.render("effectiveness", page)
}
