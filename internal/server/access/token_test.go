package access

import (
	"bytes"
	"os"
	"testing"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/storetest"
)

func TestATokenOpensItsOwnScopeAlone(t *testing.T) {
	r := newRig(t, withPassword)
	api, feed := r.token(manage.ScopeAPI), r.token(manage.ScopeFeed)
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
	r := newRig(t, withPassword)
	m, ctx := manage.New(r.engine), t.Context()
	token := r.token(manage.ScopeFeed)
	listed, err := m.Tokens(ctx, radar.Owner(radar.ViaPages))
	if err != nil || len(listed) != 1 || listed[0].Name != "for feed" || listed[0].CreatedAt.IsZero() {
		t.Fatal(listed, err)
	}
	r.expect(200, "GET /feeds/all?token="+token)
	for _, want := range []manage.Reason{0, manage.Missing} {
		if err := m.RevokeToken(ctx, radar.Owner(radar.ViaPages), listed[0].ID); manage.ReasonOf(err) != want {
			t.Errorf("revoking gave %v", err)
		}
		r.expect(401, "GET /feeds/all?token="+token)
	}
}

func TestTheDatabaseHoldsNoCredentials(t *testing.T) {
	r := newRig(t, storetest.OnSQLite+withPassword)
	token, session := r.token(manage.ScopeAPI), r.cookie(request("GET /", r.logIn()), sessionCookie)
	log, err := os.ReadFile(r.engine.Database.Reveal() + "-wal")
	if err != nil || !bytes.Contains(log, []byte(manage.TokenHash(token))) {
		t.Fatal("the token's row is not in the log", err)
	}
	for _, secret := range []string{token, session, password} {
		if bytes.Contains(log, []byte(secret)) {
			t.Errorf("%q is stored", secret)
		}
	}
}
