package access

import (
	"context"
	"net/http"
	"strings"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

func (g *Gate) opens(ctx context.Context, token string, scope store.Scope, feed string) (bool, error) {
	return g.store.HasToken(ctx, manage.TokenHash(strings.TrimSpace(token)), scope, feed)
}

func bearer(r *http.Request) (token string, given bool) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return token, strings.EqualFold(scheme, "Bearer")
}

// Feed guards a feed with the feed token in ?token=. Only this machine, with no password set, needs none.
func (g *Gate) Feed(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		token := r.URL.Query().Get("token")
		if token == "" && !g.HasPassword() && isLocal(r) {
			next(w, r)
			return
		}
		switch admitted, err := g.opens(r.Context(), token, manage.ScopeFeed, strings.TrimPrefix(r.URL.Path, "/feeds/")); {
		case err != nil:
			g.fail(w, r, err)
		case admitted:
			next(w, r)
		default:
			g.Refuse(w, r, http.StatusUnauthorized, radar.Say(
				"Add a token for this feed to the address, as ?token=TOKEN. `radar token create NAME --feed` makes one.",
				"请在地址后加上该订阅的有效令牌：?token=TOKEN。可用 `radar token create 名称 --feed` 创建。"))
		}
	}
}
