package export

import (
	"bufio"
	"encoding/csv"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/history/values"
	"plfm-radar/internal/radar"
)

// maxFieldColumns bounds the columns that fields get. The other fields share one, as JSON.
const maxFieldColumns, otherFields = 500, "other_fields"

// line is a row of a sheet: the columns that all rows have, and its own fields.
type line = values.Record

// sheet writes lines as CSV.
type sheet struct {
	format Format
	zone   *time.Location
	fixed  []string
	// documented counts the leading columns that are the same as in plain CSV.
	documented int
	// fields has the place of each field's column.
	fields map[string]int
	header []string
}

// learn gives the fields of a line their columns.
func (s *sheet) learn(l line) error {
	for _, field := range s.flattened(l.Fields) {
		if len(s.fields) >= maxFieldColumns {
			field.Name = otherFields
		}
		if _, known := s.fields[field.Name]; !known {
			s.fields[field.Name] = len(s.header)
			s.header = append(s.header, field.Name)
		}
	}
	return nil
}

// flattened names the members of objects like specs.Weight, and keeps all names apart.
func (s *sheet) flattened(fields radar.Fields) radar.Fields {
	const maxDepth = 5
	var flat radar.Fields
	seen := make(map[string]bool, len(fields))
	var add func(prefix string, fields radar.Fields, depth int)
	add = func(prefix string, fields radar.Fields, depth int) {
		for _, field := range fields {
			name := prefix + field.Name
			if members := field.Value.Object(); len(members) > 0 && depth < maxDepth {
				add(name+".", members, depth+1)
				continue
			}
			for seen[name] || name == otherFields || slices.Contains(s.fixed, name) {
				name = "field_" + name
			}
			seen[name] = true
			flat = append(flat, radar.Field{Name: name, Value: field.Value})
		}
	}
	add("", fields, 1)
	return flat
}

// write reads the lines twice if they have fields, since the header has to name them all.
func (s *sheet) write(w *bufio.Writer, hasFields bool, lines func(visit func(line) error) error) error {
	s.fields, s.header = map[string]int{}, slices.Clone(s.fixed)
	if hasFields {
		if err := lines(s.learn); err != nil {
			return err
		}
	}
	if s.format != CSV {
		if _, err := w.WriteRune('\uFEFF'); err != nil {
			return err
		}
	}
	writer := csv.NewWriter(w) // it writes through w, so flushing that is enough
	cells := make([]string, len(s.header))
	for i, name := range s.header {
		cells[i] = cell(radar.Text(name))
	}
	if err := writer.Write(cells); err != nil {
		return err
	}
	return lines(func(l line) error {
		clear(cells)
		for i, column := range l.Fixed {
			cells[i] = s.spell(i, column.Value)
		}
		var others radar.Fields
		for _, field := range s.flattened(l.Fields) {
			if i, known := s.fields[field.Name]; known {
				cells[i] = s.spell(i, field.Value)
			} else {
				others = append(others, field)
			}
		}
		if i, known := s.fields[otherFields]; known && others != nil {
			cells[i] = others.String()
		}
		return writer.Write(cells)
	})
}

// spell gives a spreadsheet its times in the user's zone, and keeps it from rounding a code such as 0012 as a number.
func (s *sheet) spell(column int, v radar.Value) string {
	const mostDigits = 11
	text := v.String()
	if s.format == CSV || column < s.documented || v.Kind() != radar.TextValue {
		return cell(v)
	}
	if len(text) == len("2006-01-02T15:04:05Z") {
		if at, isTime := v.Time(); isTime {
			return strings.TrimSuffix(at.In(s.zone).Format(time.DateTime), " 00:00:00")
		}
	}
	isDigits := len(text) > 1 && strings.Trim(text, "0123456789") == ""
	if isDigits && (text[0] == '0' || len(text) > mostDigits) {
		return "'" + text
	}
	return cell(v)
}

// cell keeps a spreadsheet from running fetched text as a formula.
func cell(v radar.Value) string {
	text := v.String()
	if v.Kind() == radar.TextValue && strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}
