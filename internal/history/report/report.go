// Package report sums up what happened in a group, sends that on schedule, and prints it as text, Markdown or HTML.
package report

import (
	"cmp"
	"context"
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

// The kinds of section, in the order they appear.
const (
	// Withheld are the normal and high events of a report_only group.
	Withheld  Kind = "withheld"
	Matches   Kind = "matches"
	Stories   Kind = "stories"
	Prices    Kind = "prices"
	Risers    Kind = "risers"
	Unhealthy Kind = "unhealthy"
	// Counted are the low events that matched no keyword, as a count for each target.
	Counted Kind = "counted"
	// Low lists the events that Counted counts, and Alerted those that were fit for an alert. A chat message has neither.
	Low     Kind = "low"
	Alerted Kind = "alerted"
)

// Report is a span of one group's history, in one language. All its strings
// are plain text that may come from a watched site.
type Report struct {
	Group    string         `json:"group"`
	Period   Period         `json:"period"`
	Language radar.Language `json:"language"`
	Title    string         `json:"title"`
	// Lead gives the span and the number of changes in words.
	Lead  string    `json:"lead"`
	Since time.Time `json:"since"`
	Until time.Time `json:"until"`
	// Changes counts the events, other than those of health.
	Changes int `json:"changes"`
	// Sections leaves out the empty ones.
	Sections []Section `json:"sections"`

	words describe.Reader
	// hours counts the changes by the Unix time of their hour.
	hours map[int64]int
}

// IsEmpty reports whether there is nothing to show.
func (r *Report) IsEmpty() bool { return len(r.Sections) == 0 }

// Section is one list in a report.
type Section struct {
	Kind    Kind   `json:"kind"`
	Heading string `json:"heading"`
	Lines   []Line `json:"lines"`
	// More counts the lines left out.
	More int `json:"more"`
}

// Line is one entry of a section.
type Line struct {
	Target string `json:"target"`
	Text   string `json:"text"`
	// Link is an http or https address, or empty.
	Link string `json:"link,omitempty"`
	// Note is secondary: the source, keywords, score or time.
	Note string `json:"note,omitempty"`
	High bool   `json:"high,omitempty"`
	// Related are other headlines on the same topic.
	Related []Line `json:"related,omitempty"`

	// series names the number that the line is about, if any, and curve holds it for drawing.
	series store.SeriesID
	curve  string
	// advises is true if Note is a message of the radar's, which may hold code.
	advises bool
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
func Build(ctx context.Context, s *store.Store, plan *config.Plan, g *config.Group, o Options) (*Report, error) {
	b := builder{store: s, plan: plan, group: g, period: cmp.Or(o.Period, Daily), since: o.Since, until: cmp.Or(o.Now, time.Now()), charts: true}
	cursors, err := s.ReportCursors(ctx)
	if err != nil {
		return nil, err
	}
	if cursor, begun := cursors[b.id()]; begun && o.Since.IsZero() && !b.period.schedule(g).Off {
		b.since = cursor.At
		b.events, err = s.EventsAfter(ctx, cursor.Event)
	} else {
		b.since, b.byTime = cmp.Or(o.Since, b.until.In(plan.Zone).AddDate(0, 0, -b.period.days())), true
		b.events, err = s.EventsDuring(ctx, b.since, b.end())
	}
	if err != nil {
		return nil, err
	}
	reports, err := b.build(ctx, audience{cmp.Or(o.Language, plan.Language), func(string) bool { return true }})
	if err != nil {
		return nil, err
	}
	return reports[0], nil
}
