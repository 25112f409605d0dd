package export

import (
	"context"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Values is the table of what stands now. The others hold the history.
const Values = "values"

// Tables names what can be exported.
var Tables = []string{"events", "items", "series", "snapshots", "scans", "alerts", Values}

// HasItems reports whether a table's rows can be narrowed to one item.
func HasItems(table string) bool { return table != "scans" && table != "snapshots" }

type table struct {
	// columns are the CSV header. New ones go at the end, so that scripts keep working.
	columns []string
	// rows gives each record with the fields that a spreadsheet has columns for, if hasFields is set.
	rows      func(context.Context, store.Reader, store.Filter, func(record any, fields radar.Fields) error) error
	hasFields bool
}

var tables = map[string]table{
	"events": of("id at target type item field old new level reason currency score tags duplicate_of returned handled",
		store.Reader.MarkedEvents, radar.Event.Public, eventFields),
	"items": of("target key first_seen left_at fields raw id story",
		store.Reader.Items, Item, func(i store.Item) radar.Fields { return i.Fields }),
	"series": of("target item field at value", store.Reader.Points, Point, nil),
	"snapshots": of("id target at fields items",
		store.Reader.Snapshots, Snapshot, func(s store.Snapshot) radar.Fields { return s.Fields }),
	"scans": of("target at status duration_ms http_status bytes items events error", store.Reader.Scans, Scan, nil),
	"alerts": of("id channel status attempts error kind level title events created_at sent_at next_at",
		store.Reader.Alerts, Alert, nil),
}

func of[T, Record any](
	columns string, read func(store.Reader, context.Context, store.Filter, func(T) error) error,
	record func(T) Record, fields func(T) radar.Fields,
) table {
	rows := func(ctx context.Context, r store.Reader, f store.Filter, write func(any, radar.Fields) error) error {
		return read(r, ctx, f, func(row T) error {
			if fields == nil {
				return write(record(row), nil)
			}
			return write(record(row), fields(row))
		})
	}
	return table{strings.Fields(columns), rows, fields != nil}
}

// eventFields are those of the item that came or went, or else what names the item that changed.
func eventFields(e radar.Event) radar.Fields {
	switch {
	case e.Item == "":
		return nil
	case e.Field != "":
		return radar.Fields{
			{Name: radar.FieldTitle, Value: radar.TextOrNull(e.Title)}, {Name: radar.FieldURL, Value: radar.TextOrNull(e.URL)},
		}
	case e.New.IsNull():
		return e.Old.Object()
	default:
		return e.New.Object()
	}
}

const nameColumn, localSuffix = "name", "_local"

func isTime(column string) bool {
	return column == "at" || column == "first_seen" || strings.HasSuffix(column, "_at")
}

// columnsFor returns the fixed columns of a format. Excel adds to those of CSV, and Spreadsheet also drops what they repeat.
func (t table) columnsFor(format Format) []string {
	columns := slices.Clone(t.columns)
	target := slices.Index(columns, "target")
	switch {
	case format == CSV:
	case format == Spreadsheet && target >= 0:
		columns = slices.Insert(columns, target+1, nameColumn)
		columns = slices.DeleteFunc(columns, func(column string) bool { return column == "fields" || column == "raw" })
	case format == Excel:
		if target >= 0 {
			columns = append(columns, nameColumn)
		}
		for _, column := range t.columns {
			if isTime(column) {
				columns = append(columns, column+localSuffix)
			}
		}
	}
	return columns
}
