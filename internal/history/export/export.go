// Package export streams the history as JSON Lines or CSV.
package export

import (
	"bufio"
	"context"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Format is how rows are written.
type Format string

// The formats. Excel is CSV with a byte order mark, without which Excel misreads Chinese.
const (
	JSONLines Format = "jsonl"
	CSV       Format = "csv"
	Excel     Format = "excel"
)

// Formats lists them all.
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

// Write streams one of Tables, oldest first.
func Write(ctx context.Context, w io.Writer, r store.Reader, name string, f store.Filter, format Format) error {
	t, known := tables[name]
	if !known {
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
	write := Lines(buffer).Encode
	if format != JSONLines {
		var err error
		if write, err = sheet(buffer, strings.Fields(t.columns), format); err != nil {
			return err
		}
	}
	if err := t.rows(ctx, r, f, write); err != nil {
		return err
	}
	return buffer.Flush()
}

// Lines writes records as JSON Lines.
func Lines(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

func sheet(w *bufio.Writer, columns []string, format Format) (func(any) error, error) {
	if format == Excel {
		if _, err := w.WriteRune('\uFEFF'); err != nil {
			return nil, err
		}
	}
	writer := csv.NewWriter(w) // it writes through w, so flushing that is enough
	cells := make([]string, len(columns))
	var places [][]int
	return func(record any) error {
		row := reflect.ValueOf(record)
		if places == nil {
			places = placesOf(row.Type(), columns)
		}
		for i, place := range places {
			cells[i] = cell(valueOf(row.FieldByIndex(place)))
		}
		return writer.Write(cells)
	}, writer.Write(columns)
}

// placesOf finds the field of a record that has each column's name in JSON.
func placesOf(record reflect.Type, columns []string) [][]int {
	places := make([][]int, len(columns))
	for _, field := range reflect.VisibleFields(record) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if i := slices.Index(columns, name); i >= 0 {
			places[i] = field.Index
		}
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

// cell keeps a spreadsheet from running fetched text as a formula.
func cell(v radar.Value) string {
	text := v.String()
	if v.Kind() == radar.TextValue && strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}
