package importer

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
)

// rig is a real engine, and a loopback site that serves one page at every path.
type rig struct {
	testing.TB
	*engine.Engine
	site     string
	page     atomic.Value
	requests atomic.Int32
}

func newRig(t testing.TB, yaml string) *rig {
	r := &rig{TB: t, Engine: enginetest.Open(t, "language: en\nfetch: {host_interval: 0, allow_private: [127.0.0.1]}\n"+yaml)}
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		r.requests.Add(1)
		fmt.Fprint(w, r.page.Load())
	}))
	t.Cleanup(site.Close)
	r.site = site.URL
	return r
}

func fileOf(content string) File {
	return File{Name: "upload", Content: strings.NewReader(content), Size: int64(len(content))}
}

func (r *rig) take(content string, options Options) Result {
	r.Helper()
	result, err := Import(r.Context(), r.Engine, fileOf(content), options)
	if err != nil {
		r.Fatal(err)
	}
	if shown := asJSON(result.JSON(radar.English)) + asJSON(result.JSON(radar.Chinese)); strings.Contains(shown, "hunter2") || strings.Contains(shown, "%!") {
		r.Errorf("the result shows a secret or a bad format: %s", shown)
	}
	return result
}

// saved returns the imported definitions as JSON, a line each.
func (r *rig) saved() string {
	r.Helper()
	definitions, err := r.Store.Definitions(r.Context())
	if err != nil {
		r.Fatal(err)
	}
	var all []string
	for _, d := range definitions {
		if settings, _ := config.Settings(d.Body); d.Origin == store.OriginImport {
			all = append(all, radar.Object(settings).String())
		}
	}
	return strings.Join(all, "\n")
}

func (r *rig) scan(id, page string) []radar.Event {
	r.Helper()
	r.page.Store(page)
	result, err := r.Scanner.Scan(r.Context(), scan.Job{Plan: r.Plan(), Target: r.Plan().Target(id)})
	if err != nil {
		r.Fatal(err)
	}
	return result.Events
}

func sample(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func zipOf(t testing.TB, files map[string]string) string {
	t.Helper()
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		member, err := w.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		fmt.Fprint(member, files[name])
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func mustHold(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("missing %s in\n%s", want, text)
		}
	}
}

func remarks(r Result) string {
	var all []string
	for _, e := range r.Entries {
		all = append(all, fmt.Sprintf("%d %s %s", e.Line, e.Status, radar.Join(e.Remarks()...).EN))
	}
	return strings.Join(append(all, radar.Join(r.Notes...).EN), "\n")
}

func asJSON(record ImportRecord) string {
	text, _ := json.Marshal(record) // plain data always encodes
	return string(text)
}
