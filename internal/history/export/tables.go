package export

import (
	"context"
	"time"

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
	rows    func(context.Context, store.Reader, store.Filter, func(radar.Fields) error) error
}

var tables = map[string]table{
	"events":    of("id at target type item field old new level reason currency score tags duplicate_of returned", store.Reader.Events, radar.Event.Public),
	"items":     of("target key first_seen left_at fields raw id story", store.Reader.Items, Item),
	"series":    of("target item field at value", store.Reader.Points, Point),
	"snapshots": of("id target at fields items", store.Reader.Snapshots, Snapshot),
	"scans":     of("target at status duration_ms http_status bytes items events error", store.Reader.Scans, Scan),
	"alerts":    of("id channel status attempts error kind level title events created_at sent_at next_at", store.Reader.Alerts, Alert),
}

func of[T any](columns string, read func(store.Reader, context.Context, store.Filter, func(T) error) error, spell func(T) radar.Fields) table {
	return table{columns, func(ctx context.Context, r store.Reader, f store.Filter, write func(radar.Fields) error) error {
		return read(r, ctx, f, func(row T) error { return write(spell(row)) })
	}}
}

func field(name string, v radar.Value) radar.Field { return radar.Field{Name: name, Value: v} }

func text[T ~string](name string, s T) radar.Field { return field(name, radar.TextOrNull(string(s))) }

func count[T int | int64](name string, n T) radar.Field { return field(name, radar.Int(int64(n))) }

func moment(name string, t time.Time) radar.Field {
	if t.IsZero() {
		return radar.Field{Name: name}
	}
	return field(name, radar.Date(t))
}

// Item is the public form of a stored item.
func Item(i store.Item) radar.Fields {
	return radar.Fields{
		text("target", i.Target), text("key", i.Key), moment("first_seen", i.FirstSeen), moment("left_at", i.LeftAt),
		field("fields", radar.Object(i.Fields)), text("raw", string(i.Raw)), count("id", i.ID), count("story", i.Story()),
	}
}

// Point is the public form of a point of a series.
func Point(p store.Point) radar.Fields {
	return radar.Fields{text("target", p.Target), text("item", p.Item), text("field", p.Field), moment("at", p.At), field("value", p.Value)}
}

// Snapshot is the public form of a stored snapshot.
func Snapshot(s store.Snapshot) radar.Fields {
	return append(radar.Fields{count("id", s.ID), text("target", s.Target), moment("at", s.At)}, Contents(s.Snapshot)...)
}

// Contents is a snapshot's `fields` and `items`, each item with its key first.
func Contents(s radar.Snapshot) radar.Fields {
	items := make([]radar.Value, len(s.Items))
	for i, item := range s.Items {
		items[i] = radar.Object(append(radar.Fields{text("key", item.Key)}, item.Fields...))
	}
	return radar.Fields{field("fields", radar.Object(s.Fields)), field("items", radar.List(items))}
}

// Scan is the public form of a row of the scan log.
func Scan(s radar.Scan) radar.Fields {
	status := radar.Field{Name: "http_status"}
	if s.HTTPStatus != 0 {
		status.Value = radar.Int(int64(s.HTTPStatus))
	}
	return radar.Fields{
		text("target", s.Target), moment("at", s.At), text("status", s.Outcome), count("duration_ms", s.Duration.Milliseconds()),
		status, count("bytes", s.Bytes), count("items", s.Items), count("events", s.Events), text("error", s.Error.EN),
	}
}

// Alert is the public form of an alert.
func Alert(a radar.Alert) radar.Fields {
	if a.Status != radar.AlertPending {
		a.NextAt = time.Time{}
	}
	return radar.Fields{
		text("id", a.ID), text("channel", a.Channel), text("status", a.Status), count("attempts", a.Attempts), text("error", a.Error.EN),
		text("kind", a.Kind), text("level", a.Level.String()), text("title", a.Title), count("events", a.Events),
		moment("created_at", a.CreatedAt), moment("sent_at", a.SentAt), moment("next_at", a.NextAt),
	}
}
