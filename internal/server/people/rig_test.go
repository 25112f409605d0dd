package people_test

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server"
	"plfm-radar/internal/testkit/enginetest"
	"plfm-radar/internal/testkit/usertest"
)

const (
	password = "a long enough password"
	groups   = "language: en\ngroups: [{id: tax, name: Tax office}, {id: hr, name: Personnel}]\n"
	owned    = groups + "password: the owner's own\n"
)

var owner = radar.Owner(radar.ViaCommand)

// rig is a radar that serves on loopback.
type rig struct {
	*engine.Engine
	manage manage.Manager
	t      *testing.T
	base   string
}

func newRig(t *testing.T, yaml string) *rig {
	r := &rig{Engine: enginetest.Open(t, yaml), t: t}
	r.manage = manage.New(r.Engine)
	handler, err := server.New(t.Context(), r.Engine, server.Options{Version: "test"})
	r.must(err)
	running := httptest.NewServer(handler)
	t.Cleanup(running.Close)
	r.base = running.URL
	return r
}

func (r *rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) add(name string, role radar.Role, groups ...string) usertest.Person {
	return usertest.Add(r.t, r.Engine, name, role, groups...)
}

// visitor keeps cookies and follows redirects. With a token it is a program.
type visitor struct {
	*rig
	client *http.Client
	token  string
}

func (r *rig) stranger() *visitor {
	jar, err := cookiejar.New(nil)
	r.must(err)
	return &visitor{rig: r, client: &http.Client{Jar: jar}}
}

func (r *rig) program(token string) *visitor {
	return &visitor{rig: r, client: &http.Client{}, token: token}
}

// joined is a browser in which a person has taken their invitation.
func (r *rig) joined(p usertest.Person) *visitor {
	v := r.stranger()
	v.post(p.Link.Under(""), "password", password, "again", password).is(http.StatusOK)
	return v
}

func (r *rig) logIn(name, password string) (*visitor, page) {
	v := r.stranger()
	return v, v.post("/login", "name", name, "password", password)
}

type page struct {
	*goquery.Document
	t          *testing.T
	status     int
	path, body string
}

func (v *visitor) send(method, path, mediaType, body string) page {
	v.t.Helper()
	request, err := http.NewRequestWithContext(v.t.Context(), method, v.base+strings.TrimPrefix(path, v.base), strings.NewReader(body))
	v.must(err)
	request.Header.Set("Content-Type", mediaType)
	if v.token != "" {
		request.Header.Set("Authorization", "Bearer "+v.token)
	}
	reply, err := v.client.Do(request)
	v.must(err)
	text, err := io.ReadAll(reply.Body)
	v.must(err)
	v.must(reply.Body.Close())
	document, err := goquery.NewDocumentFromReader(strings.NewReader(string(text)))
	v.must(err)
	return page{document, v.t, reply.StatusCode, reply.Request.URL.Path, string(text)}
}

func (v *visitor) get(path string) page { return v.send(http.MethodGet, path, "", "") }

// post sends a form of names and values.
func (v *visitor) post(path string, fields ...string) page {
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	return v.send(http.MethodPost, path, "application/x-www-form-urlencoded", form.Encode())
}

// api sends a request such as "GET /users".
func (v *visitor) api(line, body string) page {
	method, path, _ := strings.Cut(line, " ")
	return v.send(method, "/api/v1"+path, "application/json", body)
}

// isLoggedInAs checks whom the frame names. An empty name stands for being sent to the login.
func (v *visitor) isLoggedInAs(name string) {
	v.t.Helper()
	home := v.get("/")
	if got := home.Find(".who").Text(); got != name || (home.path == "/login") != (name == "") {
		v.t.Errorf("the browser is at %s as %q, want %q", home.path, got, name)
	}
}

func (p page) is(status int, texts ...string) page {
	p.t.Helper()
	if p.status != status {
		p.t.Fatalf("%s answers %d, want %d: %.600s", p.path, p.status, status, p.Find("main").Text()+p.body)
	}
	for _, text := range texts {
		if !strings.Contains(p.body, text) {
			p.t.Errorf("%s lacks %q: %.600s", p.path, text, p.Find("main").Text()+p.body)
		}
	}
	return p
}

func (p page) lacks(text string) {
	p.t.Helper()
	if strings.Contains(p.body, text) {
		p.t.Errorf("%s shows %q", p.path, text)
	}
}
