package manage

import (
	"strings"
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
)

var owner = radar.Owner(radar.ViaPages)

func TestBadTokensAreNotMade(t *testing.T) {
	m := New(enginetest.Open(t, ""))
	for _, token := range []store.Token{
		{Name: "", Scope: ScopeAPI}, {Name: " ", Scope: ScopeAPI}, {Name: "two\nlines", Scope: ScopeAPI},
		{Name: strings.Repeat("名", maxTokenName+1), Scope: ScopeAPI}, {Name: "mine", Scope: "admin"},
	} {
		if _, err := m.CreateToken(t.Context(), owner, token); ReasonOf(err) != Invalid {
			t.Errorf("%v: %v", token, err)
		}
	}
}

func TestTheTrailTellsAFeedTokenFromOneForTheAPI(t *testing.T) {
	e := enginetest.Open(t, "")
	for scope, want := range map[store.Scope]string{ScopeFeed: "feeds only", ScopeAPI: ""} {
		if _, err := New(e).CreateToken(t.Context(), owner, store.Token{Name: "reader", Scope: scope}); err != nil {
			t.Fatal(err)
		}
		entries, err := e.Store.Audit(t.Context(), owner, store.AuditQuery{Limit: 1})
		if err != nil || entries[0].Detail.EN != want {
			t.Errorf("%s: got %v, %v", scope, entries, err)
		}
	}
}
