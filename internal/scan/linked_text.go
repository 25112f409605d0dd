package scan

import (
	"context"
	"slices"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

const (
	summaryLength = 200
	// An event keeps so many characters of the text behind a link and of each attachment, and the sentences that matched.
	eventContent, eventAttachment = 20_000, 1000
)

// linkedText is what lies behind an item's link. It is no part of the snapshot, since it is read only once.
type linkedText struct {
	content string
	files   []radar.Attachment
}

func textOf(fields radar.Fields) linkedText {
	return linkedText{fields.Get(radar.FieldContent).String(), fields.Attachments()}
}

func (t linkedText) addTo(fields radar.Fields) radar.Fields {
	fields = slices.Clone(fields)
	if len(t.content) > len(fields.Get(radar.FieldContent).String()) {
		fields.Set(radar.FieldContent, radar.Text(t.content))
		if fields.Get(radar.FieldSummary).IsNull() {
			fields.Set(radar.FieldSummary, radar.Text(describe.Clip(t.content, summaryLength)))
		}
	}
	fields.SetAttachments(t.files)
	return fields
}

// WithLinkedText gives a row of a snapshot what `full_text` has stored with its item.
func WithLinkedText(row, stored radar.Fields) radar.Fields { return textOf(stored).addTo(row) }

// completed adds to an item's fields the text behind its link, as read now or before.
func (c *commit) completed(ctx context.Context, key string, fields radar.Fields) (radar.Fields, error) {
	if !c.Target.FullText || key == "" {
		return fields, nil
	}
	item := c.opened[key]
	if item != nil && item.stored == nil {
		return item.addTo(fields), nil
	}
	stored, _, err := c.Store.ItemByKey(ctx, c.Target.ID, key)
	fields = WithLinkedText(fields, stored.Fields)
	if item != nil {
		fields = item.addTo(fields)
	}
	return fields, err
}

// withExcerpts cuts the long texts of an event's item, which the stored item has whole.
func (r *run) withExcerpts(e radar.Event) radar.Event {
	if e.New.IsNull() {
		return e
	}
	excerpt := func(text string, length int) string {
		kept := describe.Clip(text, length)
		if kept == text || len(e.Tags) == 0 {
			return kept
		}
		for _, g := range r.Target.Groups {
			if sentence := g.Keywords.Sentence(text, e.Title, e.Tags); sentence != "" {
				kept += "\n" + sentence
			}
		}
		return kept
	}
	fields := slices.Clone(e.New.Object())
	text := textOf(fields)
	if text.content != "" {
		fields.Set(radar.FieldContent, radar.Text(excerpt(text.content, eventContent)))
	}
	for i, file := range text.files {
		text.files[i].Text = excerpt(file.Text, eventAttachment)
	}
	fields.SetAttachments(text.files)
	e.New = radar.Object(fields)
	return e
}
