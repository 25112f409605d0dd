// Package stats says whether the radar earns its keep: how much it read, how much it sent, and what readers made of it.
package stats

import (
	"cmp"
	"context"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/trend"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const (
	defaultDays = 7
	maxKeywords = 10
)

// Options choose what to count.
type Options struct {
	// Since is taken back to the start of its day. If zero, the last 7 days are counted, today among them.
	Since time.Time
	// Now is the present if zero.
	Now time.Time
	// Group, if set, is the only one counted; it may be the plan's Ungrouped.
	Group *config.Group
}

// Reactions is what readers did with the changes that they were alerted to. One change may have had several.
type Reactions struct {
	Alerted   int `json:"alerted"`
	Opened    int `json:"opened"`
	Dismissed int `json:"dismissed"`
	// Noise counts those marked as noise, and Ignored those that had no reaction.
	Noise   int `json:"noise"`
	Ignored int `json:"ignored"`
}

// Share returns one of the counts as a percentage of Alerted; 0 if nothing was.
func (r Reactions) Share(count int) float64 { return 100 * float64(count) / float64(max(r.Alerted, 1)) }

// Counts are the figures of one day, one group or both.
type Counts struct {
	Scans int `json:"scans"`
	// NewItems include the Reposts.
	NewItems int `json:"new_items"`
	Reposts  int `json:"reposts"`
	Alerts   int `json:"alerts"`
	Reactions
}

// Row is one group's day. Group is empty for the targets that are in none.
type Row struct {
	// Day is the date in the plan's zone, such as 2026-03-05.
	Day   string `json:"day"`
	Group string `json:"group"`
	Counts
}

// Keyword is how the alerts that matched one of a group's keywords were received.
type Keyword struct {
	Group string `json:"group"`
	Word  string `json:"keyword"`
	Reactions
}

// Stats are the figures of a span.
type Stats struct {
	Since time.Time `json:"since"`
	// Rows go by day, then group, and leave out those in which nothing happened.
	Rows []Row `json:"days"`
	// Total counts a target, alert or change once, however many groups it is in.
	Total Counts `json:"total"`
	// Keywords are those that make the most noise, the worst first.
	Keywords []Keyword `json:"noisy_keywords"`
	// Tracked is false without a public_url, when alerts carry no links that record a reaction.
	Tracked bool `json:"tracked"`
	// DismissedUnsent counts the changes that were called not interesting though no alert carried them. It is 0 for one group.
	DismissedUnsent int `json:"-"`
}

// Untracked is what to tell the reader of Stats that are not Tracked.
var Untracked = radar.Say("No public_url is set, so alerts carry no links of the radar's own, and nothing can be counted as opened.",
	"未设置 public_url，提醒中没有雷达自己的链接，因此无法统计是否被打开。")

// Read counts by day and group. Scans and items go by the groups that targets are in now.
// It writes nothing, so items and alerts are as of the last Store.Tally.
func Read(ctx context.Context, s store.Reader, plan *config.Plan, o Options) (Stats, error) {
	now := cmp.Or(o.Now, time.Now())
	since := trend.Midnight(cmp.Or(o.Since, now.In(plan.Zone).AddDate(0, 0, 1-defaultDays)), plan.Zone)
	c := counter{plan: plan, only: o.Group, rows: map[rowKey]*Counts{}, keywords: map[wordKey]*Reactions{}}
	if err := c.countTargets(ctx, s, since, now); err != nil {
		return Stats{}, err
	}
	if err := c.countAlerts(ctx, s, since); err != nil {
		return Stats{}, err
	}
	if err := c.countReactions(ctx, s, since); err != nil {
		return Stats{}, err
	}
	stats := Stats{Since: since.UTC(), Rows: []Row{}, Total: c.total, Keywords: c.noisiest(), Tracked: plan.PublicURL != ""}
	if o.Group == nil {
		dismissed, err := s.CountFeedback(ctx, store.Dismissed, since)
		if err != nil {
			return Stats{}, err
		}
		stats.DismissedUnsent = dismissed - c.total.Dismissed
	}
	for key, counts := range c.rows {
		stats.Rows = append(stats.Rows, Row{key.day, key.group, *counts})
	}
	slices.SortFunc(stats.Rows, func(a, b Row) int { return cmp.Or(cmp.Compare(a.Day, b.Day), cmp.Compare(a.Group, b.Group)) })
	return stats, nil
}

// noisiest ranks keywords by the alerts that readers rejected, then by those that they passed over.
func (c *counter) noisiest() []Keyword {
	keywords := []Keyword{}
	for key, r := range c.keywords {
		if r.Dismissed+r.Noise+r.Ignored > 0 {
			keywords = append(keywords, Keyword{key.group, key.word, *r})
		}
	}
	slices.SortFunc(keywords, func(a, b Keyword) int {
		return cmp.Or(b.Dismissed+b.Noise-a.Dismissed-a.Noise, b.Ignored-a.Ignored, cmp.Compare(a.Word, b.Word), cmp.Compare(a.Group, b.Group))
	})
	return keywords[:min(len(keywords), maxKeywords)]
}
