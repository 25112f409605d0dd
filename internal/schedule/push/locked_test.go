package push_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/testkit/enginetest"
	"plfm-radar/internal/testkit/storetest"
)

func TestADocumentForALockedRowIsRefusedBeforeTheLockEnds(t *testing.T) {
	address := storetest.Postgres(t)
	e := enginetest.Open(t, fmt.Sprintf("database: %q\ntargets: [{id: in, kind: push, secret: s}]", address))
	first := scan.Job{Plan: e.Plan(), Target: e.Plan().Target("in")}
	if _, err := e.Scanner.Push(t.Context(), first, radar.Document{Body: []byte(`{"a": 1}`)}, ""); err != nil {
		t.Fatal(err)
	}
	other, err := sql.Open("pgx", address)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = other.Close() })
	lock, err := other.Begin()
	if err == nil {
		_, err = lock.Exec(`SELECT 1 FROM states FOR UPDATE`)
	}
	if err != nil {
		t.Fatal(err)
	}
	// A document that waited as long as other writes do would get through.
	defer time.AfterFunc(20*time.Second, func() { _ = lock.Rollback() }).Stop()
	if reply := post(e, signed("s", `{"a": 2}`)); reply.Code != http.StatusServiceUnavailable {
		t.Fatalf("got %d", reply.Code)
	}
	if err := lock.Rollback(); err != nil {
		t.Fatal(err)
	}
	if reply := post(e, signed("s", `{"a": 2}`)); reply.Code != http.StatusOK || changes(t, e) != "2" {
		t.Errorf("sent again, it got %d and made %q", reply.Code, changes(t, e))
	}
}
