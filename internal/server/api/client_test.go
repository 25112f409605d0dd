package api_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/api"
	"plfm-radar/internal/testkit/enginetest"
)

const loopback = "language: en\ntimezone: UTC\nfetch: {host_interval: 0s, allow_private: [127.0.0.0/8]}\n"

// client calls the API of a real engine, and holds every reply to the OpenAPI document.
type client struct {
	*engine.Engine
	t        *testing.T
	mux      *http.ServeMux
	handler  http.Handler
	document radar.Value
}

func newClient(t *testing.T, yaml string) *client {
	t.Helper()
	c := &client{Engine: enginetest.Open(t, yaml), t: t, mux: http.NewServeMux()}
	gate, err := access.New(t.Context(), c.Engine)
	if err != nil {
		t.Fatal(err)
	}
	if err := api.Register(c.mux, c.Engine, gate, "test"); err != nil {
		t.Fatal(err)
	}
	c.handler = gate.Wrap(c.mux)
	c.document = c.call("GET /openapi.json", "", http.StatusOK).body
	return c
}

func (c *client) request(line, body string, headers ...string) *http.Request {
	method, path, _ := strings.Cut(line, " ")
	r := httptest.NewRequestWithContext(c.t.Context(), method, "http://localhost/api/v1"+path, strings.NewReader(body))
	r.RemoteAddr = "127.0.0.1:1234"
	r.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return r
}

type response struct {
	t      *testing.T
	header http.Header
	text   string
	body   radar.Value
}

func (c *client) call(line, body string, status int, headers ...string) response {
	c.t.Helper()
	w, r := httptest.NewRecorder(), c.request(line, body, headers...)
	c.handler.ServeHTTP(w, r)
	got := response{t: c.t, header: w.Header(), text: w.Body.String()}
	if w.Code != status {
		c.t.Fatalf("%s answered %d, want %d: %s", line, w.Code, status, got.text)
	}
	if strings.HasSuffix(w.Header().Get("Content-Type"), "json") {
		if err := json.Unmarshal(w.Body.Bytes(), &got.body); err != nil {
			c.t.Fatal(err)
		}
		if !c.document.IsNull() && status < http.StatusBadRequest {
			c.conforms(r, w)
		}
	}
	return got
}

func (c *client) conforms(r *http.Request, w *httptest.ResponseRecorder) {
	c.t.Helper()
	_, pattern := c.mux.Handler(r)
	method, path, _ := strings.Cut(pattern, " ")
	operation := c.document.Object().Get("paths").Object().Get(path).Object().Get(strings.ToLower(method))
	name := at(operation, "responses."+w.Result().Status[:3]+".content.application/json.schema.$ref").String()
	var body any
	err := json.Unmarshal(w.Body.Bytes(), &body)
	if err == nil {
		err = c.schema(name).Validate(body)
	}
	if err != nil {
		c.t.Errorf("%s strays from its schema: %v\n%s", pattern, err, w.Body)
	}
}

// schemas keeps each resolved schema by its name, since resolving one takes far longer than a request.
var schemas sync.Map

func (c *client) schema(name string) *jsonschema.Resolved {
	c.t.Helper()
	if kept, found := schemas.Load(name); found {
		return kept.(*jsonschema.Resolved)
	}
	text := `{"$ref":"` + name + `","$defs":` + at(c.document, "components.schemas").String() + `}`
	var schema jsonschema.Schema
	if err := json.Unmarshal([]byte(strings.ReplaceAll(text, "#/components/schemas/", "#/$defs/")), &schema); err != nil {
		c.t.Fatal(err)
	}
	for _, definition := range schema.Defs {
		// Clients are told to expect new keys, but each must be in the document.
		definition.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
	}
	resolved, err := schema.Resolve(nil)
	if err != nil {
		c.t.Fatal(err)
	}
	schemas.Store(name, resolved)
	return resolved
}

// at follows a path of names; one into a list is followed in each element.
func at(v radar.Value, path string) radar.Value {
	if path == "" {
		return v
	}
	if v.Kind() == radar.ListValue {
		var elements []radar.Value
		for _, element := range v.List() {
			elements = append(elements, at(element, path))
		}
		return radar.List(elements)
	}
	name, rest, _ := strings.Cut(path, ".")
	return at(v.Object().Get(name), rest)
}

func (r response) get(path string) string { return at(r.body, path).String() }

// has checks pairs of a path and its value.
func (r response) has(pairs ...string) response {
	r.t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := r.get(pairs[i]); got != pairs[i+1] {
			r.t.Errorf("%s is %s, want %s, in %s", pairs[i], got, pairs[i+1], r.text)
		}
	}
	return r
}

func (r response) says(words string) response {
	r.t.Helper()
	if !strings.Contains(r.text, words) {
		r.t.Errorf("%q is not in %s", words, r.text)
	}
	return r
}

// site is a loopback server that answers every path with one page.
type site struct {
	*httptest.Server
	mu     sync.Mutex
	status int
	page   string
	// requests holds the address and Authorization header of each.
	requests []string
}

func newSite(t *testing.T, page string) *site {
	s := &site{status: http.StatusOK, page: page}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.requests = append(s.requests, strings.TrimSpace(r.URL.RequestURI()+" "+r.Header.Get("Authorization")))
		w.WriteHeader(s.status)
		_, _ = io.WriteString(w, s.page)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *site) serve(status int, page string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.status, s.page = status, page
}

func (s *site) asked() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return strings.Join(s.requests, ", ")
}

// scan has a target read a page.
func (c *client) scan(id string, s *site, page string) {
	c.t.Helper()
	s.serve(http.StatusOK, page)
	if _, err := c.Scanner.Scan(c.t.Context(), scan.Job{Plan: c.Plan(), Target: c.Plan().Target(id)}); err != nil {
		c.t.Fatal(err)
	}
}
