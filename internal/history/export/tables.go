package export

import (
	"context"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Tables names what can be exported.
var Tables = []string{"events", "items", "series", "snapshots", "scans", "alerts"}

// HasItems reports whether a table's rows can be narrowed to one item.
func HasItems(table string) bool { return table != "scans" && table != "snapshots" }

type table struct {
	// columns are the CSV header. New ones go at the end, so that scripts keep working.
	columns string
	rows    func(context.Context, store.Reader, store.Filter, func(record any) error) error
}

var tables = map[string]table{
	"events": of("id at target type item field old new level reason currency score tags duplicate_of returned",
		store.Reader.Events, radar.Event.Public),
	"items":     of("target key first_seen left_at fields raw id story", store.Reader.Items, Item),
	"series":    of("target item field at value", store.Reader.Points, Point),
	"snapshots": of("id target at fields items", store.Reader.Snapshots, Snapshot),
	"scans":     of("target at status duration_ms http_status bytes items events error", store.Reader.Scans, Scan),
	"alerts":    of("id channel status attempts error kind level title events created_at sent_at next_at", store.Reader.Alerts, Alert),
}

func of[T, Record any](
	columns string, read func(store.Reader, context.Context, store.Filter, func(T) error) error, record func(T) Record,
) table {
	return table{columns, func(ctx context.Context, r store.Reader, f store.Filter, write func(any) error) error {
		return read(r, ctx, f, func(row T) error { return write(record(row)) })
	}}
}
