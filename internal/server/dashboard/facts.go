package dashboard

import (
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/ui"
	"plfm-radar/internal/signal/describe"
)

const maxFields, maxFieldText = 40, 600

// facts are the fields of a page or an item.
type facts struct {
	Rows []fact
	// More counts those left out.
	More int
}

// fact is a field and its value in words.
type fact struct{ Name, Value, URL string }

func (v *visit) facts(record radar.Record, traits map[string]radar.Trait) (all facts) {
	var add func(name string, value radar.Value, u unit)
	add = func(name string, value radar.Value, u unit) {
		switch {
		case value.IsNull():
		case value.Kind() == radar.ObjectValue: // its members read better than its JSON
			for _, member := range value.Object() {
				add(name+"."+member.Name, member.Value, unit{})
			}
		case len(all.Rows) == maxFields:
			all.More++
		default:
			text := v.spell(value, u)
			all.Rows = append(all.Rows, fact{name, describe.Clip(text, maxFieldText), ui.Link(text)})
		}
	}
	for _, f := range record.Fields {
		switch {
		case f.Name == radar.FieldSpecs && f.Value.Kind() == radar.ObjectValue:
			for _, spec := range f.Value.Object() {
				add(spec.Name, spec.Value, unit{})
			}
		case f.Name == radar.FieldAttached:
			for _, file := range record.Fields.Attachments() {
				all.Rows = append(all.Rows, fact{v.Say("attachment", "附件"), file.Name, ui.Link(file.URL)})
				add(file.Name, radar.TextOrNull(file.Text), unit{})
			}
		case !traits[f.Name].Derived:
			add(v.Field(f.Name), f.Value, unitOf(traits, record, f.Name))
		}
	}
	return all
}
