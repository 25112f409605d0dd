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

// UserRights are a role and the groups in which it holds.
type UserRights struct {
	Role      radar.Role `json:"role" enum:"admin,editor,viewer"`
	AllGroups bool       `json:"all_groups" required:"false" doc:"Either this or groups, but for an admin, who has all."`
	Groups    []string   `json:"groups" required:"false"`
}

type newUser struct {
	Name string `json:"name"`
	UserRights
}

type userRecord struct {
	Name string `json:"name"`
	UserRights
	Joined bool `json:"joined" doc:"False until the invitation is taken."`
}

type loginLink struct {
	Link      string    `json:"link" doc:"It works once, and is shown this once."`
	ExpiresAt time.Time `json:"expires_at"`
}

// UserName is the path of one account.
type UserName struct {
	Name string `path:"name"`
}

func userRecordOf(a store.Account) userRecord {
	return userRecord{a.Name, UserRights{a.Role, a.AllGroups, append([]string{}, a.Groups...)}, a.Joined()}
}

func (s *server) userRoutes() {
	answer(s, route("GET /users", "list-users", "List the accounts"), func(ctx context.Context, _ *struct{}) (page[userRecord], error) {
		accounts, err := s.manage.Accounts(ctx, access.User(ctx))
		return whole(accounts, userRecordOf), err
	})
	add := answering(http.StatusCreated, route("POST /users", "add-user", "Make an account, and get its invitation"))
	answer(s, add, func(ctx context.Context, in *struct{ Body newUser }) (loginLink, error) {
		link, err := s.manage.AddUser(ctx, access.User(ctx), in.Body.Name, manage.Rights(in.Body.UserRights))
		return linkRecord(ctx, link), err
	})
	type change struct {
		UserName
		Body UserRights
	}
	perform(s, route("PUT /users/{name}", "change-user", "Set a user's role and groups"), func(ctx context.Context, in *change) error {
		return s.manage.ChangeUser(ctx, access.User(ctx), in.Name, manage.Rights(in.Body))
	})
	reset := route("POST /users/{name}/reset", "reset-user", "Get a new link for setting a user's password")
	answer(s, reset, func(ctx context.Context, in *UserName) (loginLink, error) {
		link, err := s.manage.ResetUser(ctx, access.User(ctx), in.Name)
		return linkRecord(ctx, link), err
	})
	remove := route("DELETE /users/{name}", "remove-user", "Remove an account, with its logins and tokens")
	perform(s, remove, func(ctx context.Context, in *UserName) error {
		return s.manage.RemoveUser(ctx, access.User(ctx), in.Name)
	})
}

func linkRecord(ctx context.Context, link manage.Link) loginLink {
	return loginLink{link.Under(access.BaseOf(ctx)), radar.Second(link.Expires)}
}
