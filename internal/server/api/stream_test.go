package api_test

import (
	"context"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

func TestStreamFollowsResumesAndEndsWithItsRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newClient(t, `targets: [{id: t, url: "https://a.example/"}]`)
		// Written straight to the database, as another process would.
		record := func(count int, level radar.Level) {
			if err := c.Store.Write(t.Context(), func(ctx context.Context, tx store.Tx) (err error) {
				for i := 0; i < count && err == nil; i++ {
					err = tx.AddEvent(ctx, 1, &radar.Event{At: time.Now(), Type: radar.Added, Field: "f", New: radar.Text("a\n\nid: 0"), Level: level}, nil)
				}
				return err
			}); err != nil {
				t.Fatal(err)
			}
		}
		ctx, hangUp := context.WithCancel(t.Context())
		var streams sync.WaitGroup
		open := func(query string, headers ...string) *httptest.ResponseRecorder {
			w := httptest.NewRecorder()
			streams.Go(func() { c.handler.ServeHTTP(w, c.request("GET /events/stream"+query, "", headers...).WithContext(ctx)) })
			return w
		}
		record(250, radar.Low)
		fresh, high, everything := open(""), open("?level=high&cursor=0"), open("?cursor=0")
		resumed, restored := open("?cursor=0", "Last-Event-ID", "249"), open("", "Last-Event-ID", "9999")
		synctest.Wait()
		record(1, radar.High)
		record(1, radar.Low)
		<-time.After(20 * time.Second)
		hangUp()
		streams.Wait()

		message := regexp.MustCompile(`id: (\d+)\ndata: \{"id":\d+,.*\}\n\n`)
		for w, want := range map[*httptest.ResponseRecorder]string{
			fresh:    ": alive\nid: 250\n\n251 252 ",
			restored: ": alive\nid: 250\n\n251 252 ",
			high:     ": alive\nid: 250\n\n251 ",
			resumed:  "250 251 252 ",
		} {
			if got := message.ReplaceAllString(w.Body.String(), "$1 "); got != want+": alive\nid: 252\n\n" || !w.Flushed {
				t.Errorf("the stream was %q, want %q and a keep-alive", got, want)
			}
		}
		if got := strings.Count(everything.Body.String(), "\ndata: "); got != 252 {
			t.Errorf("the whole history came as %d messages", got)
		}
	})
}
