package access

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/manage"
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
	// accountSession starts the session of anyone but the owner.
	accountSession = "u-"
	// The browser cookie opens nothing. It marks a browser that once knew the password, whose tries are counted apart.
	browserCookie = "browser"
	browserLife   = 365 * 24 * time.Hour
)

// Login checks a password and sets the session's cookie. The owner gives no name. With
// ErrTooManyTries it sets Retry-After; the status and the page are the caller's.
func (g *Gate) Login(w http.ResponseWriter, r *http.Request, name, password string) error {
	account, err := g.Prove(w, r, name, password)
	if err != nil {
		return err
	}
	return g.Begin(w, r, account)
}

// Prove returns the account that a name and password belong to, within the limit on tries. The owner's is zero.
func (g *Gate) Prove(w http.ResponseWriter, r *http.Request, name, password string) (store.Account, error) {
	name = strings.TrimSpace(name)
	account, _, err := g.store.AccountNamed(r.Context(), name)
	if err != nil {
		return store.Account{}, err
	}
	budgets := g.budgets(r, name, account)
	// A try is paid for before it is judged, so that many at once count in full.
	if wait := g.tries.take(g.now(), budgets); wait > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(int((wait+time.Second-1)/time.Second)))
		return store.Account{}, ErrTooManyTries
	}
	var right bool
	if name == "" {
		right = g.hasPassword() && hmac.Equal([]byte(g.sign(password)), []byte(g.sign(g.engine.Password.Reveal())))
	} else {
		right = manage.IsPassword(account.PasswordHash, password)
	}
	if !right {
		g.engine.Log.Warn("a login with a wrong password", "from", r.RemoteAddr)
		return store.Account{}, ErrWrongPassword
	}
	g.tries.refund(budgets)
	return account, nil
}

// Begin logs a browser in to an account whose credentials it has just shown, unless those have changed since.
func (g *Gate) Begin(w http.ResponseWriter, r *http.Request, account store.Account) error {
	now := g.now()
	session := rand.Text()
	if account.ID != 0 {
		session = accountSession + session
	}
	err := g.store.Write(r.Context(), func(ctx context.Context, tx store.Tx) error {
		stored, _, err := tx.Account(ctx, account.ID)
		if err != nil {
			return err
		}
		if stored.ID != account.ID || stored.Credentials != account.Credentials {
			return ErrWrongPassword
		}
		if err := tx.AddSession(ctx, g.sessionHash(session), account.ID, now, now.Add(sessionLife)); err != nil {
			return err
		}
		stored.Via = radar.ViaPages
		return tx.AddAudit(ctx, stored.User, now, radar.AuditEntry{Action: radar.SignedIn, Kind: radar.OnUser, Subject: stored.Name})
	})
	if err != nil {
		return err
	}
	browser := rand.Text()
	g.setCookie(w, r, sessionCookie, session, sessionLife)
	g.setCookie(w, r, browserCookie, browser+"."+g.browserSeal(browser, account), browserLife)
	return nil
}

// Logout ends the request's session on every node, and removes its cookie.
func (g *Gate) Logout(w http.ResponseWriter, r *http.Request) {
	g.setCookie(w, r, sessionCookie, "", -time.Second)
	hash := g.sessionHash(g.cookie(r, sessionCookie))
	err := g.store.Write(context.WithoutCancel(r.Context()), func(ctx context.Context, tx store.Tx) error {
		id, found, err := tx.Session(ctx, hash, g.now())
		if err != nil || !found {
			return err
		}
		account, _, err := tx.Account(ctx, id)
		if err != nil {
			return err
		}
		if err := tx.RemoveSession(ctx, hash); err != nil {
			return err
		}
		account.Via = radar.ViaPages
		return tx.AddAudit(ctx, account.User, g.now(), radar.AuditEntry{Action: radar.SignedOut, Kind: radar.OnUser, Subject: account.Name})
	})
	if err != nil {
		g.engine.Log.Error("cannot end a session", "error", err)
	}
}

// sessionUser returns who is logged in.
func (g *Gate) sessionUser(r *http.Request) (radar.User, error) {
	session := g.cookie(r, sessionCookie)
	if session == "" {
		return radar.User{}, errUnknown
	}
	id, found, err := g.store.Session(r.Context(), g.sessionHash(session), g.now())
	if err != nil || !found {
		return radar.User{}, cmp.Or(err, errUnknown)
	}
	return g.userWithID(r.Context(), id)
}

// sessionHash is what is stored of a session. The owner's is void under any other password.
func (g *Gate) sessionHash(session string) string {
	if strings.HasPrefix(session, accountSession) {
		return g.sign(accountSession, session)
	}
	return g.sign(sessionCookie, g.engine.Password.Reveal(), session)
}

// knownBrowser returns the id of a browser that has logged in to an account with its present password.
func (g *Gate) knownBrowser(r *http.Request, account store.Account) (id string, known bool) {
	id, seal, _ := strings.Cut(g.cookie(r, browserCookie), ".")
	return id, hmac.Equal([]byte(seal), []byte(g.browserSeal(id, account)))
}

func (g *Gate) browserSeal(id string, account store.Account) string {
	if account.ID == 0 {
		return g.sign(browserCookie, g.engine.Password.Reveal(), id)
	}
	return g.sign(browserCookie, account.Name, account.PasswordHash.Reveal(), id)
}

func (g *Gate) sign(parts ...string) string {
	mac := hmac.New(sha256.New, []byte(g.key.Reveal()))
	mac.Write([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(mac.Sum(nil))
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
