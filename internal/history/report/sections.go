package report

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"plfm-radar/internal/history/trend"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/signal/describe"
)

func (d *edition) finish(ctx context.Context, risers []trend.Move, statuses map[string]radar.Status) (*Report, error) {
	const layout = "2006-01-02 15:04"
	r := &Report{
		Group: d.group.ID, Period: d.period, Language: d.Language, Title: d.title(), Since: d.first.UTC(), Until: d.until.UTC(),
		Changes: d.changes, Sections: []Section{}, words: d.Reader, hours: d.hours,
	}
	r.Lead = d.Say("%s to %s: %s", "%s 至 %s：%s", r.Since.In(d.Zone).Format(layout), r.Until.In(d.Zone).Format(layout),
		radar.Count(d.changes, "change", "changes", "条变化"))
	add := func(kind Kind, heading string, lines []Line, total int) {
		if len(lines) > 0 {
			r.Sections = append(r.Sections, Section{kind, heading, lines, max(total-len(lines), 0)})
		}
	}
	var errs []error
	list := func(entries *leaders[subject, *entry]) []Line {
		lines, err := d.entryLines(ctx, entries.best())
		errs = append(errs, err)
		return lines
	}
	moves := d.prices.best()
	prices, err := worded(ctx, d, moves[:min(len(moves), maxPrices)], d.priceLine)
	climbs := d.riserLines(risers)
	// The curves take as long to read as all the lists, so the two go side by side.
	drawn := make(chan error, 1)
	go func() {
		drawn <- panics.Catch(func() error { return errors.Join(d.draw(ctx, prices, r.Since), d.draw(ctx, climbs, r.Since)) })
	}()
	if d.group.ReportOnly {
		add(Withheld, d.Say("Changes", "变化"), list(d.urgent), d.urgent.count)
	}
	add(Matches, d.Say("Keyword matches", "命中关键词"), list(d.matches), d.matches.count)
	top, unread := d.topStories(ctx)
	add(Stories, d.Say("Top stories", "热点"), top, 0)
	add(Prices, d.Say("Price moves", "价格变动"), prices, d.prices.count)
	add(Risers, d.Say("Risers", "上升最快"), climbs, 0)
	add(Unhealthy, d.Say("Targets that need attention", "需要处理的目标"), d.healthLines(statuses), 0)
	add(Counted, d.Say("Minor changes: %d", "次要变化：%d 条", d.minor), d.countLines(), len(d.counts))
	add(Low, d.Say("Minor changes, one by one", "次要变化明细"), list(d.low), d.low.count)
	if !d.group.ReportOnly {
		add(Alerted, d.Say("Normal and high changes", "普通和重要变化"), list(d.urgent), d.urgent.count)
	}
	return r, errors.Join(append(errs, err, unread, <-drawn)...)
}

func (d *edition) riserLines(risers []trend.Move) (lines []Line) {
	for _, m := range risers {
		if d.hears(m.Target) && len(lines) < maxTop {
			e := radar.Event{Type: radar.Modified, Item: m.Item, Title: m.Title, Field: m.Field, Old: m.From, New: m.To}
			lines = append(lines, Line{Target: m.Target, Text: d.Event(e, 1).Line(), Link: d.link(m.Target, m.URL), Note: d.name(m.Target), series: m.SeriesID})
		}
	}
	return lines
}

func (d *edition) healthLines(statuses map[string]radar.Status) (lines []Line) {
	for _, t := range d.plan.Members(d.group) {
		s := statuses[t.ID]
		if !d.hears(t.ID) || !t.Enabled || s.Paused || !slices.Contains([]radar.Health{radar.HealthFailing, radar.HealthBroken, radar.HealthStale}, s.Health) {
			continue
		}
		lines = append(lines, Line{
			Target: t.ID, Text: d.Say("%s: %s", "%s：%s", d.name(t.ID), describe.Health(s.Health)),
			Link: d.link(t.ID, ""), Note: describe.Clip(s.Error.In(d.Language), maxText), advises: true,
		})
	}
	return lines
}

// countLines has the busiest target first.
func (d *edition) countLines() (lines []Line) {
	totals := map[string]int{}
	for target, types := range d.counts {
		for _, n := range types {
			totals[target] += n
		}
	}
	targets := slices.SortedFunc(maps.Keys(totals), func(a, b string) int { return cmp.Or(totals[b]-totals[a], cmp.Compare(a, b)) })
	for _, target := range targets[:min(len(targets), maxListed)] {
		var counts []string
		for _, kind := range slices.Sorted(maps.Keys(d.counts[target])) {
			counts = append(counts, d.Say("%d %s", "%[2]s %[1]d", d.counts[target][kind], describe.Type(kind)))
		}
		lines = append(lines, Line{Target: target, Text: d.Say("%s: %s", "%s：%s", d.name(target), strings.Join(counts, d.Say(", ", "，")))})
	}
	return lines
}
