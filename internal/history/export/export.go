// Package export streams the history as JSON Lines or CSV.
package export

import (
	"bufio"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"net/http"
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
	write := func(row radar.Fields) error {
		_, err := buffer.WriteString(row.String() + "\n")
		return err
	}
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

func sheet(w *bufio.Writer, columns []string, format Format) (func(radar.Fields) error, error) {
	if format == Excel {
		if _, err := w.WriteRune('\uFEFF'); err != nil {
			return nil, err
		}
	}
	writer := csv.NewWriter(w) // it writes through w, so flushing that is enough
	cells := make([]string, len(columns))
	return func(row radar.Fields) error {
		for i, name := range columns {
			cells[i] = cell(row.Get(name))
		}
		return writer.Write(cells)
	}, writer.Write(columns)
}

// cell keeps a spreadsheet from running fetched text as a formula.
func cell(v radar.Value) string {
	text := v.String()
	if v.Kind() == radar.TextValue && strings.IndexAny(strings.TrimLeft(text, " "), "=+-@\t\r\n＝＋－＠") == 0 {
		return "'" + text
	}
	return text
}
