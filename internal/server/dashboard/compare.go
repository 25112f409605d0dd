package dashboard

import (
	"plfm-radar/internal/history/compare"
	"plfm-radar/internal/radar"
)

const maxDifferences = 300

type comparePage struct {
	header
	compare.Result
	Period period
	Rows   []row
	More   int
	Pager  pager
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
	skipped := int(min(number(v.param("after")), int64(len(page.Differences))))
	rest := page.Differences[skipped:]
	var shown []radar.Event
	shown, page.Pager = paged(v, rest, maxDifferences, "after", func(radar.Event) int64 { return int64(skipped + maxDifferences) })
	page.More = len(rest) - len(shown)
	for _, e := range shown {
		page.Rows = append(page.Rows, v.briefRow(e, allPassages))
	}
	return v.render("compare", page)
}
