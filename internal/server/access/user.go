package access

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
)

// The reasons for which a request is nobody's.
var (
	errUnknown  = errors.New("no credentials that hold")
	errNotLocal = radar.Say(
		"Without a password or accounts the radar answers only at localhost, and not through a proxy. "+
			"Set `password` or RADAR_PASSWORD and restart it.",
		"未设置密码或账号时，雷达只接受本机 localhost 的直接访问。请设置 `password` 或 RADAR_PASSWORD 后重启。").Err()
)

// visitor is what the gate found out about a request.
type visitor struct {
	radar.User
	// guarded is set if people have to log in.
	guarded bool
	base    string
}

// identify returns who makes a request to a closed route.
func (g *Gate) identify(r *http.Request) (who visitor, err error) {
	if who.guarded, err = g.needsLogin(r.Context()); err != nil {
		return who, err
	}
	token, hasToken := bearer(r)
	switch {
	case !who.guarded && !isLocal(r):
		err = errNotLocal
	case hasToken: // even where none is needed, or a revoked token would gain rights
		who.User, err = g.tokenUser(r.Context(), token, manage.ScopeAPI, "")
	case !who.guarded:
		who.User = radar.Owner(via(r))
	case via(r) == radar.ViaMCP:
		err = errUnknown
	default:
		who.User, err = g.sessionUser(r)
	}
	return who, err
}

// stranger is identify for an open route, whose visitor has no rights until its handler has checked something.
func (g *Gate) stranger(r *http.Request) (who visitor, err error) {
	knownHost := isLocalName(hostOf(r)) || isPublicHost(r, g.public())
	isPage := strings.HasPrefix(r.URL.Path, "/login") || strings.HasPrefix(r.URL.Path, "/f/")
	if knownHost && !isPage {
		return who, nil // probes and pushes do not wait for the database here
	}
	if who.guarded, err = g.needsLogin(r.Context()); err != nil {
		return who, err
	}
	if !who.guarded && !knownHost {
		return who, errNotLocal
	}
	if strings.HasPrefix(r.URL.Path, "/f/") {
		who.User = manage.LinkHolder
	}
	return who, nil
}

// userWithID returns a user as they stand at this moment. The owner has the id 0.
func (g *Gate) userWithID(ctx context.Context, id int64) (radar.User, error) {
	if id == 0 {
		return radar.Owner(radar.ViaPages), nil
	}
	account, found, err := g.store.Account(ctx, id)
	if err != nil || !found {
		return radar.User{}, cmp.Or(err, errUnknown)
	}
	return account.User, nil
}

func via(r *http.Request) radar.Interface {
	switch {
	case isAPI(r):
		return radar.ViaAPI
	case strings.HasPrefix(r.URL.Path+"/", "/mcp/"):
		return radar.ViaMCP
	default:
		return radar.ViaPages
	}
}

type visitorKey struct{}

func (g *Gate) withVisitor(r *http.Request, who visitor) *http.Request {
	who.base = g.Base(r)
	if who.Via != radar.ViaLink {
		who.Via = via(r)
	}
	return r.WithContext(context.WithValue(r.Context(), visitorKey{}, who))
}

// User returns who makes the request that has this context.
func User(ctx context.Context) radar.User {
	who, _ := ctx.Value(visitorKey{}).(visitor)
	return who.User
}

// BaseOf is Gate.Base, for a handler that has only the request's context.
func BaseOf(ctx context.Context) string {
	who, _ := ctx.Value(visitorKey{}).(visitor)
	return who.base
}

// NeedsLogin reports whether people had to log in when the request for a page came.
func NeedsLogin(ctx context.Context) bool {
	who, _ := ctx.Value(visitorKey{}).(visitor)
	return who.guarded
}
