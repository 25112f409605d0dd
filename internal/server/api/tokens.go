package api

import (
	"context"
	"net/http"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
)

type tokenRequest struct {
	Name  string       `json:"name"`
	Scope access.Scope `json:"scope,omitempty" enum:"api,feed" default:"api"`
}

type newToken struct {
	Token string `json:"token" doc:"It is shown this once."`
}

func (s *server) tokenRoutes() {
	answer(s, route("GET /tokens", "list-tokens", "List the tokens in force"), func(ctx context.Context, _ *struct{}) (page[record[tokenShape]], error) {
		tokens, err := s.gate.Tokens(ctx)
		return whole[tokenShape](tokens, func(t access.Token) radar.Fields {
			return radar.Fields{{Name: "id", Value: radar.Int(t.ID)}, text("name", t.Name), text("scope", t.Scope), moment("created_at", t.CreatedAt)}
		}), err
	})
	answer(s, answering(http.StatusCreated, route("POST /tokens", "create-token", "Create a token")), func(ctx context.Context, in *struct{ Body tokenRequest }) (newToken, error) {
		token, err := s.gate.CreateToken(ctx, in.Body.Name, in.Body.Scope)
		return newToken{token.Reveal()}, err
	})
	perform(s, route("DELETE /tokens/{id}", "revoke-token", "Revoke a token"), func(ctx context.Context, in *Numbered) error {
		return s.gate.Revoke(ctx, in.ID)
	})
}
