package mcp

import (
	"cmp"
	"context"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/export"
	"plfm-radar/internal/history/report"
	"plfm-radar/internal/history/stories"
	"plfm-radar/internal/history/trend"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

func (s *server) addReadingTools() {
	reading := func(name, title, description string) sdk.Tool {
		hints := &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true, OpenWorldHint: new(false)}
		return sdk.Tool{Name: name, Title: title, Description: description, Annotations: hints}
	}
	add(s, reading("list_targets", "List targets",
		"List the watched pages, feeds and APIs, with their ids, groups and health. Use it to find the id that other tools take. "+
			"A target that is paused or failing reports no changes. Its interval is in seconds."), call.listTargets)
	add(s, reading("search_events", "Search events",
		"Find what changed, newest first: new items, prices, stock, edits and outages. Without q, it lists the latest."), call.searchEvents)
	add(s, reading("get_values", "Read current values",
		"Read what stands now, as of the latest scan: a row for each product or page, or for each item of a list, top or newest first."), call.values)
	add(s, reading("get_trend", "Read a trend",
		"Read how a target's numbers, such as its price, moved: first, last, low, high and change. "+
			"For a ranking or list, also the items that rose and fell most."), call.trend)
	add(s, reading("list_topics", "List topics",
		"List the latest news stories that appeared more than once, with their headlines and who had each first."), call.topics)
	add(s, reading("get_report", "Read a report",
		"Read each group's report as of now: the changes that matter, summed up. It sends nothing."), call.report)
}

// check refuses a target or group that the user does not have, rather than find nothing in it. Either may be empty.
func (c call) check(target, group string) error {
	switch {
	case target != "" && len(c.Plan.Named(target)) == 0:
		return manage.NoTarget(c.User, c.Plan, target)
	case group != "" && c.Plan.Group(group) == nil:
		return mistake(radar.Say("no group %q", "没有分组 %q", group))
	default:
		return nil
	}
}

// moment reads an argument; an empty one is the zero time.
func (c call) moment(name, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	at, err := config.ParseMoment(text, c.now, c.Plan.Zone)
	if err != nil {
		return at, mistake(radar.Say("%s: %s", "%s：%s", name, radar.Explain(err)))
	}
	return at, nil
}

// since refuses a start that is yet to come. An assistant may have the date wrong, and would take an empty answer for no news.
func (c call) since(text string) (time.Time, error) {
	at, err := c.moment("since", text)
	if at.After(c.now) {
		return at, mistake(radar.Say("since is in the future; it is now %s", "since 是将来的时间；现在是 %s", c.local(c.now).Format(time.RFC3339)))
	}
	return at, err
}

type targetsQuery struct {
	Q     string `json:"q,omitempty" jsonschema:"Only those with this text in their id, name or address."`
	Group string `json:"group,omitempty" jsonschema:"Only those of the group with this id."`
	Paging
}

func (c call) listTargets(ctx context.Context, in targetsQuery) (*answer, error) {
	out, err := in.answer()
	if err := cmp.Or(err, c.check("", in.Group)); err != nil {
		return nil, err
	}
	statuses, err := c.Store.StatusesWithGuesses(ctx)
	wanted := strings.ToLower(strings.TrimSpace(in.Q))
	for _, t := range c.Plan.Targets() {
		matches := t.InGroup(in.Group) && strings.Contains(strings.ToLower(t.ID+" "+t.Name+" "+t.Link), wanted)
		if matches && !out.add(export.Target(t, statuses[t.ID])) {
			break
		}
	}
	return out, err
}

type eventsQuery struct {
	Q      string `json:"q,omitempty" jsonschema:"Words that must all occur, in any language. It has no operators."`
	Target string `json:"target,omitempty" jsonschema:"Only this target's events, by its id."`
	Group  string `json:"group,omitempty" jsonschema:"Only this group's events, by its id."`
	Level  string `json:"level,omitempty" jsonschema:"The lowest level: low (the default; it includes noise), normal or high."`
	Since  string `json:"since,omitempty" jsonschema:"From this moment: a date, RFC 3339, or a span back from now such as 24h or 7d."`
	Until  string `json:"until,omitempty" jsonschema:"Up to this moment, written like since."`
	Paging
}

type eventRow struct {
	ID     int64       `json:"id"`
	At     time.Time   `json:"at"`
	Target string      `json:"target"`
	Name   string      `json:"target_name"`
	Level  radar.Level `json:"level"`
	Change string      `json:"change"`
	// Passages are the further changed parts of a text, and LeftOut counts the rest of them.
	Passages []string     `json:"further_passages,omitempty"`
	LeftOut  int          `json:"passages_left_out,omitempty"`
	Summary  string       `json:"summary"`
	Reason   string       `json:"reason"`
	Link     string       `json:"link"`
	Handled  []radar.Mark `json:"handled,omitempty"`
	// Old and New are only in a row that is asked for in full.
	Old radar.Value `json:"old"`
	New radar.Value `json:"new"`
}

func (c call) searchEvents(ctx context.Context, in eventsQuery) (*answer, error) {
	const longestSearch, passages = 200, 3
	out, badPage := in.answer()
	since, badSince := c.since(in.Since)
	until, badUntil := c.moment("until", in.Until)
	if err := cmp.Or(badPage, badSince, badUntil, c.check(in.Target, in.Group)); err != nil {
		return nil, err
	}
	if !until.IsZero() && until.Before(since) {
		return nil, mistake(radar.Say("until is before since", "until 早于 since"))
	}
	if len([]rune(in.Q)) > longestSearch {
		return nil, mistake(radar.Say("q can have %d characters at most", "q 最多 %d 个字符", longestSearch))
	}
	q := store.EventQuery{Text: in.Q, Group: in.Group, Since: since, Until: until, Limit: out.wanted()}
	q.Targets = manage.IDs(c.Plan.Named(in.Target))
	if err := q.Level.UnmarshalText([]byte(cmp.Or(in.Level, radar.Low.String()))); err != nil {
		return nil, mistake(radar.Explain(err))
	}
	events, err := c.Store.BrowseJudged(ctx, q)
	for _, e := range events {
		change := c.Event(e, passages)
		row := eventRow{
			ID: e.ID, At: c.local(e.At), Target: e.Target, Name: c.Plan.Name(e.Target), Level: e.Level, Handled: e.Handled,
			Change: change.Line(), Summary: change.Summary, Reason: e.Reason.In(c.Language), Link: c.Plan.Original(e),
			LeftOut: change.More,
		}
		for i := 1; i < len(change.Passages); i++ {
			row.Passages = append(row.Passages, describe.Plain(change.Passages[i]))
		}
		if in.Part > 0 {
			row.Old, row.New = e.Old, e.New
		}
		isAbridged := row.LeftOut > 0 || strings.Contains(row.Change+row.Summary+strings.Join(row.Passages, ""), "…")
		out.addAbridged(row, isAbridged)
	}
	return out, err
}

func (c call) local(t time.Time) time.Time { return t.In(c.Zone).Truncate(time.Second) }

type trendQuery struct {
	Target string `json:"target" jsonschema:"The target's id."`
	Item   string `json:"item,omitempty" jsonschema:"One item's key, as get_values gives it, in place of the whole page."`
	Field  string `json:"field,omitempty" jsonschema:"Only this number, such as price or rank."`
	Since  string `json:"since,omitempty" jsonschema:"From this moment: a date, RFC 3339, or a span back from now. Default 7d."`
	Paging
}

func (c call) trend(ctx context.Context, in trendQuery) (*answer, error) {
	out, badPage := in.answer()
	since, badSince := c.since(cmp.Or(in.Since, "7d"))
	if err := cmp.Or(badPage, badSince); err != nil {
		return nil, err
	}
	if c.Plan.Target(in.Target) == nil {
		return nil, manage.NoTarget(c.User, c.Plan, in.Target)
	}
	until := c.now.Add(time.Millisecond) // a scan may be of this very moment
	view, err := trend.Look(ctx, c.Store, trend.Query{Target: in.Target, Item: in.Item, Field: in.Field, Since: since, Until: until})
	if trend.IsBadQuery(err) {
		return nil, mistake(radar.Explain(err))
	}
	for _, course := range view.Series {
		out.add(course)
	}
	if view.Stay != nil {
		out.add(view.Stay)
	}
	for _, move := range append(view.Risers, view.Fallers...) {
		out.add(move)
	}
	return out, err
}

type topicRow struct {
	ID        int64         `json:"id"`
	Sources   int           `json:"sources"`
	Headlines []headlineRow `json:"earliest_headlines"`
}

type headlineRow struct {
	Target string      `json:"target"`
	At     time.Time   `json:"at"`
	Title  radar.Value `json:"title"`
	Link   radar.Value `json:"link"`
}

func (c call) topics(ctx context.Context, in Paging) (*answer, error) {
	const headlines = 4
	out, err := in.answer()
	if err != nil {
		return nil, err
	}
	found, err := stories.Browse(ctx, c.Store, c.Plan, 0, out.wanted())
	for _, story := range found {
		row := topicRow{ID: story.ID, Sources: len(story.Sources())}
		for _, seen := range story.Sightings[:min(len(story.Sightings), headlines)] {
			title, link := seen.Fields.Get(radar.FieldTitle), seen.Fields.Get(radar.FieldURL)
			row.Headlines = append(row.Headlines, headlineRow{seen.Target, c.local(seen.At), title, link})
		}
		out.add(row)
	}
	return out, err
}

type reportQuery struct {
	Group string `json:"group,omitempty" jsonschema:"Only the report of the group with this id."`
	Since string `json:"since,omitempty" jsonschema:"From this moment: a date, RFC 3339, or a span back from now such as 7d. Default 24h."`
	Paging
}

type reportRow struct {
	Section string `json:"section"`
	report.Line
}

func (c call) report(ctx context.Context, in reportQuery) (*answer, error) {
	out, badPage := in.answer()
	since, badSince := c.since(cmp.Or(in.Since, "24h"))
	if err := cmp.Or(badPage, badSince, c.check("", in.Group)); err != nil {
		return nil, err
	}
	for _, group := range report.Groups(c.Plan) {
		if out.full || in.Group != "" && group.ID != in.Group {
			continue
		}
		r, err := report.Build(ctx, c.Store, c.Plan, group, report.Options{Since: since, Now: c.now, Language: c.Language})
		if err != nil {
			return nil, err
		}
		out.add(map[string]string{"group": r.Group, "report": r.Title, "summary": r.Lead})
		for _, section := range r.Sections {
			for _, line := range section.Lines {
				out.add(reportRow{section.Heading, line})
			}
			if section.More > 0 {
				out.add(map[string]any{"section": section.Heading, "left_out": section.More})
			}
		}
	}
	return out, nil
}
