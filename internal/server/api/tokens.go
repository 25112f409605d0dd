package api

import (
	"context"
	"net/http"
	"time"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/store"
)

type tokenRequest struct {
	Name      string      `json:"name"`
	Scope     store.Scope `json:"scope,omitempty" enum:"api,feed" default:"api"`
	Feed      string      `json:"feed,omitempty" doc:"Keep a feed token to one feed: targets/ID or groups/ID."`
	User      string      `json:"user,omitempty" doc:"Whose rights it has. By default the caller's; only an admin can name another."`
	ReadOnly  bool        `json:"read_only,omitempty"`
	ExpiresAt time.Time   `json:"expires_at,omitzero" required:"false" doc:"By default that of the caller's token, or never."`
}

type newToken struct {
	Token string `json:"token" doc:"It is shown this once."`
}

func (s *server) tokenRoutes() {
	list := route("GET /tokens", "list-tokens", "List the tokens in force")
	answer(s, list, func(ctx context.Context, _ *struct{}) (page[tokenRecord], error) {
		tokens, err := s.manage.Tokens(ctx, access.User(ctx))
		return whole(tokens, func(t store.Token) tokenRecord {
			return tokenRecord{
				ID: t.ID, Name: t.Name, Scope: t.Scope, Feed: radar.OrNull(t.Feed), CreatedAt: radar.Second(t.CreatedAt),
				User: radar.OrNull(t.UserName), ReadOnly: t.ReadOnly || t.Scope == manage.ScopeFeed, ExpiresAt: radar.SecondOrNull(t.ExpiresAt),
			}
		}), err
	})
	create := answering(http.StatusCreated, route("POST /tokens", "create-token", "Create a token"))
	answer(s, create, func(ctx context.Context, in *struct{ Body tokenRequest }) (newToken, error) {
		token, err := s.manage.CreateToken(ctx, access.User(ctx), store.Token{
			Name: in.Body.Name, Scope: in.Body.Scope, Feed: in.Body.Feed,
			UserName: in.Body.User, ReadOnly: in.Body.ReadOnly, ExpiresAt: in.Body.ExpiresAt,
		})
		return newToken{token.Reveal()}, err
	})
	perform(s, route("DELETE /tokens/{id}", "revoke-token", "Revoke a token"), func(ctx context.Context, in *Numbered) error {
		return s.manage.RevokeToken(ctx, access.User(ctx), in.ID)
	})
}
