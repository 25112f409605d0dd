package dashboard

import "plfm-radar/internal/store"

type scansPage struct {
	header
	Scans []store.LoggedScan
	Pager pager
}

func (v *visit) scans() (err error) {
	var page scansPage
	if page.header, err = v.header("/scans"); err != nil {
		return err
	}
	scans, err := v.Store.BrowseScans(v.ctx, page.ID, number(v.param("before")), pageSize+1)
	if err != nil {
		return err
	}
	page.Scans, page.Pager = paged(v, scans, pageSize, "before", func(s store.LoggedScan) int64 { return s.ID })
	return v.render("scans", page)
}
