package manage

import (
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// A repair shows so many of a list's rows, and so much of each value.
const (
	shownRows  = 3
	shownRunes = 80
)

// Sample is what one selector reads.
type Sample struct {
	// Values has the one value of a field or a region, or those of a list's first rows.
	Values []radar.Value
	// Rows counts all of a list's rows. It is zero unless the selector is that of the rows themselves.
	Rows int

	kind     radar.FieldType
	currency string
	zone     *time.Location
}

// Phrase puts the sample into words.
func (s Sample) Phrase() radar.Phrase {
	return radar.Phrase{EN: s.in(radar.English), ZH: s.in(radar.Chinese)}
}

func (s Sample) in(language radar.Language) string {
	reader := describe.Reader{Language: language, Zone: s.zone}
	var words []string
	for _, v := range s.Values {
		words = append(words, describe.Clip(extract.Fold(reader.Value(v, s.kind, s.currency)), shownRunes))
	}
	text := strings.Join(words, " · ")
	if s.Rows == 0 {
		return text
	}
	return radar.Say("%s: %s", "%s：%s", radar.Count(s.Rows, "row", "rows", "行"), text).In(language)
}

// sampleAt takes from a snapshot what the selector at a fix's path gave.
func sampleAt(fix suggest.Fix, snapshot radar.Snapshot, t *config.Target) Sample {
	s, shape := Sample{zone: t.Rules.Zone}, t.Extractor.Shape()
	name, records, traits := fix.Field(), []radar.Record{snapshot.Record}, shape.Fields
	if fix.InRows() {
		records, traits = nil, shape.ItemFields
		for _, item := range snapshot.Items {
			records = append(records, item.Record)
		}
	}
	switch {
	case name != "":
	case fix.InRows():
		name, s.Rows = radar.FieldTitle, len(records)
		if _, titled := traits[name]; !titled && len(shape.KeyFields) > 0 {
			name = shape.KeyFields[0]
		}
	default:
		name = radar.FieldText
	}
	for _, record := range records {
		if v := record.Fields.Get(name); !v.IsNull() && len(s.Values) < shownRows {
			s.Values, s.kind, s.currency = append(s.Values, v), traits[name].Type, record.Notes[name].Currency
		}
	}
	return s
}

// findFixes looks for new selectors, and says what each would read and what would stay lost.
func findFixes(t *config.Target, r reading, before radar.Document) (fixes []Fix, missing []string) {
	found := suggest.Repair(r.reply.Document, t.Rules, suggest.Last{Snapshot: r.last, Reply: before}, r.reply.At)
	for _, fix := range found.Fixes {
		fixes = append(fixes, Fix{
			Fix: fix, Reads: sampleAt(fix, found.Reads, t), Last: sampleAt(fix, r.last, t), InFile: t.Origin == store.OriginFile,
		})
	}
	return fixes, found.Missing
}

// Lacks says what the fixes leave unread. It is zero if they mend everything.
func (r Repair) Lacks() radar.Phrase {
	if len(r.Missing) == 0 {
		return radar.Phrase{}
	}
	in := func(language radar.Language) string {
		var names []string
		for _, name := range r.Missing {
			if name == suggest.Rows {
				name = radar.Say("the list's rows", "列表的各行").In(language)
			}
			names = append(names, describe.Reader{Language: language}.Field(name))
		}
		return listed(names).In(language)
	}
	return radar.Say("Not found on the new page: %s. Pick it in the editor.", "在新页面中没有找到：%s。请在编辑页中点选。",
		radar.Phrase{EN: in(radar.English), ZH: in(radar.Chinese)})
}
