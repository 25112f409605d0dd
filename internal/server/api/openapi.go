package api

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const schemaPrefix = "#/components/schemas/"

// schemaNames renames the types of other packages whose names say too little outside them.
var schemaNames = map[string]string{
	"Result": "Backtest", "Alert": "BacktestAlert", "Channel": "BacktestChannel", "Difference": "BacktestDifference", "Tally": "BacktestTally",
	"Section": "ReportSection", "Line": "ReportLine", "Row": "StatsDay", "Counts": "StatsCounts", "Keyword": "StatsKeyword",
	"ErrorModel": "Problem", "ErrorDetail": "Mistake",
}

// anyValue stands for radar.Value in the document.
type anyValue struct{}

func (anyValue) Schema(huma.Registry) *huma.Schema { return &huma.Schema{} }

func newDocument(version string) (*huma.OpenAPI, error) {
	schemas := huma.NewMapRegistry(schemaPrefix, func(t reflect.Type, hint string) string {
		name := huma.DefaultSchemaNamer(t, hint)
		if better, vague := schemaNames[name]; vague && t.PkgPath() != reflect.TypeFor[server]().PkgPath() {
			return better
		}
		name = strings.ReplaceAll(name, "Record", "")
		if of, isPage := strings.CutPrefix(name, "Page"); isPage {
			return of + "Page"
		}
		return name
	})
	schemas.RegisterTypeAlias(reflect.TypeFor[radar.Value](), reflect.TypeFor[anyValue]())
	schemas.RegisterTypeAlias(reflect.TypeFor[radar.Event](), reflect.TypeFor[radar.EventRecord]())
	schemas.RegisterTypeAlias(reflect.TypeFor[radar.Figure](), reflect.TypeFor[float64]())
	schemas.RegisterTypeAlias(reflect.TypeFor[radar.Fields](), reflect.TypeFor[map[string]any]())
	return &huma.OpenAPI{
		OpenAPI: "3.1.0",
		Info:    &huma.Info{Title: "PLFM_RADAR", Version: version, Description: "Expect new keys, event types and statuses."},
		Components: &huma.Components{Schemas: schemas, SecuritySchemes: map[string]*huma.SecurityScheme{
			"token": {Type: "http", Scheme: "bearer", Description: "Needed once a password is set."},
		}},
		Security: []map[string][]string{{"token": {}}, {}},
	}, addDefinitionSchemas(schemas)
}

func definitionSchema(kind store.DefinitionKind) string {
	return strings.ToUpper(string(kind[:1])) + string(kind[1:]) + "Definition"
}

// addDefinitionSchemas takes the schemas of the definitions from that of the configuration file.
func addDefinitionSchemas(schemas huma.Registry) error {
	text, err := config.Schema()
	if err != nil {
		return err
	}
	var file radar.Fields
	if err := json.Unmarshal(text, &file); err != nil {
		return err
	}
	add := func(kind store.DefinitionKind, schema radar.Fields) {
		// huma writes extensions as they are, so the schema needs no translating.
		keywords := map[string]any{}
		for _, keyword := range schema {
			keywords[keyword.Name] = keyword.Value
		}
		schemas.Map()[definitionSchema(kind)] = &huma.Schema{Extensions: keywords}
	}
	var settings radar.Fields
	for _, property := range file.Get("properties").Object() {
		switch property.Name {
		case "targets", "groups", "channels":
			add(store.DefinitionKind(strings.TrimSuffix(property.Name, "s")), property.Value.Object().Get("items").Object())
		case "database", "listen", "password", "defaults":
		default:
			settings = append(settings, property)
		}
	}
	add(store.KindSettings, radar.Fields{{Name: "type", Value: radar.Text("object")}, {Name: "properties", Value: radar.Object(settings)}})
	return nil
}

// leaveRoomForNewKeys keeps generated clients from refusing the replies of a later release.
func leaveRoomForNewKeys(document *huma.OpenAPI) {
	for name, schema := range document.Components.Schemas.Map() {
		if !strings.HasSuffix(name, "Request") {
			schema.AdditionalProperties = nil
		}
	}
}

func (s *server) serveDocument(w http.ResponseWriter, r *http.Request) {
	document := *s.api.OpenAPI()
	document.Servers = []*huma.Server{{URL: s.gate.Base(r)}}
	w.Header().Set("Content-Type", mediaJSON)
	_ = json.NewEncoder(w).Encode(&document) // fails only if the client has left
}
