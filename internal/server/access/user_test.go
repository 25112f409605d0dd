package access

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// join makes an admin's account with a password, and returns the cookies of a login to it.
func (r *rig) join(name string) string {
	r.t.Helper()
	m, w := manage.New(r.engine), httptest.NewRecorder()
	link, err := m.AddUser(r.t.Context(), radar.Owner(radar.ViaCommand), name, manage.Rights{Role: radar.Admin})
	if err != nil {
		r.t.Fatal(err)
	}
	account, err := m.JoinWithPassword(r.t.Context(), link.Secret, manage.NewPassword{Typed: password, Again: password})
	if err := errors.Join(err, r.Begin(w, request("POST /login"), account)); err != nil {
		r.t.Fatal(err)
	}
	return cookiesOf(w)
}

func TestAnAccountTakesThePlaceOfThePassword(t *testing.T) {
	r := newRig(t, "")
	r.expect(403, "GET /login", "Host: radar.example")
	ana := r.join("ana")
	r.expect(303, "GET /")
	r.expect(200, "GET /login", "Host: radar.example")
	r.expect(200, "GET /", ana, "Host: radar.example")
}

func TestMCPTakesATokenAndNoCookie(t *testing.T) {
	r := newRig(t, withPassword)
	r.expect(401, "GET /mcp")
	r.expect(401, "POST /mcp", r.logIn())
	var got radar.User
	r.Wrap(http.HandlerFunc(func(_ http.ResponseWriter, sent *http.Request) { got = User(sent.Context()) })).
		ServeHTTP(httptest.NewRecorder(), request("POST /mcp", "Authorization: Bearer "+r.token(manage.ScopeAPI)))
	if got.Via != radar.ViaMCP || got.Role != radar.Admin || got.Token != "for api" {
		t.Errorf("the user is %+v", got)
	}
}

func TestATokenExpires(t *testing.T) {
	r := newRig(t, "")
	wanted := store.Token{Name: "brief", Scope: manage.ScopeAPI, ExpiresAt: r.clock.Add(time.Hour)}
	token, err := manage.New(r.engine).CreateToken(t.Context(), radar.Owner(radar.ViaCommand), wanted)
	if err != nil {
		t.Fatal(err)
	}
	r.expect(200, "GET /api/v1/events", "Authorization: Bearer "+token.Reveal())
	r.clock = wanted.ExpiresAt
	r.expect(401, "GET /api/v1/events", "Authorization: Bearer "+token.Reveal())
}

func TestGuessesAtOneNameAreLimitedWhetherOrNotItExists(t *testing.T) {
	r := newRig(t, "")
	ana, bo := r.join("ana"), r.join("bo")
	try := func(name, password string, from int, headers ...string) error {
		sent := request("POST /login", headers...)
		sent.RemoteAddr = fmt.Sprintf("192.0.2.%d:1", from)
		return r.Login(httptest.NewRecorder(), sent, name, password)
	}
	for _, name := range []string{"ana", "nobody"} {
		// Hashing is slow, so all tries but the last are only charged.
		for from := range 19 {
			sent := request("POST /login")
			sent.RemoteAddr = fmt.Sprintf("192.0.2.%d:1", from)
			r.tries.take(r.clock, r.budgets(sent, name, store.Account{}))
		}
		last, over := try(name, "guess", 19), try(name, password, 20, bo)
		if !errors.Is(last, ErrWrongPassword) || !errors.Is(over, ErrTooManyTries) {
			t.Errorf("%s: the twentieth try gave %v, and the next %v", name, last, over)
		}
	}
	if err := errors.Join(try("ana", password, 21, ana), try("bo", password, 22)); err != nil {
		t.Errorf("her own browser, or somebody else, is locked out: %v", err)
	}
}
