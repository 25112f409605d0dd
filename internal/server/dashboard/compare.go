package dashboard

import "plfm-radar/internal/history/compare"

const maxDifferences = 300

type comparePage struct {
	header
	compare.Result
	Period period
	Rows   []row
	More   int
}

func (v *visit) compare() (err error) {
	var page comparePage
	if page.header, err = v.header("/compare"); err != nil {
		return err
	}
	if page.Period, err = v.period("24h", longLengths); err != nil {
		return err
	}
	if page.Result, err = compare.Moments(v.ctx, v.Store, page.Target, page.Period.AfterStart, page.Period.Until); err != nil {
		return err
	}
	page.Period.Custom = true // choosing two moments is what this page is for
	shown := page.Differences[:min(len(page.Differences), maxDifferences)]
	page.More = len(page.Differences) - len(shown)
	for _, e := range shown {
		page.Rows = append(page.Rows, v.briefRow(e, allPassages))
	}
	return v.render("compare", page)
}
