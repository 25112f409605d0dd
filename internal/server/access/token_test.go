package access

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func TestATokenOpensItsOwnScopeAlone(t *testing.T) {
	r := newRig(t, withPassword)
	api, feed := r.token(ScopeAPI), r.token(ScopeFeed)
	r.expect(200, "GET /api/v1/events", "Authorization: Bearer "+api)
	r.expect(200, "GET /metrics", "Authorization: bearer  "+api)
	r.expect(200, "GET /feeds/all?token="+feed)
	for _, path := range []string{"/", "/api/v1/events", "/metrics"} {
		r.expect(401, "GET "+path, "Authorization: Bearer "+feed)
		r.expect(401, "GET "+path, "Authorization: Bearer "+password)
	}
	r.expect(401, "GET /api/v1/events?token="+feed)
	r.expect(401, "GET /api/v1/events?token="+api)
	r.expect(401, "GET /feeds/all?token="+api)
	r.expect(401, "GET /feeds/all", r.logIn())
}

func TestARevokedTokenOpensNothing(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		ctx, keys := t.Context(), NewKeyring(s)
		token, err := keys.CreateToken(ctx, " 阅读器 ", ScopeFeed)
		if err != nil {
			t.Fatal(err)
		}
		listed, err := keys.Tokens(ctx)
		if err != nil || len(listed) != 1 || listed[0].Name != "阅读器" || listed[0].Scope != ScopeFeed || listed[0].CreatedAt.IsZero() {
			t.Fatal(listed, err)
		}
		for i, revoking := range []error{nil, ErrNoToken} {
			if opens, err := keys.opens(ctx, token.Reveal(), ScopeFeed); err != nil || opens != (i == 0) {
				t.Errorf("after %d revocations it opens: %v, %v", i, opens, err)
			}
			if err := keys.Revoke(ctx, listed[0].ID); !errors.Is(err, revoking) {
				t.Errorf("revoking gave %v, want %v", err, revoking)
			}
		}
	})
}

func TestBadTokensAreNotMade(t *testing.T) {
	keys := NewKeyring(storetest.SQLite(t))
	for _, name := range []string{"", " ", "two\nlines", strings.Repeat("名", maxName+1)} {
		if _, err := keys.CreateToken(t.Context(), name, ScopeAPI); !errors.Is(err, ErrTokenName) {
			t.Errorf("%q: %v", name, err)
		}
	}
	if _, err := keys.CreateToken(t.Context(), "mine", "admin"); !errors.Is(err, ErrTokenScope) {
		t.Error(err)
	}
}

func TestTheDatabaseHoldsNoCredentials(t *testing.T) {
	r := newRig(t, withPassword)
	token, session := r.token(ScopeAPI), r.cookie(request("GET /", r.logIn()), sessionCookie)
	log, err := os.ReadFile(r.engine.Database.Reveal() + "-wal")
	if err != nil || !bytes.Contains(log, []byte(hash(token))) {
		t.Fatal("the token's row is not in the log", err)
	}
	for _, secret := range []string{token, session, password} {
		if bytes.Contains(log, []byte(secret)) {
			t.Errorf("%q is stored", secret)
		}
	}
}
