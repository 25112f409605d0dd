// Package report sums up what happened in a group, sends that on schedule, and prints it as text, Markdown or HTML.
package report

import (
	"cmp"
	"context"
	"slices"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// Period says how often a report is made.
type Period string

// The periods. Each has its own cursor, so the weekly report covers the days again.
const (
	Daily  Period = "daily"
	Weekly Period = "weekly"
)

// Kind says what a section lists.
type Kind string

// The kinds of section, in the order they appear. Whatever one lists, the later ones leave out.
const (
	// Matches are those of one keyword.
	Matches Kind = "matches"
	Stories Kind = "stories"
	// Prices holds stock states too.
	Prices Kind = "prices"
	// Withheld are the other normal and high events of a report_only group, and Alerted those of any other group.
	Withheld  Kind = "withheld"
	Alerted   Kind = "alerted"
	Risers    Kind = "risers"
	Unhealthy Kind = "unhealthy"
	// SetAside are those that the language model made low.
	SetAside Kind = "set_aside"
	// Low are the other low events. A message only counts them.
	Low Kind = "low"
)

// Report is a span of one group's history, in one language. All its strings
// are plain text that may come from a watched site.
type Report struct {
	Group    string         `json:"group"`
	Period   Period         `json:"period"`
	Language radar.Language `json:"language"`
	Title    string         `json:"title"`
	// Lead gives the span, and sums up the sections.
	Lead  string    `json:"lead"`
	Since time.Time `json:"since"`
	Until time.Time `json:"until"`
	// Changes counts the events, other than those of health.
	Changes int `json:"changes"`
	// Sections leaves out the empty ones.
	Sections []Section `json:"sections"`
	// Link leads to the same span with nothing cut. It is empty without a `public_url`.
	Link string `json:"link,omitempty"`

	words describe.Reader
	// hours counts the changes by the Unix time of their hour.
	hours map[int64]int
}

// IsEmpty reports whether there is nothing to show.
func (r *Report) IsEmpty() bool { return len(r.Sections) == 0 }

// IsCut reports whether some lines are only counted.
func (r *Report) IsCut() bool {
	return slices.ContainsFunc(r.Sections, func(s Section) bool { return s.More > 0 })
}

// Section is one list in a report.
type Section struct {
	Kind    Kind   `json:"kind"`
	Heading string `json:"heading"`
	// Keyword is the one that a section of matches is about, as the group has it.
	Keyword string `json:"keyword,omitempty"`
	Lines   []Line `json:"lines"`
	// More counts the lines left out.
	More int `json:"more"`
}

func (s Section) total() int { return len(s.Lines) + s.More }

// Line is one entry of a section.
type Line struct {
	Target string `json:"target"`
	Text   string `json:"text"`
	// Link is an http or https address, or empty.
	Link string `json:"link,omitempty"`
	// Note is secondary: the sources, a peak, the date.
	Note string `json:"note,omitempty"`
	High bool   `json:"high,omitempty"`
	// Details are the sentence that matched, or the changed words of a text.
	Details []string `json:"details,omitempty"`
	// Related are other headlines on the same topic, or other shops of the same product.
	Related []Line `json:"related,omitempty"`

	// series names the number that the line is about, if any, and curve holds it for drawing.
	series store.SeriesID
	curve  string
	// peak is the best rank of a ranking's entry, or 0.
	peak float64
}

// Options choose what a report covers.
type Options struct {
	// Period is Daily if empty.
	Period Period
	// Since, if zero, is where the last report of the period ended; failing that, one period back.
	Since time.Time
	// Now is the present if zero.
	Now time.Time
	// Language is the plan's if empty.
	Language radar.Language
	// All lifts the usual limit on a list's lines.
	All bool
}

// Groups returns those that have reports: the plan's, and Ungrouped if any target is in it.
func Groups(plan *config.Plan) []*config.Group {
	groups := plan.Groups[:len(plan.Groups):len(plan.Groups)]
	if plan.HasMembers(plan.Ungrouped) || len(groups) == 0 {
		groups = append(groups, plan.Ungrouped)
	}
	return groups
}

// Build makes a group's report as of now. It sends and changes nothing.
func Build(ctx context.Context, s store.Reader, plan *config.Plan, g *config.Group, o Options) (*Report, error) {
	reports, err := BuildAll(ctx, s, plan, []*config.Group{g}, o)
	if err != nil {
		return nil, err
	}
	return reports[0], nil
}

// BuildAll is Build for several groups.
func BuildAll(ctx context.Context, s store.Reader, plan *config.Plan, groups []*config.Group, o Options) ([]*Report, error) {
	cursors, err := s.ReportCursors(ctx)
	if err != nil {
		return nil, err
	}
	all, now := newCensus(ctx, s, plan), cmp.Or(o.Now, time.Now())
	reports := make([]*Report, len(groups))
	for i, g := range groups {
		b := builder{store: s, plan: plan, census: all, group: g, period: cmp.Or(o.Period, Daily), until: now, printed: true, all: o.All}
		if reports[i], err = b.print(ctx, cursors[b.id()], o); err != nil {
			return nil, err
		}
	}
	return reports, nil
}

// print builds the report from where the last one ended, unless the options say since when.
func (b *builder) print(ctx context.Context, last store.ReportCursor, o Options) (_ *Report, err error) {
	if !last.At.IsZero() && o.Since.IsZero() && !b.period.schedule(b.group).Off {
		b.since = last.At
		b.events, err = b.store.EventsAfter(ctx, last.Event)
	} else {
		b.since, b.byTime = cmp.Or(o.Since, b.until.In(b.plan.Zone).AddDate(0, 0, -b.period.days())), true
		b.events, err = b.store.EventsDuring(ctx, b.since, b.end())
	}
	if err != nil {
		return nil, err
	}
	reports, err := b.build(ctx, audience{cmp.Or(o.Language, b.plan.Language), func(string) bool { return true }})
	if err != nil {
		return nil, err
	}
	return reports[0], nil
}
