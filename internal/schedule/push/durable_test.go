package push_test

import (
	"context"
	"database/sql"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"plfm-radar/internal/engine"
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
	run(`CREATE TRIGGER no_disk BEFORE UPDATE ON counters WHEN new.name = 'synced' BEGIN SELECT RAISE(FAIL, 'no disk'); END`)
	return func() { run(`DROP TRIGGER no_disk`) }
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
