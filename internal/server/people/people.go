// Package people serves the pages about who someone is: logging in, invitations, one's own account, users and tokens.
package people

import (
	"context"
	"embed"
	"html/template"
	"net/http"
	"strings"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/server/ui"
)

//go:embed templates/*.html
var files embed.FS

type people struct {
	engine   *engine.Engine
	manage   manage.Manager
	pages    *ui.Pages
	gate     *access.Gate
	provider provider
}

// Register adds the pages to mux.
func Register(mux *http.ServeMux, e *engine.Engine, gate *access.Gate, pages *ui.Pages) error {
	p := &people{engine: e, manage: manage.New(e), pages: pages, gate: gate, provider: provider{OIDC: e.OIDC, client: e.Client}}
	gate.LoggedOut = p.loggedOut
	const link = manage.LinkPrefix + "{link...}"
	for pattern, serve := range map[string]func(*visit) error{
		"GET /login":                (*visit).login,
		"POST /login":               (*visit).logIn,
		"POST /logout":              (*visit).logOut,
		"GET " + link:               (*visit).invitation,
		"POST " + link:              (*visit).join,
		"GET /login/sso":            (*visit).leaveForProvider,
		"GET " + callback:           (*visit).returnFromProvider,
		"GET /account":              (*visit).account,
		"POST /account":             (*visit).changePassword,
		"GET /users":                (*visit).users,
		"POST /users":               (*visit).addUser,
		"GET /users/{name}":         (*visit).oneUser,
		"POST /users/{name}":        (*visit).changeUser,
		"POST /users/{name}/reset":  (*visit).resetUser,
		"POST /users/{name}/remove": (*visit).removeUser,
		"GET /tokens":               (*visit).tokens,
		"POST /tokens":              (*visit).createToken,
		"POST /tokens/{id}/revoke":  (*visit).revokeToken,
	} {
		mux.HandleFunc(pattern, p.handle(serve))
	}
	groupsOf := func(user radar.User) radar.Phrase { return manage.GroupsOf(e.Plan(), user) }
	return pages.Add(files, template.FuncMap{"loginOf": manage.LoginOf, "groupsOf": groupsOf})
}

// visit is one request for a page.
type visit struct {
	*people
	w    http.ResponseWriter
	r    *http.Request
	ctx  context.Context
	user radar.User
}

func (p *people) handle(serve func(*visit) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.ParseForm() != nil {
			p.pages.Error(w, r, http.StatusBadRequest,
				radar.Say("The address or the form is garbled. Go back and try again.", "地址或表单内容有误，请返回重试。"))
			return
		}
		err := serve(&visit{p, w, r, r.Context(), access.User(r.Context())})
		switch {
		case err == nil:
		case manage.ReasonOf(err) == manage.Missing:
			p.pages.NotFound(w, r)
		default:
			p.pages.Fail(w, r, err)
		}
	}
}

// isMendable reports whether a form should be shown again, with the error beside it.
func isMendable(err error) bool {
	reason := manage.ReasonOf(err)
	return reason != 0 && reason != manage.Missing && reason != manage.Forbidden
}

func (v *visit) param(name string) string { return strings.TrimSpace(v.r.Form.Get(name)) }

func (v *visit) render(status int, page string, data any) error {
	v.pages.Render(v.w, v.r, status, page, data)
	return nil
}

func (v *visit) redirect(path string, news radar.Phrase) error {
	v.pages.Redirect(v.w, v.r, path, news)
	return nil
}
