// Package access decides who may reach what: it stands before every route, and checks the logins and tokens.
package access

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Policy is the Content-Security-Policy of every reply whose handler sets no other.
const Policy = "default-src 'self'; img-src 'self' data:; frame-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// recheck is how long an open event stream may outlive its login, token or rights.
const recheck = 2 * time.Second

// Gate guards the routes of one engine.
type Gate struct {
	// LoggedOut answers a form that was sent after its login had ended.
	LoggedOut http.HandlerFunc

	store  *store.Store
	engine *engine.Engine
	// key is the installation's own, and the same on every node.
	key     radar.Secret
	origins http.CrossOriginProtection
	tries   limiter
	now     func() time.Time
}

// New returns the gate of an engine.
func New(ctx context.Context, e *engine.Engine) (*Gate, error) {
	key, err := e.Store.Secret(ctx, "sessions")
	if err != nil {
		return nil, err
	}
	g := &Gate{store: e.Store, engine: e, key: key, now: time.Now}
	guarded, err := g.needsLogin(ctx)
	if err != nil {
		return nil, err
	}
	if public := g.public(); !guarded && public.Host != "" && !isLocalName(public.Hostname()) {
		e.Log.Warn("public_url is set and password is not; set one before a proxy opens the dashboard to other machines")
	}
	return g, nil
}

// hasPassword reports whether the owner logs in with the radar's own password.
func (g *Gate) hasPassword() bool { return g.engine.Password != "" }

// needsLogin reports whether people have to log in.
func (g *Gate) needsLogin(ctx context.Context) (bool, error) {
	if g.hasPassword() || g.engine.OIDC.Issuer != "" {
		return true, nil
	}
	return g.store.HasAccounts(ctx)
}

// IsOpen reports whether a path, without the prefix, needs no login: it holds
// nothing private, or its handler checks a signature or token of its own.
func IsOpen(route string) bool {
	if path.Clean(route) != strings.TrimSuffix(route, "/") {
		return false
	}
	under := func(open string) bool { return strings.HasPrefix(route, open) }
	return route == "/healthz" || route == "/login" || slices.ContainsFunc(openFolders, under)
}

var openFolders = []string{"/static/", "/f/", "/push/", "/feeds/", "/login/"}

// Wrap guards all of next's routes, which see their paths without the prefix.
func (g *Gate) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", Policy)
		header.Set("X-Content-Type-Options", "nosniff")
		// Under no-referrer, browsers would send our own forms with a null Origin.
		header.Set("Referrer-Policy", "same-origin")
		public := g.public()
		if r = underPrefix(r, public); !strings.HasPrefix(r.URL.Path, "/static/") {
			header.Set("Cache-Control", "no-store")
		}
		limitWait(w, r)
		if g.isFromAnotherSite(r, public) {
			g.Refuse(w, r, http.StatusForbidden, radar.Say(
				"The request came from another site and was refused. Behind a proxy, set `public_url` to the address in your browser.",
				"请求来自其他网站，已被拒绝。如果使用了反向代理，请把 `public_url` 设为浏览器中的地址。"))
			return
		}
		// The mux routes by the escaped path, in which %2F separates nothing.
		open := IsOpen(r.URL.EscapedPath())
		identify := g.identify
		if open {
			identify = g.stranger
		}
		who, err := identify(r)
		switch {
		case errors.Is(err, errNotLocal):
			g.Refuse(w, r, http.StatusForbidden, radar.Explain(err))
		case errors.Is(err, errUnknown):
			g.challenge(w, r)
		case err != nil:
			g.fail(w, r, err)
		case !g.limitBody(w, r):
		case open:
			next.ServeHTTP(w, g.withVisitor(r, who))
		default:
			ctx, end := context.WithCancel(r.Context())
			defer end()
			go g.watch(r.Clone(ctx), who.User, end)
			next.ServeHTTP(w, g.withVisitor(r.WithContext(ctx), who))
		}
	})
}

func (g *Gate) isFromAnotherSite(r *http.Request, public *url.URL) bool {
	return g.origins.Check(r) != nil && (public.Host == "" || r.Header.Get("Origin") != originOf(public))
}

// watch ends a long request once its credentials no longer give the rights that it began with.
func (g *Gate) watch(r *http.Request, began radar.User, end func()) {
	for {
		select {
		case <-r.Context().Done():
			return
		case <-time.After(recheck):
			now, err := g.identify(r)
			refused := errors.Is(err, errUnknown) || errors.Is(err, errNotLocal)
			if refused || err == nil && !sameRights(now.User, began) {
				end()
			}
		}
	}
}

func sameRights(a, b radar.User) bool {
	return a.Role == b.Role && a.AllGroups == b.AllGroups && slices.Equal(a.Groups, b.Groups)
}

func isAPI(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/api/") }

// challenge sends people to the login page, and tells programs what is missing.
func (g *Gate) challenge(w http.ResponseWriter, r *http.Request) {
	_, hasToken := bearer(r)
	person := !hasToken && via(r) == radar.ViaPages && r.URL.Path != "/metrics"
	if person && (r.Method == http.MethodGet || r.Method == http.MethodHead) {
		http.Redirect(w, r, Prefix(r)+"/login?next="+url.QueryEscape(localPath(r.URL.RequestURI())), http.StatusSeeOther)
		return
	}
	w.Header().Set("WWW-Authenticate", `Bearer realm="radar"`)
	isForm := person && r.Method == http.MethodPost && strings.Contains(r.Header.Get("Accept"), "text/html")
	if isForm && g.LoggedOut != nil {
		g.LoggedOut(w, r) // a redirect would lose what was typed
		return
	}
	g.Refuse(w, r, http.StatusUnauthorized, radar.Say(
		"Log in, or send a valid API token as `Authorization: Bearer TOKEN`. `radar token create NAME` makes one.",
		"请先登录，或通过 `Authorization: Bearer TOKEN` 提供有效的 API 令牌。可用 `radar token create 名称` 创建。"))
}

func (g *Gate) fail(w http.ResponseWriter, r *http.Request, err error) {
	if r.Context().Err() == nil {
		g.engine.Log.Error("cannot check credentials", "error", err)
	}
	g.Refuse(w, r, http.StatusServiceUnavailable, radar.Say("The database does not answer. Try again in a moment.", "数据库没有响应，请稍后再试。"))
}

// Refuse answers the API with problem details (RFC 9457), and everything else with text.
func (g *Gate) Refuse(w http.ResponseWriter, r *http.Request, status int, reason radar.Phrase) {
	detail := reason.In(g.engine.Plan().Language)
	if !isAPI(r) {
		http.Error(w, detail, status)
		return
	}
	w.Header().Set("Content-Type", "application/problem+json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(struct { // fails only if the client has left
		Title  string `json:"title"`
		Status int    `json:"status"`
		Detail string `json:"detail"`
	}{http.StatusText(status), status, detail})
}
