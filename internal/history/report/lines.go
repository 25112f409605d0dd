package report

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// maxText bounds the characters of a line.
const maxText = 300

// worded reads the events that some entries stand for, and gives each its line, in the entries' order.
func worded[T interface{ eventID() int64 }](ctx context.Context, d *edition, entries []T, word func(T, radar.Event) Line) ([]Line, error) {
	ids, places := make([]int64, len(entries)), make(map[int64]int, len(entries))
	for i, entry := range entries {
		ids[i], places[entry.eventID()] = entry.eventID(), i
	}
	lines := make([]Line, len(entries))
	err := d.store.GroupEvents(ctx, d.group.ID, ids, func(e radar.Event) { lines[places[e.ID]] = word(entries[places[e.ID]], e) })
	return slices.DeleteFunc(lines, func(l Line) bool { return l.Text == "" }), err // retention may have deleted an event meanwhile
}

// priceLine words the latest step of a price as if it were the whole move.
func (d *edition) priceLine(move *priceMove, e radar.Event) Line {
	e.Type, e.Old, e.Last, e.Level, e.Tags = radar.Modified, move.First, move.First, radar.Normal, nil
	line := d.eventLine(e)
	beyond := func(v radar.Value, label string) {
		if !v.Equal(move.First) && !v.Equal(move.Last) {
			line.Note = joined(line.Note, label+" "+d.Value(v, radar.TypePrice, e.Currency))
		}
	}
	beyond(move.Low, d.Say("low", "最低"))
	beyond(move.High, d.Say("high", "最高"))
	line.series = store.SeriesID{Target: e.Target, Item: e.Item, Field: e.Field}
	return line
}

func (d *edition) name(target string) string { return describe.Clip(d.plan.Name(target), 40) }

// link returns an item's address if it is one that may be followed, or else its target's.
func (d *edition) link(target, address string) string {
	candidates := []string{address}
	if t := d.plan.Target(target); t != nil {
		candidates = append(candidates, t.Link)
	}
	for _, candidate := range candidates {
		if u, err := url.Parse(candidate); err == nil && (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" && u.User == nil {
			return u.String()
		}
	}
	return ""
}

func (d *edition) eventLine(e radar.Event) Line {
	change, source := d.Event(e, 1), d.name(e.Target)
	text := change.Line()
	switch {
	case e.Item == "": // a change of the page itself has no title to lead with
		text, source = source+" · "+text, ""
	case e.Type == radar.Added && e.IsWholeItem() && !e.Returned:
		text = strings.Join(append([]string{change.Subject}, change.Facts...), " · ")
	}
	return Line{Target: e.Target, Text: describe.Clip(text, maxText), Link: d.link(e.Target, e.URL), Note: d.note(e, source), High: e.Level == radar.High}
}

// note leaves out the event's reason, which may name a target that the audience does not hear of.
func (d *edition) note(e radar.Event, source string) string {
	parts := []string{source}
	if len(e.Tags) > 0 {
		parts = append(parts, describe.Clip(strings.Join(e.Tags, ", "), 60))
	}
	if score, _ := e.Score.Float(); score > 0 && d.group.Keywords != nil && d.group.Keywords.Weighted {
		parts = append(parts, d.Say("score %s", "得分 %s", e.Score))
	}
	return joined(parts...)
}

func joined(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

func (d *edition) title() string {
	title := d.Say("Daily report", "日报")
	if d.period == Weekly {
		title = d.Say("Weekly report", "周报")
	}
	if name := cmp.Or(d.group.Name, d.group.ID); name != "" {
		return d.Say("%s: %s", "%s：%s", title, name)
	}
	return title
}
