package feeds

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	parser "github.com/mmcdole/gofeed/atom"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
)

const plan = `
language: en
groups: [{id: 同行}]
targets:
  - {id: kettle, name: Kettle, url: "https://shop.example/k?token=hush"}
  - {id: blog, url: "https://blog.example/", kind: feed, group: 同行}
`

type rig struct {
	*engine.Engine
	t       *testing.T
	gate    *access.Gate
	handler http.Handler
}

func newRig(t *testing.T, yaml string) rig {
	e, mux := enginetest.Open(t, yaml), http.NewServeMux()
	gate, err := access.New(t.Context(), e)
	if err != nil {
		t.Fatal(err)
	}
	Register(mux, e, gate)
	return rig{e, t, gate, gate.Wrap(mux)}
}

func (r rig) record(e radar.Event) {
	r.t.Helper()
	e.At = time.Date(2026, 3, 1, 8, 0, 0, 0, time.UTC)
	if err := r.Store.Write(r.t.Context(), func(ctx context.Context, tx store.Tx) error {
		status, _, err := tx.Status(ctx, e.Target)
		if err != nil {
			return err
		}
		return tx.AddEvent(ctx, status.Row, &e, []radar.Verdict{{Group: r.Plan().Target(e.Target).Groups[0].ID, Level: e.Level}})
	}); err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) get(path, etag string) *httptest.ResponseRecorder {
	w, request := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, "http://localhost"+path, nil)
	request.Header.Set("If-None-Match", etag)
	r.handler.ServeHTTP(w, request)
	return w
}

func (r rig) entries(path string) []*parser.Entry {
	r.t.Helper()
	w := r.get(path, "")
	feed, err := new(parser.Parser).Parse(w.Body)
	if err != nil || feed.ID == "" || feed.UpdatedParsed == nil {
		r.t.Fatalf("%s: %d, %v, %v", path, w.Code, feed, err)
	}
	return feed.Entries
}

var cheaper = radar.Event{
	Target: "kettle", Type: radar.Modified, Field: "price", FieldType: radar.TypePrice, Currency: "CNY",
	Old: radar.Int(200), Last: radar.Int(200), New: radar.Int(150), Level: radar.High,
}

func post(title, address string) radar.Event {
	return radar.Event{Target: "blog", Type: radar.Added, Item: "1", Title: title, URL: address, Level: radar.Low}
}

func TestFeedsSelectTheirEvents(t *testing.T) {
	r := newRig(t, plan)
	if empty := r.entries("/feeds/all"); len(empty) > 0 {
		t.Errorf("a new feed holds %v", empty)
	}
	r.record(cheaper)
	r.record(post("Hello", "https://blog.example/1"))
	const price, hello = "Kettle · price ¥200 → ¥150 ▼25% https://shop.example/k", "blog · new: Hello https://blog.example/1"
	for path, want := range map[string][]string{
		"/feeds/all": {hello, price}, "/feeds/all?level=normal": {price}, "/feeds/groups/同行": {hello}, "/feeds/targets/kettle": {price},
	} {
		var got []string
		for _, e := range r.entries(path) {
			got = append(got, e.Title+" "+e.Links[0].Href)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s holds %q, want %q", path, got, want)
		}
	}
	for path, status := range map[string]int{"/feeds/targets/gone": 404, "/feeds/groups/gone": 404, "/feeds/all?level=loud": 400} {
		if got := r.get(path, "").Code; got != status {
			t.Errorf("%s: %d, want %d", path, got, status)
		}
	}
}

func TestAnEventKeepsItsID(t *testing.T) {
	r, other := newRig(t, plan), newRig(t, plan)
	r.record(cheaper)
	other.record(cheaper)
	id, etag := r.entries("/feeds/targets/kettle")[0].ID, r.get("/feeds/all", "").Header().Get("ETag")
	if got := r.get("/feeds/all", etag).Code; got != http.StatusNotModified {
		t.Errorf("an unchanged feed gave %d", got)
	}
	r.record(cheaper)
	if got := r.get("/feeds/all", etag).Code; got != http.StatusOK {
		t.Errorf("a changed feed gave %d", got)
	}
	if all := r.entries("/feeds/all"); all[1].ID != id || all[0].ID == id || other.entries("/feeds/all")[0].ID == id {
		t.Errorf("%s became %s, beside %s", id, all[1].ID, all[0].ID)
	}
}

func TestFetchedTextStaysText(t *testing.T) {
	r := newRig(t, plan)
	r.record(post("<i>a</i> & ]]> \x01b", "javascript:void(0)"))
	e := r.entries("/feeds/all")[0]
	if !strings.Contains(e.Content.Value, "&lt;i&gt;a&lt;/i&gt; &amp; ]]&gt;") || e.Links[0].Href != "https://blog.example/" {
		t.Errorf("content %q, link %q", e.Content.Value, e.Links[0].Href)
	}
	if body := r.get("/feeds/all", "").Body.String(); strings.Contains(body, "<i>") || strings.Contains(body, "\x01") {
		t.Error(body)
	}
}

func TestWithAPasswordFeedsNeedTheirToken(t *testing.T) {
	r := newRig(t, plan+"password: tulip ladder\npublic_url: https://radar.example/r")
	r.record(cheaper)
	token, err := manage.New(r.Engine).CreateToken(t.Context(), radar.Owner(radar.ViaPages), store.Token{Name: "reader", Scope: manage.ScopeFeed})
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"/feeds/all", "/feeds/groups/同行", "/feeds/targets/kettle", "/feeds/targets/gone"} {
		if got := r.get(path, "").Code; got != http.StatusUnauthorized {
			t.Errorf("%s without a token: %d", path, got)
		}
	}
	body := r.get("/r/feeds/all?token="+token.Reveal(), "").Body.String()
	if !strings.Contains(body, "https://radar.example/r/targets/kettle") || strings.Contains(body, token.Reveal()) || strings.Contains(body, "hush") {
		t.Error(body)
	}
}
