package report

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/history/trend"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/signal/describe"
)

func (d *edition) finish(ctx context.Context, risers []trend.Move) (*Report, error) {
	r := &Report{
		Group: d.group.ID, Period: d.period, Language: d.Language, Title: d.title(), Since: d.first.UTC(), Until: d.until.UTC(),
		Changes: d.changes, Sections: []Section{}, words: d.Reader, hours: d.hours,
	}
	if d.plan.PublicURL != "" {
		r.Link = d.plan.PublicURL + r.Path()
	}
	prices, err := d.priceSection(ctx)
	if err != nil {
		return nil, err
	}
	// The curves take as long to read as all the lists, so the two go side by side.
	drawn := make(chan error, 1)
	go func() { drawn <- panics.Catch(func() error { return d.draw(ctx, prices.Lines, r.Since) }) }()

	matches, err := d.matchSections(ctx)
	errs := []error{err}
	listed := func(kind Kind, heading string, from *list, limit int, later ...*list) Section {
		entries := from.best()
		s, _, err := d.section(ctx, entries[:min(len(entries), limit)], from.count, later...)
		s.Kind, s.Heading = kind, heading
		errs = append(errs, err)
		return s
	}
	// The stories past the top ones are not cut: they stay in the lists below.
	top := listed(Stories, d.Say("Top stories", "热点"), d.stories, maxTop, d.urgent, d.low)
	top.More = 0
	others := listed(Alerted, d.Say("Changes", "变化"), d.urgent, d.limit, d.low)
	if d.group.ReportOnly {
		others.Kind = Withheld
	}
	if len(matches)+top.total()+prices.total() > 0 {
		others.Heading = d.Say("Other changes", "其他变化")
	}
	glance := d.limit
	if !d.printed {
		glance = maxSetAside
	}
	aside := listed(SetAside, d.Say("Set aside by AI", "AI 判断为无关"), d.aside, glance)
	climbs := d.riserSection(risers)
	minor := d.limit
	if !d.printed || d.group.Keywords.Scores() && !d.all { // most of them are simply about something else
		minor = 0
	}
	low := listed(Low, d.Say("Minor changes", "次要变化"), d.low, minor)
	if d.group.Keywords.Scores() {
		low.Heading = d.Say("Unmatched or minor", "未命中及次要变化")
	}
	unhealthy, err := d.healthSection(ctx)
	errs = append(errs, err)
	for _, s := range append(matches, top, prices, others, climbs, unhealthy, aside, low) {
		if s.total() > 0 {
			r.Sections = append(r.Sections, s)
		}
	}
	r.Lead = d.lead(r)
	return r, errors.Join(append(errs, d.draw(ctx, climbs.Lines, r.Since), <-drawn)...)
}

// Path is the dashboard's page for the report's span, with nothing cut.
func (r *Report) Path() string {
	moment := func(t time.Time) []string { return []string{strconv.FormatInt(t.UnixMilli(), 10)} }
	query := url.Values{"group": {r.Group}, "since": moment(r.Since), "until": moment(r.Until)}
	if r.Period == Weekly {
		query.Set("span", "week")
	}
	return "/reports?" + query.Encode()
}

// lead is as in "… to …: 60 matches from 23 sources (tariff 41, tender 19), 2 other changes".
func (d *edition) lead(r *Report) string {
	totals := map[Kind]int{}
	for _, s := range r.Sections {
		totals[s.Kind] += s.total()
	}
	var parts []string
	if n := totals[Matches]; n > 0 {
		sources := radar.Count(len(d.matching), "source", "sources", "个来源")
		parts = append(parts, d.Say("%s from %s", "%[2]s共命中 %[1]s", radar.Count(n, "match", "matches", "条"), sources)+d.keywordCounts(r))
	}
	count := func(n int, one, many, chinese string) {
		if n > 0 {
			parts = append(parts, radar.Count(n, one, many, chinese).In(d.Language))
		}
	}
	count(totals[Stories], "top story", "top stories", "个热点")
	count(totals[Prices], "move in price or stock", "moves in price or stock", "项价格或库存变动")
	if others := totals[Withheld] + totals[Alerted]; len(parts) > 0 {
		count(others, "other change", "other changes", "条其他变化")
	} else {
		count(others, "change", "changes", "条变化")
	}
	count(totals[Risers], "riser", "risers", "条排名上升")
	switch {
	case len(parts) > 0:
	case d.group.Keywords.Scores():
		parts = []string{d.Say("nothing matched", "没有命中关键词的内容")}
	default:
		parts = []string{d.Say("nothing of note", "没有值得注意的变化")}
	}
	count(totals[SetAside], "set aside by AI", "set aside by AI", "条被 AI 判断为无关")
	count(totals[Unhealthy], "source needs attention", "sources need attention", "个来源需要处理")
	clock := func(t time.Time) string { return t.In(d.Zone).Format("2006-01-02 15:04") }
	return d.Say("%s to %s: %s", "%s 至 %s：%s", clock(r.Since), clock(r.Until), strings.Join(parts, d.Say(", ", "，")))
}

// keywordCounts tells in a long report's first message what the later ones hold.
func (d *edition) keywordCounts(r *Report) string {
	const named = 6
	var counts []string
	for _, s := range r.Sections {
		if s.Kind == Matches {
			counts = append(counts, s.Heading+" "+strconv.Itoa(s.total()))
		}
	}
	if len(counts) == 1 {
		return ""
	}
	if len(counts) > named {
		counts = append(counts[:named], "…")
	}
	return d.Say(" (%s)", "（%s）", strings.Join(counts, d.Say(", ", "、")))
}

func (d *edition) riserSection(risers []trend.Move) Section {
	s := Section{Kind: Risers, Heading: d.Say("Risers", "上升最快")}
	for _, m := range risers {
		isListed := slices.ContainsFunc(s.Lines, func(l Line) bool { return l.Text == m.Title })
		switch {
		case !d.hears(m.Target) || isListed || d.ranked[radar.ItemRef{Target: m.Target, Item: m.Item}]:
		case len(s.Lines) < maxTop || d.all && d.group.Keywords.Scores():
			d.ranked[radar.ItemRef{Target: m.Target, Item: m.Item}] = true
			climb := d.Say("from no. %s to no. %s", "从第 %s 名升至第 %s 名", m.From, m.To)
			s.Lines = append(s.Lines, Line{
				Target: m.Target, Text: describe.Clip(m.Title, maxText), Link: d.link(radar.Event{Target: m.Target, URL: m.URL}),
				Note: joined(d.name(m.Target), climb), series: m.SeriesID,
			})
		case d.group.Keywords.Scores():
			s.More++
		}
	}
	return s
}

var troubles = map[radar.Health]radar.EventType{
	radar.HealthFailing: radar.Failing, radar.HealthBroken: radar.Broken, radar.HealthStale: radar.Stale,
}

func (d *edition) healthSection(ctx context.Context) (Section, error) {
	s := Section{Kind: Unhealthy, Heading: d.Say("Sources that need attention", "需要处理的来源")}
	for _, t := range d.plan.Members(d.group) {
		status := d.targets.statuses[t.ID]
		trouble, unwell := troubles[status.Health]
		if !unwell || !d.hears(t.ID) || !t.Enabled || status.Paused {
			continue
		}
		e := radar.Event{Target: t.ID, Type: trouble, Reason: status.Error}
		if d.shared {
			then, err := d.lastEvent(ctx, t.ID)
			if err != nil {
				return s, err
			}
			if then.Type != trouble {
				continue
			}
			e.Reason = then.Reason
		}
		news := d.News(e)
		s.Lines = append(s.Lines, Line{
			Target: t.ID, Text: d.about(t.ID, news.Headline), Link: d.link(e), Note: describe.Clip(joined(news.Details...), maxText),
		})
	}
	return s, nil
}
