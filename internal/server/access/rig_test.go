package access

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
)

const (
	password     = "tulip ladder 42"
	withPassword = "language: en\npassword: " + password + "\n"
)

// rig is a gate before a handler that tells what reached it, on a clock that the test moves.
type rig struct {
	*Gate
	t     *testing.T
	clock time.Time
}

func newRig(t *testing.T, yaml string) *rig { return rigOn(t, enginetest.Open(t, yaml)) }

func rigOn(t *testing.T, e *engine.Engine) *rig {
	t.Helper()
	gate, err := New(t.Context(), e)
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{Gate: gate, t: t, clock: time.Now()}
	gate.now = func() time.Time { return r.clock }
	return r
}

func echo(w http.ResponseWriter, r *http.Request) {
	size, _ := io.Copy(io.Discard, r.Body)
	fmt.Fprintf(w, "%s|%s|%d", Prefix(r), r.URL.EscapedPath(), size)
}

// request makes one such as "GET /", with headers such as "Host: example.com".
func request(line string, headers ...string) *http.Request {
	method, target, _ := strings.Cut(line, " ")
	r := httptest.NewRequest(method, target, nil)
	r.Host, r.RemoteAddr = "127.0.0.1:8787", "127.0.0.1:50000"
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			r.Host = value
		} else {
			r.Header.Add(name, value)
		}
	}
	return r
}

func (r *rig) serve(request *http.Request) *httptest.ResponseRecorder {
	mux := http.NewServeMux()
	mux.HandleFunc("/", echo)
	mux.HandleFunc("/feeds/", r.Feed(echo))
	w := httptest.NewRecorder()
	r.Wrap(mux).ServeHTTP(w, request)
	return w
}

func (r *rig) expect(status int, line string, headers ...string) *httptest.ResponseRecorder {
	r.t.Helper()
	w := r.serve(request(line, headers...))
	if w.Code != status {
		r.t.Errorf("%s %q: got %d, want %d: %s", line, headers, w.Code, status, w.Body)
	}
	return w
}

// logIn returns the header that the browser sends from then on.
func (r *rig) logIn() string {
	r.t.Helper()
	w := httptest.NewRecorder()
	if err := r.Login(w, request("POST /login"), "", r.engine.Password.Reveal()); err != nil {
		r.t.Fatal(err)
	}
	return cookiesOf(w)
}

func cookiesOf(w *httptest.ResponseRecorder) string {
	var pairs []string
	for _, cookie := range w.Result().Cookies() {
		pairs = append(pairs, cookie.Name+"="+cookie.Value)
	}
	return "Cookie: " + strings.Join(pairs, "; ")
}

func (r *rig) token(scope store.Scope) string {
	r.t.Helper()
	token, err := manage.New(r.engine).CreateToken(r.t.Context(), radar.Owner(radar.ViaPages), store.Token{Name: "for " + string(scope), Scope: scope})
	if err != nil {
		r.t.Fatal(err)
	}
	return token.Reveal()
}
