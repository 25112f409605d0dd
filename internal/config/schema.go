package config

import (
	"encoding/json"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/judge"
)

// Schema returns the JSON Schema of the configuration file, for editors.
func Schema() ([]byte, error) {
	schema, err := schemaFor[fileSpec]()
	if err != nil {
		return nil, err
	}
	schema.Schema, schema.Title = "https://json-schema.org/draft/2020-12/schema", "PLFM_RADAR configuration"
	return json.MarshalIndent(schema, "", "  ")
}

func schemaFor[Spec any]() (*jsonschema.Schema, error) {
	text := func() *jsonschema.Schema { return &jsonschema.Schema{Types: []string{"string", "number"}} }
	either := func(a, b *jsonschema.Schema) *jsonschema.Schema {
		return &jsonschema.Schema{AnyOf: []*jsonschema.Schema{a, b}}
	}
	oneOrMany := func(one *jsonschema.Schema) *jsonschema.Schema {
		return either(one, &jsonschema.Schema{Type: "array", Items: one.CloneSchemas()})
	}
	oneOf := func(known ...string) *jsonschema.Schema {
		schema := &jsonschema.Schema{Type: "string"}
		for _, word := range known {
			schema.Enum = append(schema.Enum, word)
		}
		return schema
	}
	types := map[reflect.Type]*jsonschema.Schema{
		reflect.TypeFor[radar.Level]():  oneOf(radar.Low.String(), radar.Normal.String(), radar.High.String()),
		reflect.TypeFor[schedule]():     {Types: []string{"string", "boolean"}},
		reflect.TypeFor[keywordsSpec](): either(oneOrMany(text()), &jsonschema.Schema{Type: "object", AdditionalProperties: &jsonschema.Schema{Type: "number"}}),
	}
	for kind, known := range choices {
		types[kind] = oneOf(known...)
	}
	for _, kind := range []reflect.Type{
		reflect.TypeFor[string](), reflect.TypeFor[radar.Secret](), reflect.TypeFor[duration](), reflect.TypeFor[rate](),
		reflect.TypeFor[zone](), reflect.TypeFor[network](), reflect.TypeFor[hours](), reflect.TypeFor[active](), reflect.TypeFor[lifetime](),
	} {
		types[kind] = text()
	}
	for _, kind := range []reflect.Type{reflect.TypeFor[string](), reflect.TypeFor[duration](), reflect.TypeFor[network](), reflect.TypeFor[judge.Trigger]()} {
		types[reflect.SliceOf(kind)] = oneOrMany(types[kind].CloneSchemas())
	}
	options := &jsonschema.ForOptions{TypeSchemas: types}
	field, err := jsonschema.For[fieldSpec](options)
	if err != nil {
		return nil, err
	}
	types[reflect.TypeFor[fieldsSpec]()] = &jsonschema.Schema{Type: "object", AdditionalProperties: either(&jsonschema.Schema{Types: []string{"string", "null"}}, field)}
	return jsonschema.For[Spec](options)
}
