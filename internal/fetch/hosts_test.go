package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestRetryAfter(t *testing.T) {
	now := time.Date(2026, 1, 5, 2, 0, 0, 0, time.UTC)
	const none = -1
	for value, want := range map[string]time.Duration{
		"120": 2 * time.Minute, "0": 0, "90000": maxHold, "99999999999999999999999": maxHold,
		"Mon, 05 Jan 2026 02:10:00 GMT": 10 * time.Minute, "Monday, 05-Jan-26 02:10:00 GMT": 10 * time.Minute,
		"Mon Jan  5 02:10:00 2026": 10 * time.Minute, "Tue, 05 Jan 2027 02:10:00 GMT": maxHold,
		"": none, "soon": none, "-5": none, "Mon, 05 Jan 2026 01:00:00 GMT": none,
	} {
		if got, ok := RetryAfter(http.Header{"Retry-After": {value}}, now); ok != (want != none) || got != max(want, 0) {
			t.Errorf("%q = %v, %v; want %v", value, got, ok, want)
		}
	}
}

// timeline is a site in memory that notes when each request arrives. The query
// says how long it takes, whether it asks for a pause, and where it redirects.
type timeline struct {
	*Client
	t       *testing.T
	start   time.Time
	running sync.WaitGroup
	mu      sync.Mutex
	seen    []string
}

func newTimeline(t *testing.T, o Options) *timeline {
	l := &timeline{t: t, start: time.Now()}
	l.Client = inMemory(t, o, func(w http.ResponseWriter, r *http.Request) {
		arrival := fmt.Sprint(r.URL.Path[1:], "@", time.Since(l.start))
		l.mu.Lock()
		l.seen = append(l.seen, arrival)
		l.mu.Unlock()
		takes, _ := time.ParseDuration(r.FormValue("takes"))
		advance(r.Context(), takes)
		switch {
		case r.FormValue("pause") != "":
			w.Header().Set("Retry-After", r.FormValue("pause"))
			w.WriteHeader(http.StatusTooManyRequests)
		case r.FormValue("to") != "":
			redirectTo(r.FormValue("to"))(w, r)
		case r.Header.Get("If-None-Match") != "":
			w.WriteHeader(http.StatusNotModified)
		default:
			page(arrival)(w, r)
		}
	})
	return l
}

// then starts f, and lets it get as far as it can without time passing.
func (l *timeline) then(f func()) {
	l.running.Go(f)
	synctest.Wait()
}

func (l *timeline) scan(addresses ...string) {
	for _, address := range addresses {
		l.then(func() { mustFetch(l.t, l.Client, untrusted("http://"+address), Turn{}) })
	}
}

func (l *timeline) want(arrivals string) {
	l.t.Helper()
	l.running.Wait()
	if got := strings.Join(l.seen, " "); got != arrivals {
		l.t.Errorf("arrivals = %s, want %s", got, arrivals)
	}
}

func TestSpacingIsPerHostAndOutsideTheTimeout(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newTimeline(t, Options{HostInterval: 10 * time.Second})
		l.scan("a.example/1", "A.example:80/2", "a.example/3", "b.example/4", "a.example:81/5")
		l.want("1@0s 4@0s 5@0s 2@10s 3@20s")
	})
}

func TestConcurrencyIsPerHost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newTimeline(t, Options{})
		l.scan("a.example/1?takes=9s", "a.example/2?takes=3s", "a.example/3?takes=2s", "a.example/4", "b.example/5")
		l.want("1@0s 2@0s 5@0s 3@3s 4@5s")
	})
}

func TestCancelledScanGivesUpItsPlace(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newTimeline(t, Options{HostInterval: 10 * time.Second})
		ctx, cancel := context.WithCancel(t.Context())
		l.scan("a.example/1")
		l.then(func() {
			if _, err := l.Fetch(ctx, untrusted("http://a.example/2"), Turn{}); !errors.Is(err, context.Canceled) {
				t.Errorf("cancelling gave %v", err)
			}
		})
		l.scan("a.example/3")
		cancel()
		l.want("1@0s 3@10s")
	})
}

func TestConfigureReachesWaitingScans(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newTimeline(t, Options{HostInterval: time.Hour})
		l.scan("a.example/1", "a.example/2")
		l.Configure(Options{Proxy: noProxy, HostInterval: time.Second})
		l.want("1@0s 2@1s")
	})
}

func TestRetryAfterHoldsTheHost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newTimeline(t, Options{HostConcurrency: 1})
		until := l.start.Add(61 * time.Second)
		fails := func(address string, postponed bool) {
			if e := wantFailure(t, l.Client, untrusted("http://"+address), "pause"); e.Postponed != postponed || !e.RetryAt.Equal(until) {
				t.Errorf("%s gave %#v", address, e)
			}
		}
		l.then(func() { fails("a.example/1?takes=1s&pause=60", false) })
		l.then(func() { fails("a.example/queued", true) })
		l.then(func() { fails("a.example/queued", true) })
		l.running.Wait()
		l.Configure(Options{Proxy: noProxy})
		fails("b.example/2?to=http://a.example/redirected", true)
		l.scan("b.example/3")
		advance(t.Context(), 44*time.Second)
		fails("a.example/early", true)
		advance(t.Context(), time.Second)
		l.scan("a.example/4")
		l.want("1@0s 2@1s 3@1s 4@1m1s")
	})
}

func TestIdleHostsAreForgotten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var hs hosts
		hs.configure(time.Second, 1)
		hs.hold("held", time.Now().Add(maxHold))
		for i := range 1000 {
			leave, err := hs.enter(t.Context(), fmt.Sprint(i))
			if err != nil {
				t.Fatal(err)
			}
			if i > 0 {
				leave()
			}
			advance(t.Context(), time.Second)
		}
		if len(hs.known) > minSweep || hs.known["0"] == nil || hs.checkHold("held") == nil {
			t.Errorf("%d hosts are known, want few, with the busy and the held one", len(hs.known))
		}
	})
}
