package access

import (
	"context"
	"net/http"

	"plfm-radar/internal/radar"
)

type userKey struct{}

// withUser notes who makes a request that the gate lets through.
func withUser(r *http.Request) *http.Request {
	user := radar.Owner(radar.ViaPages)
	if isAPI(r) {
		user.Via = radar.ViaAPI
	}
	return r.WithContext(context.WithValue(r.Context(), userKey{}, user))
}

// User returns who makes the request that has this context.
func User(ctx context.Context) radar.User {
	user, _ := ctx.Value(userKey{}).(radar.User)
	return user
}
