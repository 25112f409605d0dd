package mcp

import (
	"context"
	"slices"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"plfm-radar/internal/config"
	"plfm-radar/internal/config/curl"
	"plfm-radar/internal/config/setup"
	"plfm-radar/internal/fetch"
	"plfm-radar/internal/history/export"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
)

func (s *server) addEditorsTools() {
	editing := func(name, title string, hints sdk.ToolAnnotations, description string) sdk.Tool {
		s.forEditors = append(s.forEditors, name)
		return sdk.Tool{Name: name, Title: title, Description: description, Annotations: &hints}
	}
	// Changes that happen during a pause are never seen, while a snooze only delays their alerts.
	add(s, editing("pause_target", "Pause or resume a target",
		sdk.ToolAnnotations{DestructiveHint: new(true), IdempotentHint: true, OpenWorldHint: new(false)},
		"Stop scanning a target until it is resumed. To be left in peace for a while, use snooze_target."), call.pause)
	add(s, editing("snooze_target", "Snooze a target", sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)},
		"Hold a target's alerts for a while. It is still scanned, and one summary follows."), call.snooze)
	add(s, editing("preview_address", "Preview an address", sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(true)},
		"Fetch a public address, and show what the radar would read from it. It stores nothing."), call.preview)
	add(s, editing("add_target", "Add a target", sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(true)},
		"Start watching a public address that the user named. The radar works out whether it is a product, list, ranking, "+
			"feed or page, and answers with the new id and what it read."), call.addTarget)
}

type pauseRequest struct {
	Target string `json:"target" jsonschema:"The target's id."`
	Resume bool   `json:"resume,omitempty" jsonschema:"True to scan it again."`
}

func (c call) pause(ctx context.Context, in pauseRequest) (*answer, error) {
	targets, err := c.manage.Pause(ctx, c.User, []string{in.Target}, !in.Resume)
	out := &answer{}
	out.add(map[string]any{"targets": manage.IDs(targets), "paused": !in.Resume})
	return out, err
}

type snoozeRequest struct {
	Target string `json:"target" jsonschema:"The target's id."`
	For    string `json:"for" jsonschema:"How long, such as 2h or 3d. 0 ends the snooze."`
}

func (c call) snooze(ctx context.Context, in snoozeRequest) (*answer, error) {
	span, err := config.ParseDuration(in.For)
	if err != nil {
		return nil, mistake(radar.Explain(err))
	}
	targets, err := c.manage.Snooze(ctx, c.User, []string{in.Target}, span)
	out := &answer{}
	out.add(map[string]any{"targets": manage.IDs(targets), "alerts_resume_at": c.local(c.now.Add(span))})
	return out, err
}

type previewRequest struct {
	URL string `json:"url" jsonschema:"An http or https address."`
}

func (c call) preview(ctx context.Context, in previewRequest) (*answer, error) {
	survey, err := c.manage.Suggest(ctx, c.User, in.URL, "")
	if err != nil {
		return nil, err
	}
	return c.reading("", survey, survey.Proposals[0]), nil
}

type addRequest struct {
	previewRequest
	ID          string `json:"id,omitempty" jsonschema:"Needed only to watch an address a second time."`
	Name        string `json:"name,omitempty" jsonschema:"What to call it. Default the page's title."`
	Group       string `json:"group,omitempty" jsonschema:"The id of the group to put it in."`
	Interval    string `json:"interval,omitempty" jsonschema:"The time between scans, such as 30m. The default suits the kind of page."`
	TargetPrice string `json:"target_price,omitempty" jsonschema:"For a product: alert at once when it comes down to this price."`
}

func (c call) addTarget(ctx context.Context, in addRequest) (*answer, error) {
	address := manage.Address{Command: curl.Command{Request: fetch.Request{URL: radar.Secret(in.URL)}}}
	address.Settings = slices.DeleteFunc(radar.Fields{
		{Name: "id", Value: radar.TextOrNull(in.ID)},
		{Name: "name", Value: radar.TextOrNull(in.Name)},
		{Name: "group", Value: radar.TextOrNull(in.Group)},
		{Name: "interval", Value: radar.TextOrNull(in.Interval)},
		{Name: "target_price", Value: radar.TextOrNull(in.TargetPrice)},
	}, func(setting radar.Field) bool { return setting.Value.IsNull() })
	added, err := c.manage.AddAddress(ctx, c.User, address, manage.AskIfNeeded)
	if err != nil {
		return nil, err
	}
	warnings := []radar.Phrase{added.Failure}
	for _, warning := range added.Warnings {
		warnings = append(warnings, warning.Phrase)
	}
	return c.reading(added.Target.ID, added.Survey, added.Chosen, warnings...), nil
}

type readingRow struct {
	Added    string       `json:"added"`
	Name     radar.Value  `json:"name"`
	Kind     radar.Kind   `json:"kind"`
	Why      string       `json:"why"`
	Warnings string       `json:"warnings"`
	Fields   radar.Fields `json:"fields,omitempty"`
	Items    int          `json:"items,omitempty"`
}

// reading says how a page is read, with its first few items. Added is the id of the new target, if there is one.
func (c call) reading(added string, survey setup.Survey, p setup.Proposal, warnings ...radar.Phrase) *answer {
	const firstItems = 5
	contents := export.Contents(p.Result.Snapshot)
	warnings = slices.Concat(warnings, p.Result.Warnings, []radar.Phrase{p.Result.Defect.Phrase, survey.Warning, survey.Doubt()})
	out := &answer{}
	out.add(readingRow{
		Added: added, Name: p.Settings.Get("name"), Kind: p.Kind(), Why: p.Why.In(c.Language),
		Warnings: radar.Join(warnings...).In(c.Language), Fields: contents.Fields, Items: len(contents.Items),
	})
	for _, item := range contents.Items[:min(len(contents.Items), firstItems)] {
		out.add(item)
	}
	return out
}
