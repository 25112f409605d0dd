package cluster_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/schedule/cluster"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func TestNodesThatStartTogetherShareTheWork(t *testing.T) {
	t.Parallel()
	database, quick := storetest.Postgres(t), newSite(t, nil)
	var stuck atomic.Int64
	slow := newSite(t, func(r *http.Request) { stuck.Add(1); <-r.Context().Done() })
	yaml := quick.plan("1s", "/a", "/b", "/shared", "/shared", "/shared")
	for i := range 20 {
		yaml += fmt.Sprintf("  - {id: slow%d, url: \"%s/%[1]d\"}\n", i, slow.URL)
	}
	yaml += fmt.Sprintf("  - {id: hourly, url: \"%s/hourly\", interval: 1h, priority: high}\n", newSite(t, nil).URL)
	nodes, db := start(t, yaml, database, database), connect(t, database)
	until(t, "every quick target is read", func() bool { return number(t, db, `SELECT COUNT(*) FROM targets WHERE read_at > 0`) == 6 })

	quick.version.Add(1)
	nodes[0].write(t, func(ctx context.Context, tx store.Tx) error { return tx.ScanNow(ctx, "hourly") })
	until(t, "the changes are sent", func() bool { _, alerted := quick.count(""); return alerted == 5 })
	until(t, "scan-now is heeded", func() bool { return nodes[1].status(t, "hourly").Revision == 2 })
	until(t, "both nodes have scanned", func() bool { return nodes[0].scans.Load() > 0 && nodes[1].scans.Load() > 0 })
	must(t, errors.Join(nodes[0].Check(), nodes[1].Check()))
	if jobs := number(t, db, `SELECT COUNT(*) FROM river_job WHERE args ->> 'target' LIKE 'slow%'`); jobs != 2 || stuck.Load() > 2 {
		t.Errorf("a host that allows 2 requests has %d jobs and %d requests", jobs, stuck.Load())
	}

	var stopping sync.WaitGroup
	for _, n := range nodes {
		stopping.Go(n.stop)
	}
	stopping.Wait()
	// The exit may have cut one request short.
	for path, target := range map[string]string{"/a": "t0", "/b": "t1", "/shared": "t2"} {
		scans, spare := nodes[0].status(t, target).Revision, int64(1)
		if path == "/shared" {
			spare = scans // as long as three targets cost less than two
		}
		if hits, _ := quick.count(path); int64(hits) > scans+spare {
			t.Errorf("%s was fetched %d times for %d scans", path, hits, scans)
		}
	}
	if events, running := number(t, db, `SELECT COUNT(*) FROM events`), number(t, db, `SELECT COUNT(*) FROM river_job WHERE state = 'running'`); events != 5 || running != 0 {
		t.Errorf("%d events are recorded, and %d jobs are left running", events, running)
	}
}

func TestADeadLeadersWorkResumesElsewhere(t *testing.T) {
	t.Parallel()
	database := storetest.Postgres(t)
	var requests atomic.Int64
	web := newSite(t, func(r *http.Request) {
		if requests.Add(1) == 2 {
			<-r.Context().Done()
		}
	})
	db, line := connect(t, database), newRelay(t, database)
	first := start(t, web.plan("1s", "/a"), line.address)[0]
	until(t, "the second scan is under way", func() bool { return requests.Load() == 2 })
	line.cut(true)
	go first.stop()
	web.version.Add(1)

	// This is how things stand once the dead node's leases have run out.
	_, err := db.Exec(`UPDATE river_job SET attempted_at = attempted_at - INTERVAL '1 minute'; UPDATE host_turns SET lease_until = 0;
		UPDATE river_leader SET elected_at = now() - INTERVAL '1 minute', expires_at = now() - INTERVAL '1 second'`)
	must(t, err)
	second := start(t, web.plan("1s", "/a"), database)[0]
	until(t, "the change is sent", func() bool { _, alerted := web.count(""); return alerted == 1 })
	must(t, second.Check())
	if events, rescued := number(t, db, `SELECT COUNT(*) FROM events`), number(t, db, `SELECT COUNT(*) FROM river_job WHERE kind = 'scan' AND state = 'discarded'`); events != 1 || rescued != 1 {
		t.Errorf("%d events are recorded, and %d scans were rescued", events, rescued)
	}
}

func TestALongScanRenewsItsJobAndItsTurn(t *testing.T) {
	t.Parallel()
	database, begun := storetest.Postgres(t), make(chan struct{})
	web := newSite(t, func(r *http.Request) { close(begun); <-r.Context().Done() })
	start(t, web.plan("1h", "/a"), database)
	<-begun
	db := connect(t, database)
	for _, query := range []string{
		`SELECT COUNT(*) FROM river_job WHERE state = 'running' AND kind = 'scan' AND attempted_at > created_at + INTERVAL '3 seconds'`,
		`SELECT COUNT(*) FROM host_turns JOIN hosts ON name = host WHERE lease_until > started_at + 18000`,
	} {
		until(t, "the lease is renewed", func() bool { return number(t, db, query) == 1 })
	}
}

// peers returns two clients that share their turns through one database.
func peers(t *testing.T, options fetch.Options) (clients [2]*fetch.Client, queue store.Queue) {
	database := storetest.Postgres(t)
	storetest.Open(t, database)
	queue, err := store.OpenQueue(t.Context(), database)
	must(t, err)
	t.Cleanup(queue.Pool.Close)
	for i := range clients {
		clients[i] = fetch.New(options)
		clients[i].Peers = cluster.Hosts{Queue: queue, Log: slog.New(slog.DiscardHandler)}
		t.Cleanup(clients[i].Close)
	}
	return clients, queue
}

func get(t *testing.T, client *fetch.Client, address string) error {
	_, err := client.Fetch(t.Context(), fetch.Request{URL: radar.Secret(address), Trusted: true}, fetch.Turn{})
	return err
}

func TestAHostsLimitsHoldAcrossNodes(t *testing.T) {
	t.Parallel()
	const interval, requests = 40 * time.Millisecond, 8
	for name, concurrency := range map[string]int{"one at a time": 1, "all at once": requests} {
		clients, _ := peers(t, fetch.Options{HostInterval: interval, HostConcurrency: concurrency})
		var present, arrived atomic.Int64
		began := time.Now().Truncate(time.Millisecond)
		web := newSite(t, func(*http.Request) {
			defer present.Add(-1)
			if n := present.Add(1); n > int64(concurrency) {
				t.Errorf("%s: %d requests at once", name, n)
			}
			if before := arrived.Add(1) - 1; time.Since(began) < time.Duration(before)*interval {
				t.Errorf("%s: request %d came too soon", name, before+1)
			}
			<-time.After(interval * 3 / 2) // long enough to meet the next
		})
		var fetching sync.WaitGroup
		for i := range requests {
			fetching.Go(func() {
				if err := get(t, clients[i%2], web.URL); err != nil {
					t.Error(err)
				}
			})
		}
		fetching.Wait()
	}
}

func TestRetryAfterHoldsAcrossNodesUntilItIsForgotten(t *testing.T) {
	t.Parallel()
	clients, queue := peers(t, fetch.Options{})
	var requests atomic.Int64
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
	}))
	defer web.Close()
	asked, _ := errors.AsType[*fetch.Error](get(t, clients[0], web.URL))
	must(t, queue.ForgetHosts(t.Context(), time.Now().Add(time.Minute)))
	held, _ := errors.AsType[*fetch.Error](get(t, clients[1], web.URL))
	if asked == nil || held == nil || !held.Postponed || held.RetryAt.UnixMilli() != asked.RetryAt.UnixMilli() || requests.Load() != 1 {
		t.Fatalf("after %v the other node got %v, with %d requests in all", asked, held, requests.Load())
	}
	must(t, queue.ForgetHosts(t.Context(), asked.RetryAt.Add(time.Second)))
	if until, err := queue.HeldUntil(t.Context(), web.Listener.Addr().String()); err != nil || !until.IsZero() {
		t.Errorf("the host is remembered as held until %v: %v", until, err)
	}
}

func TestTurnsThatAreAskedForTogetherGetTheirOwnAnswers(t *testing.T) {
	t.Parallel()
	_, queue := peers(t, fetch.Options{})
	turn := func(host string, n int) store.Turn {
		return store.Turn{Host: host, Token: fmt.Sprint(n), Concurrency: 1, Lease: time.Minute}
	}
	_, _, err := queue.TakeTurn(t.Context(), turn("paused", -1))
	must(t, err)
	must(t, queue.EndTurn(t.Context(), turn("paused", -1), time.Now().Add(time.Hour)))
	var started, held atomic.Int64
	var asking sync.WaitGroup
	for n := range 100 {
		asking.Go(func() {
			hosts := []string{"paused", fmt.Sprint("site", n/10)}
			start, heldUntil, err := queue.TakeTurn(t.Context(), turn(hosts[n%2], n))
			if err != nil {
				t.Error(err)
			}
			if !start.IsZero() {
				started.Add(1)
			}
			if !heldUntil.IsZero() {
				held.Add(1)
			}
		})
	}
	asking.Wait()
	if started.Load() != 10 || held.Load() != 50 {
		t.Errorf("%d started and %d were held, want 10 and 50", started.Load(), held.Load())
	}
}
