package diff

import (
	"cmp"
	"time"

	"plfm-radar/internal/radar"
)

// carry hands on what one field inherits from the old record. It returns the
// value to compare, and the last known value that a change is judged against.
func carry(name string, kind radar.FieldType, old, fresh *radar.Record, was, now radar.Value) (settled, last radar.Value) {
	before, note := old.Notes[name], fresh.Notes[name]
	switch kind {
	case radar.TypePrice, radar.TypeStock:
		if last = was; last.IsNull() {
			last = before.Last
		}
		if now.IsNull() {
			note.Last = last
		}
		if note.Currency == "" {
			note.Currency = before.Currency
		}
		if before.Currency != "" && note.Currency != before.Currency {
			last = radar.Value{}
		}
	case radar.TypeDate:
		if sameMoment(was, now, before.Date, note.Date) {
			now, note.Date = was, keepSpan(before.Date, note.Date)
		}
	default:
		return now, radar.Value{}
	}
	setNote(fresh, name, note)
	return now, last
}

func setNote(record *radar.Record, name string, note radar.Note) {
	if sameNote(note, record.Notes[name]) {
		return
	}
	if record.Notes == nil {
		record.Notes = map[string]radar.Note{}
	}
	record.Notes[name] = note
}

// lastSpecs returns what a product's specifications are compared with. They are remembered while
// the page does not show them, so that their return tells of the rows that changed meanwhile.
func (c *comparison) lastSpecs(old, fresh *radar.Record, was, now radar.Value) radar.Value {
	last := cmp.Or(was, old.Notes[radar.FieldSpecs].Last)
	if now.IsNull() {
		setNote(fresh, radar.FieldSpecs, radar.Note{Last: last})
		return was
	}
	c.Changed = c.Changed || was.IsNull() && !last.IsNull()
	return last
}

// sameMoment reports whether a date only aged: "3小时前" became "昨天 12:30" and then "03-05".
func sameMoment(was, now radar.Value, before, after radar.LooseDate) bool {
	wasAt, wasDate := was.Time()
	nowAt, nowDate := now.Time()
	switch {
	case !wasDate || !nowDate:
		return false
	case wasAt.Equal(nowAt) || after.Wording != "" && after.Wording == before.Wording:
		return true
	case after.Wording == "" && before.Wording == "":
		return false
	}
	wasFrom, wasTo := span(wasAt, before)
	nowFrom, nowTo := span(nowAt, after)
	// A relative date is news only if it is clearly later, as when a thread is bumped.
	return nowFrom.Before(wasTo) && (after.Relative || wasFrom.Before(nowTo))
}

// keepSpan describes a date that keeps its first reading under a new wording.
func keepSpan(before, after radar.LooseDate) radar.LooseDate {
	if after.Wording != "" {
		before.Wording, before.Relative = after.Wording, after.Relative
	}
	return before
}

func span(at time.Time, d radar.LooseDate) (from, to time.Time) {
	if d.To.IsZero() {
		return at, at.Add(time.Minute)
	}
	return d.From, d.To
}

func sameNote(a, b radar.Note) bool {
	return a.Currency == b.Currency && a.Last.Equal(b.Last) &&
		a.Date.Wording == b.Date.Wording && a.Date.From.Equal(b.Date.From) && a.Date.To.Equal(b.Date.To)
}
