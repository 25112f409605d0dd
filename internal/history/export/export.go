// Package export streams the history and the current values as JSON Lines or CSV.
package export

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/history/values"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Format is how rows are written.
type Format string

// The formats. Excel is CSV with a byte order mark, without which Excel misreads Chinese, and further columns for people.
// Spreadsheet is the dashboard's: it has those in place of the ones for programs.
const (
	JSONLines   Format = "jsonl"
	CSV         Format = "csv"
	Excel       Format = "excel"
	Spreadsheet Format = "spreadsheet"
)

// Formats lists those that can be asked for.
var Formats = []Format{JSONLines, CSV, Excel}

// downloading admits one export at a time. Each holds a connection for as long
// as its reader takes, and scans and alerts need the other.
var downloading = make(chan struct{}, 1)

// stallLimit is how long a download may go unread before it gives up its turn and its connection.
const stallLimit = time.Minute

type download struct{ http.ResponseWriter }

func (d download) Write(p []byte) (int, error) {
	_ = http.NewResponseController(d.ResponseWriter).SetWriteDeadline(time.Now().Add(stallLimit)) // not every writer has deadlines
	return d.ResponseWriter.Write(p)
}

// Source is what an export reads.
type Source struct {
	store.Reader
	Plan *config.Plan
	// Group narrows the Values.
	Group string
}

// Write streams one of Tables, oldest first.
func Write(ctx context.Context, w io.Writer, from Source, name string, f store.Filter, format Format) error {
	if !slices.Contains(Tables, name) {
		return fmt.Errorf("there is no table %q", name)
	}
	select {
	case downloading <- struct{}{}:
		defer func() { <-downloading }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if reply, ok := w.(http.ResponseWriter); ok {
		w = download{reply}
	}
	buffer := bufio.NewWriter(w)
	var err error
	if name == Values {
		err = from.writeValues(ctx, buffer, values.Query{Target: f.Target, Item: f.Item, Group: from.Group}, format)
	} else {
		err = from.writeHistory(ctx, buffer, tables[name], f, format)
	}
	if err != nil && !errors.Is(err, store.ErrDamaged) { // all but the damaged rows are there
		return err
	}
	return errors.Join(err, buffer.Flush())
}

func (from Source) writeValues(ctx context.Context, w *bufio.Writer, q values.Query, format Format) error {
	lines := func(visit func(line) error) error { return values.Records(ctx, from.Reader, from.Plan, q, visit) }
	if format == JSONLines {
		encoder := Lines(w)
		return lines(func(l line) error { return encoder.Encode(l.Flat()) })
	}
	s := sheet{format: format, zone: from.Plan.Zone, fixed: values.Columns}
	return s.write(w, true, lines)
}

func (from Source) writeHistory(ctx context.Context, w *bufio.Writer, t table, f store.Filter, format Format) error {
	if format == JSONLines {
		encoder := Lines(w)
		return t.rows(ctx, from.Reader, f, func(record any, _ radar.Fields) error { return encoder.Encode(record) })
	}
	s := sheet{format: format, zone: from.Plan.Zone, fixed: t.columnsFor(format)}
	if format == Excel {
		s.documented = len(t.columns)
	}
	hasFields := t.hasFields && format != CSV
	var places [][]int
	return s.write(w, hasFields, func(visit func(line) error) error {
		l := line{Fixed: make(radar.Fields, len(s.fixed))}
		return t.rows(ctx, from.Reader, f, func(record any, fields radar.Fields) error {
			row := reflect.ValueOf(record)
			if places == nil {
				places = placesOf(row.Type(), s.fixed)
			}
			for i, place := range places {
				value := valueOf(row.FieldByIndex(place))
				switch {
				case s.fixed[i] == nameColumn:
					value = radar.Text(from.Plan.Name(value.String()))
				case format == Spreadsheet && s.fixed[i] == "handled":
					marks, _ := reflect.TypeAssert[[]radar.Mark](row.FieldByIndex(place))
					value = marksCell(marks, func(at time.Time) string { return at.In(s.zone).Format(time.DateTime) })
				case format == Spreadsheet && value.Kind() == radar.ObjectValue && slices.Equal(value.Object(), fields):
					value = radar.Value{} // a whole item, whose fields follow
				}
				l.Fixed[i].Value = value
			}
			if hasFields {
				l.Fields = fields
			}
			return visit(l)
		})
	})
}

// Lines writes records as JSON Lines.
func Lines(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// placesOf finds the field of a record that each column is made from, by its name in JSON.
func placesOf(record reflect.Type, columns []string) [][]int {
	named := map[string][]int{}
	for _, field := range reflect.VisibleFields(record) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		named[name], named[name+localSuffix] = field.Index, field.Index
	}
	named[nameColumn] = named["target"]
	places := make([][]int, len(columns))
	for i, column := range columns {
		places[i] = named[column]
	}
	return places
}

// valueOf reads a field of a record. Going by way of JSON would take several times as long.
func valueOf(field reflect.Value) radar.Value {
	if field = reflect.Indirect(field); !field.IsValid() {
		return radar.Value{}
	}
	switch value := field.Interface().(type) {
	case radar.Value:
		return value
	case radar.Figure:
		return value.Value
	case radar.Fields:
		return radar.Object(value)
	case []radar.Fields:
		objects := make([]radar.Value, len(value))
		for i, fields := range value {
			objects[i] = radar.Object(fields)
		}
		return radar.List(objects)
	case []string:
		if len(value) == 0 {
			return radar.Value{}
		}
		return radar.TextList(value)
	case []radar.Mark:
		return marksCell(value, func(at time.Time) string { return at.UTC().Format(time.RFC3339) })
	case time.Time:
		return radar.Date(value)
	case bool:
		return radar.Bool(value)
	case int, int64:
		return radar.Int(field.Int())
	default:
		return radar.Text(field.String())
	}
}

// marksCell has a line for each mark: its time, name and note, with no words of any language.
func marksCell(marks []radar.Mark, spell func(time.Time) string) radar.Value {
	var lines []string
	for _, mark := range marks {
		line := strings.TrimSpace(spell(mark.At) + " " + mark.By)
		if mark.Note != "" {
			line += ": " + mark.Note
		}
		lines = append(lines, line)
	}
	return radar.TextOrNull(strings.Join(lines, "\n"))
}
