package fetch

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func (l *timeline) expect(r Request, turn Turn, body string) {
	l.then(func() { wantBody(l.t, l.Client, r, turn, body) })
}

func TestRepliesAreSharedForThirtySeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, r, shared := newTimeline(t, Options{}), untrusted("http://a.example/p?takes=1s"), Turn{Shared: true}
		l.expect(r, shared, "p@0s")
		l.expect(r, shared, "p@0s")
		advance(t.Context(), 29*time.Second)
		l.expect(r, shared, "p@0s")
		l.expect(r, Turn{}, "p@29s")
		advance(t.Context(), 3*time.Second)
		l.shares.mu.Lock()
		if n := len(l.shares.kept) + len(l.shares.running); n != 0 {
			t.Errorf("%d replies are still held", n)
		}
		l.shares.mu.Unlock()
		l.expect(r, shared, "p@32s")
		l.want("p@0s p@29s p@32s")
	})
}

func TestSharedReplyMustBeNewerThanTheLastScan(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, r := newTimeline(t, Options{}), untrusted("http://a.example/p?takes=2s")
		advance(t.Context(), 500*time.Microsecond)
		l.expect(r, Turn{Shared: true}, "p@500µs")
		advance(t.Context(), time.Second)
		l.expect(r, Turn{Shared: true, LastScan: l.start.Add(-time.Millisecond)}, "p@500µs")
		l.expect(r, Turn{Shared: true, LastScan: l.start}, "p@1.0005s")
		l.running.Wait()
		l.expect(r, Turn{Shared: true, LastScan: l.start}, "p@1.0005s")
		l.expect(r, Turn{Shared: true, LastScan: time.Now()}, "p@3.0005s")
		l.want("p@500µs p@1.0005s p@3.0005s")
	})
}

func TestFetchWaitingForItsTurnIsJoined(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, r := newTimeline(t, Options{HostInterval: 5 * time.Second}), untrusted("http://a.example/p")
		l.scan("a.example/other")
		l.expect(r, Turn{Shared: true, LastScan: l.start}, "p@5s")
		l.expect(r, Turn{Shared: true, LastScan: l.start}, "p@5s")
		l.want("other@0s p@5s")
	})
}

func TestOnlyFullRepliesAreShared(t *testing.T) {
	r := untrusted("http://a.example/p?takes=1s")
	hasty := r
	hasty.Timeout = time.Second / 2
	for want, first := range map[string]func(context.Context, *Client){
		"p@1s": func(ctx context.Context, c *Client) {
			_, _ = c.Fetch(ctx, r, Turn{Shared: true, Validators: Validators{ETag: `"1"`}})
		},
		"p@500ms": func(ctx context.Context, c *Client) { _, _ = c.Fetch(ctx, hasty, Turn{Shared: true}) },
		"p@100ms": func(ctx context.Context, c *Client) {
			ctx, cancel := context.WithCancel(ctx)
			time.AfterFunc(100*time.Millisecond, cancel)
			_, _ = c.Fetch(ctx, r, Turn{Shared: true})
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			l := newTimeline(t, Options{})
			l.then(func() { first(t.Context(), l.Client) })
			l.expect(r, Turn{Shared: true}, want)
			l.want("p@0s " + want)
		})
	}
}
