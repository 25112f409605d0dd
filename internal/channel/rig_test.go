package channel

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"unicode/utf8"

	"plfm-radar/internal/fetch"
	"plfm-radar/internal/radar"
)

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// rig is a channel that points at a loopback server.
type rig struct {
	standIn
	channel *Channel
	client  *fetch.Client
	server  *httptest.Server

	mu      sync.Mutex
	last    posted
	respond func(http.ResponseWriter, posted)
}

func newRig(t *testing.T, name string, edits ...func(*Settings)) *rig {
	t.Helper()
	r := &rig{standIn: standIns[name], client: fetch.New(fetch.Options{Proxy: "direct"})}
	r.answer(http.StatusOK, r.success)
	r.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		body, _ := io.ReadAll(req.Body)
		p := posted{Request: req, raw: string(body)}
		decoder := json.NewDecoder(strings.NewReader(p.raw))
		decoder.UseNumber()
		_ = decoder.Decode(&p.json)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.last = p
		r.respond(w, p)
	}))
	t.Cleanup(r.server.Close)
	t.Cleanup(r.client.Close)
	s := r.settings(r.server.URL)
	for _, edit := range edits {
		edit(&s)
	}
	r.channel = mustNew(t, s)
	return r
}

func mustNew(t failer, s Settings) *Channel {
	t.Helper()
	c, problems := New(s)
	if len(problems) > 0 {
		t.Fatalf("New: %v", problems)
	}
	return c
}

func mustRender(t failer, c *Channel, m radar.Message) []string {
	t.Helper()
	parts, err := c.Render(m)
	if err != nil || len(parts) == 0 {
		t.Fatalf("Render gave %d parts and %v", len(parts), err)
	}
	return parts
}

func (r *rig) answerWith(respond func(http.ResponseWriter, posted)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.respond = respond
}

// answer sets the reply; headers are pairs of name and value.
func (r *rig) answer(status int, body string, headers ...string) {
	r.answerWith(func(w http.ResponseWriter, _ posted) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})
}

func (r *rig) request() posted {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.last
}

func attempt(id string, parts []string, i int) Attempt {
	return Attempt{AlertID: id, Part: i, Parts: len(parts), Body: parts[i], Now: now, Trusted: true}
}

// try sends the first part of a message.
func (r *rig) try(t failer, m radar.Message) Outcome {
	t.Helper()
	return r.channel.Send(context.Background(), r.client, attempt(m.ID, mustRender(t, r.channel, m), 0))
}

// deliver sends every part, holds each to the service's rules, and returns what readers see.
func (r *rig) deliver(t failer, m radar.Message) []shown {
	t.Helper()
	parts := mustRender(t, r.channel, m)
	all := make([]shown, len(parts))
	for i := range parts {
		if out := r.channel.Send(context.Background(), r.client, attempt(m.ID, parts, i)); out != (Outcome{Status: Delivered}) {
			t.Fatalf("part %d: %+v", i, out)
		}
		p := r.request()
		if p.Method != http.MethodPost || p.Header.Get("Content-Type") != "application/json" || !utf8.ValidString(p.raw) {
			t.Fatalf("part %d is not a POST of JSON in UTF-8", i)
		}
		var err error
		if all[i], err = r.receive(p); err != nil {
			t.Fatalf("part %d of %d, %d bytes: %v\n%.600s", i, len(parts), len(p.raw), err, p.raw)
		}
	}
	return all
}

// eachService runs a test for every HTTP service.
func eachService(t *testing.T, test func(t *testing.T, r *rig)) {
	for name := range standIns {
		t.Run(name, func(t *testing.T) { test(t, newRig(t, name)) })
	}
}

func message(title string, sections ...radar.Section) radar.Message {
	return radar.Message{ID: "alert-1", At: now, Level: radar.Normal, Language: radar.English, Title: title, Sections: sections}
}

func section(heading string, texts ...string) radar.Section {
	s := radar.Section{Heading: heading}
	for _, text := range texts {
		s.Lines = append(s.Lines, radar.Line{Text: text})
	}
	return s
}

var simple = message("Phone: 1 change", section("", "price fell"))
