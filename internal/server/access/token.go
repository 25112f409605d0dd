package access

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// tokenUser returns whom a token stands for. A feed token may be kept to one feed.
func (g *Gate) tokenUser(ctx context.Context, text string, scope store.Scope, feed string) (radar.User, error) {
	token, found, err := g.store.Token(ctx, manage.TokenHash(strings.TrimSpace(text)), g.now())
	if err != nil {
		return radar.User{}, err
	}
	if !found || token.Scope != scope || token.Feed != "" && token.Feed != feed {
		return radar.User{}, errUnknown
	}
	user, err := g.userWithID(ctx, token.UserID)
	user.Token = token.Name
	user.ReadOnly = token.ReadOnly || scope == manage.ScopeFeed
	user.Expires = token.ExpiresAt
	return user, err
}

func bearer(r *http.Request) (token string, given bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return token, strings.EqualFold(scheme, "Bearer")
}

// Feed guards a feed with the feed token in ?token=. Only this machine, where nobody has to log in, needs none.
func (g *Gate) Feed(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch who, err := g.feedReader(r); {
		case errors.Is(err, errUnknown):
			g.Refuse(w, r, http.StatusUnauthorized, radar.Say(
				"Add a token for this feed to the address, as ?token=TOKEN. `radar token create NAME --feed` makes one.",
				"请在地址后加上该订阅的有效令牌：?token=TOKEN。可用 `radar token create 名称 --feed` 创建。"))
		case err != nil:
			g.fail(w, r, err)
		default:
			next(w, g.withVisitor(r, who))
		}
	}
}

func (g *Gate) feedReader(r *http.Request) (visitor, error) {
	guarded, err := g.needsLogin(r.Context())
	if err != nil {
		return visitor{}, err
	}
	token := r.URL.Query().Get("token")
	if token == "" && !guarded && isLocal(r) {
		return visitor{User: radar.Owner(radar.ViaPages)}, nil
	}
	user, err := g.tokenUser(r.Context(), token, manage.ScopeFeed, strings.TrimPrefix(r.URL.Path, "/feeds/"))
	return visitor{User: user, guarded: guarded}, err
}
