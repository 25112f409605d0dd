// Package historytest makes real history for tests: an engine scans a loopback site and sends its alerts on a clock that the test moves.
package historytest

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"
	_ "time/tzdata" // the timelines name zones

	"plfm-radar/internal/channel"
	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/testkit/enginetest"
	"plfm-radar/internal/testkit/storetest"
)

// World is a radar with its site and its clock.
type World struct {
	*engine.Engine
	Now time.Time
	// Sent holds the bodies of the messages to each channel.
	Sent map[string][]string

	t     testing.TB
	site  string
	pages sync.Map
}

// Each runs a test on SQLite and on PostgreSQL.
func Each(t *testing.T, start time.Time, yaml string, test func(*testing.T, *World)) {
	t.Run("sqlite", func(t *testing.T) { test(t, New(t, start, storetest.OnSQLite+yaml)) })
	t.Run("postgres", func(t *testing.T) { test(t, New(t, start, "database: "+storetest.ReadyPostgres(t)+"\n"+yaml)) })
}

// New opens a radar at a moment. In yaml, SITE/ID is the page that Show sets for the target ID.
func New(t testing.TB, start time.Time, yaml string) *World {
	w := &World{t: t, Now: start, Sent: map[string][]string{}}
	site := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if page, _ := w.pages.Load(r.URL.Path[1:]); page != nil && page != "" {
			_, _ = io.WriteString(out, page.(string))
			return
		}
		http.NotFound(out, r)
	}))
	t.Cleanup(site.Close)
	w.site = site.URL
	w.Engine = enginetest.Open(t, w.expand(yaml))
	w.Scanner.Now = func() time.Time { return w.Now }
	w.Deliverer.Now = w.Scanner.Now
	w.Deliverer.Send = func(_ context.Context, ch *config.Channel, a channel.Attempt) channel.Outcome {
		w.Sent[ch.ID] = append(w.Sent[ch.ID], a.Body)
		return channel.Outcome{Status: channel.Delivered}
	}
	return w
}

func (w *World) expand(yaml string) string {
	return "fetch: {host_interval: 0s}\n" + strings.ReplaceAll(yaml, "SITE", w.site)
}

// Draft compiles another configuration, without putting it in force.
func (w *World) Draft(yaml string) *config.Plan { return enginetest.File(w.t, w.expand(yaml)).Plan }

// Must ends the test on an error.
func (w *World) Must(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatal(err)
	}
}

// Put sets a target's page.
func (w *World) Put(target, page string) { w.pages.Store(target, page) }

// Show sets a target's page and scans it, which takes a second. An empty page is not found.
func (w *World) Show(target, page string) scan.Result {
	w.t.Helper()
	w.Put(target, page)
	result, err := w.Scanner.Scan(w.t.Context(), scan.Job{Plan: w.Plan(), Target: w.Plan().Target(target)})
	w.Must(err)
	w.Wait(time.Second)
	return result
}

// List is Show for a page of rows with these titles, as the template Rows reads it.
func (w *World) List(target string, titles ...string) scan.Result {
	w.t.Helper()
	rows := make([]map[string]string, len(titles))
	for i, title := range titles {
		rows[i] = map[string]string{"title": title}
	}
	page, err := json.Marshal(rows)
	w.Must(err)
	return w.Show(target, string(page))
}

// Rows defines the templates `list` and `rank`, for the pages of List.
const Rows = `
templates:
  list: {kind: list, items: {select: "$[*]", fields: {title: $.title}}}
  rank: {kind: rank, items: {select: "$[*]", fields: {title: $.title}}}
`

// Wait moves the clock, and sends each alert at the moment that it falls due.
func (w *World) Wait(d time.Duration) {
	w.t.Helper()
	for end := w.Now.Add(d); w.Now.Before(end); {
		next := end
		for _, ch := range w.Plan().Channels {
			wake, err := w.Deliverer.Step(w.t.Context(), w.Plan(), ch)
			w.Must(err)
			if !wake.IsZero() && wake.Before(next) {
				next = wake
			}
		}
		if next.After(w.Now) {
			w.Now = next
		}
	}
}
