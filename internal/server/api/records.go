package api

import (
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"plfm-radar/internal/radar"
)

// record is a public form that is spelled elsewhere, so that exports, webhooks
// and the API cannot drift apart. Its Shape only describes it in the OpenAPI
// document, and the tests hold every reply to that.
type record[Shape any] radar.Fields

func (r record[Shape]) MarshalJSON() ([]byte, error) { return radar.Fields(r).MarshalJSON() }

func (record[Shape]) Schema(schemas huma.Registry) *huma.Schema {
	return schemas.Schema(reflect.TypeFor[Shape](), true, "")
}

func text[T ~string](name string, s T) radar.Field {
	return radar.Field{Name: name, Value: radar.TextOrNull(string(s))}
}

func moment(name string, t time.Time) radar.Field {
	if t.IsZero() {
		return radar.Field{Name: name}
	}
	return radar.Field{Name: name, Value: radar.Date(t)}
}

// each converts rows, and is never nil, which JSON would spell as null.
func each[T, U any](rows []T, convert func(T) U) []U {
	out := make([]U, len(rows))
	for i, row := range rows {
		out[i] = convert(row)
	}
	return out
}

func objects[T any](name string, rows []T, spell func(T) radar.Fields) radar.Field {
	return radar.Field{Name: name, Value: radar.List(each(rows, func(row T) radar.Value { return radar.Object(spell(row)) }))}
}

func records[Shape, T any](rows []T, spell func(T) radar.Fields) []record[Shape] {
	return each(rows, func(row T) record[Shape] { return record[Shape](spell(row)) })
}
