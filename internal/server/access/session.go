package access

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// The reasons for which Login refuses; radar.Explain words them for people.
var (
	ErrWrongPassword = radar.Say("The password is wrong.", "密码不正确。").Err()
	ErrTooManyTries  = radar.Say("Too many wrong passwords. Wait half a minute and try again.", "密码错误次数过多，请等半分钟后再试。").Err()
)

const (
	sessionCookie = "session"
	sessionLife   = 30 * 24 * time.Hour
	// The browser cookie opens nothing. It marks a browser that once knew the password, whose tries are counted apart.
	browserCookie = "browser"
	browserLife   = 365 * 24 * time.Hour
)

// Login checks a password and sets the session's cookie. With ErrTooManyTries it
// sets Retry-After; the status and the page are the caller's. Without a password it does nothing.
func (g *Gate) Login(w http.ResponseWriter, r *http.Request, password string) error {
	if !g.HasPassword() {
		return nil
	}
	now, budgets := g.now(), g.budgets(r)
	// A try is paid for before it is judged, so that many at once count in full.
	if wait := g.tries.take(now, budgets); wait > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int((wait+time.Second-1)/time.Second)))
		return ErrTooManyTries
	}
	if !hmac.Equal([]byte(g.sign(password)), []byte(g.sign(g.engine.Password.Reveal()))) {
		g.engine.Log.Warn("a login with a wrong password", "from", r.RemoteAddr)
		return ErrWrongPassword
	}
	g.tries.refund(budgets)
	session, browser := rand.Text(), rand.Text()
	if err := g.store.Write(r.Context(), func(ctx context.Context, tx store.Tx) error {
		return tx.AddSession(ctx, g.seal(sessionCookie, session), now, now.Add(sessionLife))
	}); err != nil {
		return err
	}
	g.setCookie(w, r, sessionCookie, session, sessionLife)
	g.setCookie(w, r, browserCookie, browser+"."+g.seal(browserCookie, browser), browserLife)
	return nil
}

// Logout ends the request's session on every node, and removes its cookie.
func (g *Gate) Logout(w http.ResponseWriter, r *http.Request) {
	g.setCookie(w, r, sessionCookie, "", -time.Second)
	hash := g.seal(sessionCookie, g.cookie(r, sessionCookie))
	if err := g.store.Write(context.WithoutCancel(r.Context()), func(ctx context.Context, tx store.Tx) error { return tx.RemoveSession(ctx, hash) }); err != nil {
		g.engine.Log.Error("cannot end a session", "error", err)
	}
}

func (g *Gate) hasSession(r *http.Request) (bool, error) {
	session := g.cookie(r, sessionCookie)
	if session == "" {
		return false, nil
	}
	return g.store.HasSession(r.Context(), g.seal(sessionCookie, session), g.now())
}

// knownBrowser returns the id of a browser that has logged in with the present password.
func (g *Gate) knownBrowser(r *http.Request) (id string, known bool) {
	id, seal, _ := strings.Cut(g.cookie(r, browserCookie), ".")
	return id, hmac.Equal([]byte(seal), []byte(g.seal(browserCookie, id)))
}

func (g *Gate) sign(parts ...string) string {
	mac := hmac.New(sha256.New, []byte(g.key.Reveal()))
	mac.Write([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(mac.Sum(nil))
}

// seal ties a cookie's value to the password, so that it is void under any other.
func (g *Gate) seal(kind, value string) string {
	return g.sign(kind, g.engine.Password.Reveal(), value)
}

// cookieName differs between installations, since cookies do not tell two ports or prefixes of one host apart.
func (g *Gate) cookieName(kind string) string { return "radar_" + kind + "_" + g.sign("cookie")[:8] }

func (g *Gate) cookie(r *http.Request, kind string) string {
	cookie, err := r.Cookie(g.cookieName(kind))
	if err != nil {
		return ""
	}
	return cookie.Value
}

func (g *Gate) setCookie(w http.ResponseWriter, r *http.Request, kind, value string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{
		Name: g.cookieName(kind), Value: value, Path: "/", MaxAge: int(life / time.Second), HttpOnly: true, Secure: g.isHTTPS(r),
		SameSite: http.SameSiteLaxMode, // under Strict, a link in an alert would always lead to the login page
	})
}
