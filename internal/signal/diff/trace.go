package diff

import (
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/radar"
)

// trace is what a row can be known by, apart from its key.
type trace struct {
	title, body string
	// link is without the parts that vary.
	link string
	date date
}

// date is when a row was published; the zero date is none.
type date struct {
	value radar.Value
	at    time.Time
	loose radar.LooseDate
}

func dateOf(row *radar.Item) date {
	value := row.Fields.Get(radar.FieldPublished)
	if value.IsNull() {
		return date{}
	}
	at, isDate := value.Time()
	if !isDate {
		return date{}
	}
	return date{value, at, row.Notes[radar.FieldPublished].Date}
}

func (d date) known() bool { return !d.value.IsNull() }

// exact is true for a date that was given to the minute.
func (d date) exact() bool { return d.known() && d.loose.To.IsZero() }

// stays reports whether next is the same date, perhaps worded as it has aged.
func (d date) stays(next date) bool { return sameMoment(d.value, next.value, d.loose, next.loose) }

// renewed reports whether next is a later date.
func (d date) renewed(next date) bool { return d.known() && next.at.After(d.at) && !d.stays(next) }

func linkOf(row *radar.Item) string  { return row.Fields.Get(radar.FieldURL).String() }
func titleOf(row *radar.Item) string { return row.Fields.Get(radar.FieldTitle).String() }

// tracesOf reads the traces of two lists. Rows without titles are named by whichever text names the most of them in both.
func tracesOf(old, fresh []radar.Item) (was, now []trace) {
	titled := func(row radar.Item) bool { return titleOf(&row) != "" }
	if !slices.ContainsFunc(fresh, titled) {
		was, now = untitledTraces(old, fresh)
	} else {
		was, now = titledTraces(old), titledTraces(fresh)
	}
	for j := range old {
		was[j].date = dateOf(&old[j])
	}
	for i := range fresh {
		now[i].date = dateOf(&fresh[i])
	}
	return was, now
}

func titledTraces(rows []radar.Item) []trace {
	traces := make([]trace, len(rows))
	for i := range rows {
		traces[i] = trace{title: titleOf(&rows[i]), body: rows[i].Fields.Get(radar.FieldContent).String()}
	}
	return traces
}

// maxNamers bounds the members that are tried as a row's name, and maxNesting how deep they are looked for.
const (
	maxNamers  = 40
	maxNesting = 3
)

func untitledTraces(old, fresh []radar.Item) (was, now []trace) {
	was, now = make([]trace, len(old)), make([]trace, len(fresh))
	best, most := []string(nil), 0
	for _, member := range namers(fresh[0].Fields, nil) {
		if count := namesShared(old, fresh, member); count > most {
			best, most = member, count
		}
	}
	read := func(rows []radar.Item, traces []trace) {
		for i := range rows {
			traces[i].title = memberAt(rows[i].Fields, best)
			if best == nil {
				traces[i].title = allButAddress(rows[i].Fields)
			}
		}
	}
	read(old, was)
	read(fresh, now)
	return was, now
}

// namers lists the paths of the members that may name a row: its texts, and the numbers that are called ids.
func namers(fields radar.Fields, parent []string) (members [][]string) {
	for _, field := range fields {
		member := append(slices.Clip(parent), field.Name)
		kind := field.Value.Kind()
		switch {
		case len(members) >= maxNamers:
			return members
		case parent == nil && (isAddress(field.Name) || field.Name == radar.FieldPublished):
		case kind == radar.TextValue, kind == radar.NumberValue && namesID(field.Name):
			members = append(members, member)
		case kind == radar.ObjectValue && len(member) < maxNesting:
			members = append(members, namers(field.Value.Object(), member)...)
		}
	}
	return members
}

// namesShared counts the values of a member that exactly one row of each list has.
func namesShared(old, fresh []radar.Item, member []string) (shared int) {
	holders := make(map[string][2]int, len(old))
	for side, rows := range [2][]radar.Item{old, fresh} {
		for i := range rows {
			name := memberAt(rows[i].Fields, member)
			count := holders[name]
			count[side]++
			holders[name] = count
		}
	}
	for name, count := range holders {
		if name != "" && count == [2]int{1, 1} {
			shared++
		}
	}
	return shared
}

// namesID is true of job_id, jobId and objectid, and not of bid.
func namesID(name string) bool {
	lower := strings.ToLower(name)
	return slices.Contains([]string{"id", "objectid", "rowid", "uuid", "guid", "uid", "oid", "fid"}, lower) ||
		strings.HasSuffix(lower, "_id") || strings.HasSuffix(name, "Id")
}

func memberAt(fields radar.Fields, member []string) string { return valueIn(fields, member).String() }

func valueIn(fields radar.Fields, member []string) (value radar.Value) {
	for _, name := range member {
		value = fields.Get(name)
		fields = value.Object()
	}
	return value
}

func isAddress(name string) bool { return name == radar.FieldID || name == radar.FieldURL }

func allButAddress(fields radar.Fields) string {
	var text strings.Builder
	for _, field := range fields {
		if !isAddress(field.Name) && field.Name != radar.FieldRank && !field.Value.IsNull() {
			text.WriteString(field.Value.String() + "\n")
		}
	}
	return text.String()
}
