package access

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"plfm-radar/internal/testkit/enginetest"
	"plfm-radar/internal/testkit/storetest"
)

func TestSessionsHoldOnEveryNodeUntilTheyEnd(t *testing.T) {
	shared := fmt.Sprintf("database: %q\n", storetest.Database(t, t.TempDir()))
	first, second := newRig(t, shared+withPassword), newRig(t, shared+withPassword)
	laptop, phone := first.logIn(), first.logIn()
	second.expect(200, "GET /", laptop)
	newRig(t, shared+"password: another one").expect(303, "GET /", laptop)

	second.Logout(httptest.NewRecorder(), request("POST /logout", laptop))
	first.expect(303, "GET /", laptop)
	first.expect(200, "GET /", phone)
	first.clock = first.clock.Add(sessionLife)
	first.expect(303, "GET /", phone)
}

func TestCookiesAreKeptFromScriptsAndPlainHTTP(t *testing.T) {
	r := newRig(t, withPassword+"public_url: https://radar.example")
	for header, secure := range map[string]bool{
		"Origin: https://radar.example": true, "Host: radar.example": true, "X-Forwarded-Proto: https": true, "Origin: http://127.0.0.1:8787": false,
	} {
		w := httptest.NewRecorder()
		if err := r.Login(w, request("POST /login", header), "", password); err != nil || len(w.Result().Cookies()) != 2 {
			t.Fatal(err, w.Header())
		}
		for _, c := range w.Result().Cookies() {
			if !c.HttpOnly || c.SameSite != http.SameSiteLaxMode || c.Secure != secure {
				t.Errorf("with %s: %s", header, c)
			}
		}
	}
}

func (r *rig) try(password, peer string, headers ...string) error {
	sent := request("POST /login", headers...)
	sent.RemoteAddr = peer
	return r.Login(httptest.NewRecorder(), sent, "", password)
}

func TestGuessesAreLimited(t *testing.T) {
	for name, c := range map[string]struct {
		from   func(i int) (peer, forwarded string)
		judged int
	}{
		"one address":         {func(i int) (string, string) { return fmt.Sprintf("203.0.113.9:%d", i), "" }, 5},
		"one IPv6 network":    {func(i int) (string, string) { return fmt.Sprintf("[2001:db8::%x]:1", i), "" }, 5},
		"claims past a proxy": {func(i int) (string, string) { return "127.0.0.1:1", fmt.Sprintf("192.0.2.%d, 203.0.113.9", i) }, 5},
		"a changing header":   {func(i int) (string, string) { return "203.0.113.9:1", fmt.Sprintf("192.0.2.%d", i) }, 10},
		"many addresses":      {func(i int) (string, string) { return fmt.Sprintf("192.0.2.%d:1", i), "" }, 60},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, withPassword)
			known, judged := r.logIn(), 0
			for i := range 100 {
				peer, forwarded := c.from(i)
				if errors.Is(r.try("guess", peer, "X-Forwarded-For: "+forwarded), ErrWrongPassword) {
					judged++
				}
			}
			peer, forwarded := c.from(100)
			if err := r.try(password, peer, "X-Forwarded-For: "+forwarded); judged != c.judged || !errors.Is(err, ErrTooManyTries) {
				t.Errorf("%d guesses were judged, want %d; the right one then gave %v", judged, c.judged, err)
			}
			if err := r.try(password, peer, known); err != nil {
				t.Errorf("a browser that had logged in before is locked out: %v", err)
			}
			r.clock = r.clock.Add(30 * time.Second)
			if err := r.try(password, peer, "X-Forwarded-For: "+forwarded); err != nil {
				t.Errorf("half a minute later: %v", err)
			}
		})
	}
}

func TestOneGuesserLeavesRoomForOthersBehindAProxy(t *testing.T) {
	r := newRig(t, withPassword)
	for second := range 120 {
		r.clock = r.clock.Add(time.Second)
		if r.try("guess", "127.0.0.1:1", "X-Forwarded-For: 203.0.113.9") == nil {
			t.Fatal("a wrong password was taken")
		}
		if err := r.try(password, "127.0.0.1:1", "X-Forwarded-For: 192.0.2.1"); err != nil {
			t.Fatalf("after %d seconds: %v", second, err)
		}
	}
}

func TestALongRequestEndsWithItsSession(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := rigOn(t, enginetest.Open(t, withPassword))
		cookie, began := r.logIn(), time.Now()
		time.AfterFunc(99*time.Second, func() { r.Logout(httptest.NewRecorder(), request("POST /logout", cookie)) })
		r.Wrap(http.HandlerFunc(func(_ http.ResponseWriter, stream *http.Request) {
			select {
			case <-stream.Context().Done():
			case <-time.After(time.Hour):
			}
		})).ServeHTTP(httptest.NewRecorder(), request("GET /api/v1/stream", cookie))
		if lasted := time.Since(began); lasted != 100*time.Second {
			t.Errorf("the stream lasted %s", lasted)
		}
	})
}

func TestAWrongPasswordSetsNoCookie(t *testing.T) {
	r := newRig(t, withPassword)
	for _, wrong := range []string{"", password + " ", strings.ToUpper(password)} {
		w := httptest.NewRecorder()
		if err := r.Login(w, request("POST /login"), "", wrong); !errors.Is(err, ErrWrongPassword) || len(w.Header()) > 0 {
			t.Errorf("%q: %v, %v", wrong, err, w.Header())
		}
	}
}
