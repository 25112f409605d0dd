package push_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/testkit/enginetest"
	"plfm-radar/internal/testkit/redistest"
)

// failSyncs makes every wait for the disk fail, until mend is called.
func failSyncs(t *testing.T, e *engine.Engine) (mend func()) {
	db, err := sql.Open("sqlite", "file:"+e.Database.Reveal()+"?_busy_timeout=30000")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	run := func(statement string) {
		if _, err := db.Exec(statement); err != nil {
			t.Fatal(err)
		}
	}
	const fail = ` WHEN (SELECT synchronous FROM pragma_synchronous) = 2 BEGIN SELECT RAISE(FAIL, 'no disk'); END;`
	run(`CREATE TRIGGER no_sync BEFORE UPDATE ON counters` + fail + `CREATE TRIGGER no_scan BEFORE UPDATE ON targets` + fail)
	return func() { run(`DROP TRIGGER no_sync; DROP TRIGGER no_scan`) }
}

func TestADocumentForALockedDatabaseIsRefusedAndTakenOnceWhenSentAgain(t *testing.T) {
	e := enginetest.Open(t, `targets: [{id: in, kind: push, secret: s}]`)
	first := scan.Job{Plan: e.Plan(), Target: e.Plan().Target("in")}
	if _, err := e.Scanner.Push(t.Context(), first, radar.Document{Body: []byte(`{"a": 1}`)}, ""); err != nil {
		t.Fatal(err)
	}
	other, err := sql.Open("sqlite", "file:"+e.Database.Reveal()+"?_busy_timeout=30000&_txlock=immediate")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = other.Close() })
	lock, err := other.Begin()
	if err != nil {
		t.Fatal(err)
	}
	reply := post(e, signed("s", `{"a": 2}`))
	if reply.Code != http.StatusServiceUnavailable || reply.Header().Get("Retry-After") == "" {
		t.Errorf("got %d with %v", reply.Code, reply.Header())
	}
	if err := errors.Join(lock.Rollback(), e.Store.Sync(t.Context())); err != nil {
		t.Fatal(err)
	}
	if told := changes(t, e); told != "" {
		t.Errorf("the refused document was recorded: %s", told)
	}
	if reply := post(e, signed("s", `{"a": 2}`)); reply.Code != http.StatusOK || changes(t, e) != "2" {
		t.Errorf("sent again, it got %d and made %q", reply.Code, changes(t, e))
	}
}

func TestADocumentIsAcknowledgedOnlyOnceItIsOnTheDisk(t *testing.T) {
	e := enginetest.Open(t, `targets: [{id: in, kind: push, secret: s}]`)
	mend := failSyncs(t, e)
	for _, delivery := range []string{"first", "repeated"} {
		if reply := post(e, signed("s", `{"a": 1}`)); reply.Code != http.StatusServiceUnavailable {
			t.Errorf("the %s delivery got %d", delivery, reply.Code)
		}
	}
	mend()
	if reply := post(e, signed("s", `{"a": 1}`)); reply.Code != http.StatusOK {
		t.Errorf("got %d %s", reply.Code, reply.Body)
	}
}

func TestAnEntryIsAcknowledgedOnlyOnceItIsOnTheDisk(t *testing.T) {
	server := redistest.Start(t)
	e := enginetest.Open(t, fmt.Sprintf(`targets: [{id: in, kind: push, stream: {url: %q, key: s}}]`, server.URL))
	mend := failSyncs(t, e)
	server.Do("XGROUP", "CREATE", "s", "radar-in", "0", "MKSTREAM")
	server.Do("XADD", "s", "*", "status", "a")
	ctx, stop := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { e.Receiver().Consume(ctx) })
	defer running.Wait()
	defer stop()

	// await looks at the unacknowledged entries, each an id, a consumer, an age and a count of deliveries.
	await := func(what string, holds func(pending []any) bool) {
		t.Helper()
		for deadline := time.Now().Add(time.Minute); !holds(server.Do("XPENDING", "s", "radar-in", "-", "+", 1).([]any)); {
			if time.Now().After(deadline) {
				t.Fatal("the entry was never " + what)
			}
			time.Sleep(20 * time.Millisecond)
		}
	}
	await("read again", func(pending []any) bool { return len(pending) == 1 && pending[0].([]any)[3].(int64) > 1 })
	mend()
	await("acknowledged", func(pending []any) bool { return len(pending) == 0 })
}
