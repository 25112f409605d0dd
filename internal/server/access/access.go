// Package access decides who may reach what: it stands before every route, and checks the logins and tokens.
package access

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Policy is the Content-Security-Policy of every reply whose handler sets no other.
const Policy = "default-src 'self'; img-src 'self' data:; frame-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// recheck is how long an open event stream may outlive its login or token.
const recheck = 30 * time.Second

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
	if public := g.public(); !g.HasPassword() && public.Host != "" && !isLocalName(public.Hostname()) {
		e.Log.Warn("public_url is set and password is not; set one before a proxy opens the dashboard to other machines")
	}
	return g, nil
}

// HasPassword reports whether people have to log in.
func (g *Gate) HasPassword() bool { return g.engine.Password != "" }

// IsOpen reports whether a path, without the prefix, needs no login: it holds
// nothing private, or its handler checks a signature or token of its own.
func IsOpen(route string) bool {
	if path.Clean(route) != strings.TrimSuffix(route, "/") {
		return false
	}
	return route == "/healthz" || route == "/login" ||
		slices.ContainsFunc([]string{"/static/", "/f/", "/push/", "/feeds/"}, func(open string) bool { return strings.HasPrefix(route, open) })
}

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
		// The mux routes by the escaped path, in which %2F separates nothing.
		open := IsOpen(r.URL.EscapedPath())
		if reason := g.forbids(r, public, open); !reason.IsZero() {
			g.Refuse(w, r, http.StatusForbidden, reason)
			return
		}
		if g.HasPassword() && !open {
			if admitted, err := g.admits(r); err != nil {
				g.fail(w, r, err)
				return
			} else if !admitted {
				g.challenge(w, r)
				return
			}
			ctx, end := context.WithCancel(r.Context())
			defer end()
			go g.watch(r.Clone(ctx), end)
			r = r.WithContext(ctx)
		}
		if g.limitBody(w, r) {
			next.ServeHTTP(w, withUser(r))
		}
	})
}

// forbids says why no credentials would help a request, if that is so.
func (g *Gate) forbids(r *http.Request, public *url.URL, open bool) radar.Phrase {
	known := isLocalName(hostOf(r)) || isPublicHost(r, public)
	switch {
	case !g.HasPassword() && !isLocal(r) && (!open || !known):
		return radar.Say("Without a password the radar answers only at localhost, and not through a proxy. Set `password` or RADAR_PASSWORD and restart it.",
			"未设置密码时，雷达只接受本机 localhost 的直接访问。请设置 `password` 或 RADAR_PASSWORD 后重启。")
	case g.origins.Check(r) != nil && (public.Host == "" || r.Header.Get("Origin") != originOf(public)):
		return radar.Say("The request came from another site and was refused. Behind a proxy, set `public_url` to the address in your browser.",
			"请求来自其他网站，已被拒绝。如果使用了反向代理，请把 `public_url` 设为浏览器中的地址。")
	default:
		return radar.Phrase{}
	}
}

// admits reports whether a request carries an API token or a login.
func (g *Gate) admits(r *http.Request) (bool, error) {
	if token, given := bearer(r); given {
		return g.opens(r.Context(), token, manage.ScopeAPI, "")
	}
	return g.hasSession(r)
}

// watch ends a long request once its credentials no longer hold.
func (g *Gate) watch(r *http.Request, end func()) {
	for {
		select {
		case <-r.Context().Done():
			return
		case <-time.After(recheck):
			if admitted, err := g.admits(r); err == nil && !admitted {
				end()
			}
		}
	}
}

func isAPI(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, "/api/") }

// challenge sends people to the login page, and tells programs what is missing.
func (g *Gate) challenge(w http.ResponseWriter, r *http.Request) {
	_, hasToken := bearer(r)
	person := !hasToken && !isAPI(r) && r.URL.Path != "/metrics"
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
