// Package usertest gives tests accounts, with tokens and logins for them.
package usertest

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/store"
)

// Person has an account. Their User comes through the pages.
type Person struct {
	radar.User
	// Link is their invitation, which is still unused.
	Link manage.Link

	t      testing.TB
	engine *engine.Engine
}

var owner = radar.Owner(radar.ViaCommand)

// Add makes an account in some groups, or with none named in all. Without a password, the first must be an admin's.
func Add(t testing.TB, e *engine.Engine, name string, role radar.Role, groups ...string) Person {
	t.Helper()
	p := Person{t: t, engine: e}
	var err error
	p.Link, err = manage.New(e).AddUser(t.Context(), owner, name, manage.Rights{Role: role, Groups: groups, AllGroups: len(groups) == 0})
	p.must(err)
	account, err := manage.New(e).Account(t.Context(), owner, name)
	p.must(err)
	p.User = account.User
	p.Via = radar.ViaPages
	return p
}

func (p Person) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// APIToken returns a new token with the person's rights.
func (p Person) APIToken() string { return p.token(store.Token{Scope: manage.ScopeAPI}) }

// ReadToken returns a new token that cannot write.
func (p Person) ReadToken() string {
	return p.token(store.Token{Scope: manage.ScopeAPI, ReadOnly: true})
}

// FeedToken returns a new token for the feeds.
func (p Person) FeedToken() string { return p.token(store.Token{Scope: manage.ScopeFeed}) }

func (p Person) token(wanted store.Token) string {
	wanted.Name = "test"
	token, err := manage.New(p.engine).CreateToken(p.t.Context(), p.User, wanted)
	p.must(err)
	return token.Reveal()
}

// Cookies returns those of a browser in which the person has logged in.
func (p Person) Cookies() []*http.Cookie {
	p.t.Helper()
	gate, err := access.New(p.t.Context(), p.engine)
	p.must(err)
	account, _, err := p.engine.Store.Account(p.t.Context(), p.ID)
	p.must(err)
	reply := httptest.NewRecorder()
	p.must(gate.Begin(reply, httptest.NewRequestWithContext(p.t.Context(), http.MethodPost, "/login", nil), account))
	return reply.Result().Cookies()
}
