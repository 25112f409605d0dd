package editor

import (
	"context"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/history/matches"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/panics"
	"plfm-radar/internal/signal/describe"
)

// A preview shows so much, and says how much more there is.
const (
	previewFields = 30
	previewRows   = 8
	previewText   = 1500
	previewCell   = 90
)

// preview is what a target would extract now.
type preview struct {
	Defect radar.Phrase
	// Matches is nil unless keywords apply.
	Matches *matches.Matches
	// Text is that of a whole page.
	Text    string
	Fields  []cell
	Columns []string
	Rows    [][]cell
	// Items counts all the rows, and MoreFields the fields left out.
	Items, MoreFields int
}

// cell is one value, to be put into the reader's words.
type cell struct {
	Name string
	// Own is a field that the form names, and so can drop.
	Own      bool
	value    radar.Value
	kind     radar.FieldType
	currency string
	zone     *time.Location
}

// Missing reports whether nothing was found.
func (c cell) Missing() bool { return c.value.IsNull() }

// Phrase is the value in words.
func (c cell) Phrase() radar.Phrase {
	if list := c.value.List(); len(list) > 0 && list[0].Kind() == radar.ObjectValue {
		return radar.Count(len(list), "entry", "entries", "个条目")
	}
	if c.Name == radar.FieldSpecs && c.value.Kind() == radar.ObjectValue {
		var rows []string
		for _, row := range c.value.Object() {
			rows = append(rows, row.Name+" "+row.Value.String())
		}
		return radar.Verbatim(describe.Clip(strings.Join(rows, " · "), previewCell))
	}
	in := func(language radar.Language) string {
		return describe.Clip(describe.Reader{Language: language, Zone: c.zone}.Value(c.value, c.kind, c.currency), previewCell)
	}
	return radar.Phrase{EN: in(radar.English), ZH: in(radar.Chinese)}
}

func previewOf(result extract.Result, t *config.Target) *preview {
	shape, snapshot := t.Extractor.Shape(), result.Snapshot
	p := &preview{Defect: result.Defect.Phrase, Items: len(snapshot.Items)}
	cellOf := func(record radar.Record, traits map[string]radar.Trait, name string) cell {
		return cell{Name: name, value: record.Fields.Get(name), kind: traits[name].Type, currency: record.Notes[name].Currency, zone: t.Rules.Zone}
	}
	if shape.WholePage {
		text := []rune(snapshot.Fields.Get(radar.FieldText).String())
		if p.Text = string(text); len(text) > previewText {
			p.Text = string(text[:previewText]) + "…"
		}
		return p
	}
	if shape.WholeJSON {
		snapshot.Fields = flattened("", snapshot.Fields)
	}
	for _, f := range snapshot.Fields[:min(previewFields, len(snapshot.Fields))] {
		p.Fields = append(p.Fields, cellOf(snapshot.Record, shape.Fields, f.Name))
	}
	p.MoreFields = len(snapshot.Fields) - len(p.Fields)
	items := snapshot.Items[:min(previewRows, len(snapshot.Items))]
	for _, item := range items {
		for _, f := range item.Fields {
			if trait := shape.ItemFields[f.Name]; !trait.Derived && (trait.Named || !f.Value.IsNull()) && !slices.Contains(p.Columns, f.Name) {
				p.Columns = append(p.Columns, f.Name)
			}
		}
	}
	// Links and texts are long, and would push the figures out of sight.
	place := map[string]int{radar.FieldRank: -2, radar.FieldTitle: -1, radar.FieldURL: 1, radar.FieldContent: 2}
	slices.SortStableFunc(p.Columns, func(a, b string) int { return place[a] - place[b] })
	for _, item := range items {
		var cells []cell
		for _, name := range p.Columns {
			cells = append(cells, cellOf(item.Record, shape.ItemFields, name))
		}
		p.Rows = append(p.Rows, cells)
	}
	return p
}

// flattened names the members of nested objects by their paths, as events do.
func flattened(parent string, fields radar.Fields) (flat radar.Fields) {
	for _, f := range fields {
		if members := f.Value.Object(); len(members) > 0 {
			flat = append(flat, flattened(parent+f.Name+".", members)...)
		} else {
			flat = append(flat, radar.Field{Name: parent + f.Name, Value: f.Value})
		}
	}
	return flat
}

// describe fills in all that the page says about a valid target: the choices, the preview and the picker.
func (p *targetPage) describe(ctx context.Context, t *config.Target) {
	if t.Request.URL == "" {
		p.Notes = append(p.Notes, radar.Say("This target has no address, so there is nothing to preview.", "这个目标没有网址，无法预览。"))
		return
	}
	if p.settings.Get("url").IsNull() {
		p.Control("url").Example = radar.Verbatim(t.Link) // the preset's or the template's
	}
	looked := p.looked(ctx)
	for _, proposal := range looked.proposals {
		name := wayName(proposal)
		p.Choices = append(p.Choices, way{name, proposal.Why, p.Values.Get("chosen") == name})
	}
	if !looked.warning.IsZero() {
		p.Notes = append(p.Notes, looked.warning)
	}
	if p.New() {
		p.Twin = p.ed.manage.Watching(ctx, p.user, t.Request.URL.Reveal())
	}
	page, err := p.ed.fetch(ctx, t.Request, replyLife)
	if err != nil {
		p.failed(err)
		return
	}
	p.FetchedAt = page.at
	result := extracted(ctx, t, page.doc)
	p.Preview, p.Notes = previewOf(result, t), append(p.Notes, result.Warnings...)
	if result.Defect.IsZero() {
		p.Preview.Matches = matches.In(t, result.Snapshot)
	}
	own := p.settings.Get("fields").Object()
	for i, c := range p.Preview.Fields {
		p.Preview.Fields[i].Own = !own.Get(c.Name).IsNull()
	}
	if p.Values.Get("picking") != "" {
		p.Picker = p.ed.picker(ctx, page, t)
	}
}

// Age is how many whole minutes ago the previewed page was fetched.
func (p *targetPage) Age() time.Duration { return time.Since(p.FetchedAt).Truncate(time.Minute) }

// extracted tells of a panic as the page's defect, so that the form comes back with what was typed.
func extracted(ctx context.Context, t *config.Target, doc radar.Document) (result extract.Result) {
	if err := panics.Catch(func() error { result = manage.Extract(ctx, t, doc, time.Now()); return nil }); err != nil {
		result.Defect = extract.Unreadable(radar.Explain(err))
	}
	return result
}
