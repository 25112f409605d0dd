package dashboard

import (
	"cmp"
	"mime"
	"net/url"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/report"
	"plfm-radar/internal/radar"
)

type reportsPage struct {
	Groups []*config.Group
	Group  string
	Span   string
	Spans  []choice
	Report *report.Report
	// File leads to the same report as a download.
	File       string
	HasTargets bool
}

func (v *visit) reports() (err error) {
	page := reportsPage{Groups: report.Groups(v.plan), Span: cmp.Or(v.param("span"), "day"), File: v.with("download", "1"), HasTargets: v.plan.Count() > 0}
	chosen := 0
	if v.r.Form.Has("group") {
		if chosen = slices.IndexFunc(page.Groups, func(g *config.Group) bool { return g.ID == v.param("group") }); chosen < 0 {
			return errNotFound
		}
	}
	page.Group = page.Groups[chosen].ID
	options := report.Options{Now: v.now, Language: v.Language}
	switch page.Span {
	case "day":
		options.Since = v.now.AddDate(0, 0, -1)
	case "week":
		options.Since, options.Period = v.now.AddDate(0, 0, -7), report.Weekly
	case "next":
	default:
		return errNotFound
	}
	// A report's own link names its span.
	if since := number(v.param("since")); since > 0 {
		options.Since, options.All = time.UnixMilli(since), true
		if until := time.UnixMilli(number(v.param("until"))); until.After(options.Since) && until.Before(v.now) {
			options.Now = until
		}
		if options.Since.After(v.now) {
			return errNotFound
		}
	}
	for _, l := range []length{{"day", radar.Say("Last 24 hours", "最近 24 小时")}, {"week", radar.Say("Last 7 days", "最近 7 天")}, {"next", radar.Say("Next daily report", "下一期日报")}} {
		page.Spans = append(page.Spans, choice{l.name.In(v.Language), v.with("span", l.value, "since", "until"), l.value == page.Span && !options.All})
	}
	if page.Report, err = report.Build(v.ctx, v.Store, v.plan, page.Groups[chosen], options); err != nil {
		return err
	}
	if v.param("download") == "" {
		page.Report.Link = v.pages.URL(v.r, page.Report.Path())
		if options.All { // past even that limit, Home has every event
			page.Report.Link = v.pages.URL(v.r, "/?group="+url.QueryEscape(page.Group))
		}
		return v.render("reports", page)
	}
	file, err := report.Page(page.Report)
	if err == nil {
		name := cmp.Or(page.Group, "report") + options.Now.In(v.Zone).Format("-2006-01-02.html")
		v.w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
		v.send("text/html", file)
	}
	return err
}
