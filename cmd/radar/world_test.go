package main

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// fault is a way of answering. A slow answer arrives whole; the later ones do not.
type fault string

const (
	sound       fault = "sound"
	slow        fault = "slow"
	reset       fault = "reset"
	shortLength fault = "short Content-Length"
	cutChunks   fault = "cut chunks"
	cutGzip     fault = "cut gzip"
)

var faults = []fault{sound, slow, reset, shortLength, cutChunks, cutGzip}

func (f fault) breaks() bool { return f != sound && f != slow }

// answer sends a body with status 200. Half of it is what a broken answer gives.
func (f fault) answer(w http.ResponseWriter, body string) {
	start, rest := body[:len(body)/2], body[len(body)/2:]
	switch f {
	case cutGzip: // HTTP itself ends in good order
		w.Header().Set("Content-Encoding", "gzip")
		packer := gzip.NewWriter(w)
		_, _ = io.WriteString(packer, start)
		_ = packer.Flush()
		return
	case shortLength:
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	case reset: // only the end of the connection would end this body
		w.Header().Set("Transfer-Encoding", "identity")
	}
	control := http.NewResponseController(w)
	_, _ = io.WriteString(w, start)
	_ = control.Flush()
	switch f {
	case slow:
		time.Sleep(200 * time.Millisecond)
	case reset:
		if conn, _, err := control.Hijack(); err == nil {
			_ = conn.(*net.TCPConn).SetLinger(0)
			_ = conn.Close()
		}
		return
	case shortLength, cutChunks:
		panic(http.ErrAbortHandler)
	}
	_, _ = io.WriteString(w, rest)
}

// side is the sources, or the webhook.
type side string

const replies, alerts side = "reply", "alert"

// source moves on to its next version once the radar sends back the ETag of the present one.
// So the radar can miss no version, and the events that it must record are known exactly.
type source struct {
	id, url string
	isList  bool
	version int
	// recorded is true once the last version's ETag has come back.
	recorded bool
	// broken counts the broken replies of this version. A third would be an outage, with events of its own.
	broken int
	chance *rand.Rand
}

// page has what changes at its start, and at its end what a cut would seem to remove.
func (s *source) page() string {
	var page strings.Builder
	for n := s.version; s.isList && n >= 0; n-- {
		fmt.Fprintf(&page, "<li><a>%s item %d</a></li>", s.id, n)
	}
	fmt.Fprintf(&page, "<b>edition %c</b>", edition(s.version))
	return page.String() + "<!--" + strings.Repeat(" ", 2*page.Len()) + "--><li><a>pinned" + footer + "</a></li><i>" + footer + "</i>"
}

// footer compresses so badly that snapshots and replies are stored as differences.
var footer = func() (text string) {
	for chance := rand.New(rand.NewPCG(0, 0)); len(text) < 1000; {
		text += fmt.Sprintf(" %x", chance.Uint32())
	}
	return text
}()

func edition(version int) rune { return '一' + rune(version) }

// alert is what the webhook has seen under one id.
type alert struct {
	body   []byte
	events []event
	broken int
	// delivered is true once it has had a whole answer.
	delivered bool
}

// world is the sites that a radar watches and the webhook that it tells, all of which misbehave.
type world struct {
	t       *testing.T
	sources []*source
	hook    string

	mu      sync.Mutex
	isCalm  bool
	chance  *rand.Rand
	alerts  map[string]*alert
	repeats int
	met     map[side]map[fault]int
	// moment is closed when the awaited side has had `left` more requests.
	awaited side
	left    int
	moment  chan struct{}
}

func newWorld(t *testing.T, sources int) *world {
	w := &world{t: t, chance: rand.New(rand.NewPCG(*seed, 1)), alerts: map[string]*alert{}, met: map[side]map[fault]int{replies: {}, alerts: {}}}
	serve := func(handler http.HandlerFunc) string {
		server := httptest.NewServer(handler)
		t.Cleanup(server.Close)
		return server.URL
	}
	w.hook = serve(w.receive)
	for i := range sources {
		s := &source{id: fmt.Sprint("s", i), isList: i%2 == 0, chance: rand.New(rand.NewPCG(*seed, uint64(2+i)))}
		s.url = serve(func(out http.ResponseWriter, r *http.Request) { w.reply(s, out, r) })
		w.sources = append(w.sources, s)
	}
	return w
}

func (w *world) configuration() string {
	yaml := fmt.Sprintf(`listen: 127.0.0.1:0
fetch: {host_interval: 0s, timeout: 5m}
alerts: {window: 0s, hold: 0s, merge: 0s, retry: [0s, 0s, 0s, 0s, 0s]}
channels: [{id: hook, type: webhook, url: %q, rate: 10000/m}]
defaults: {interval: 1s, learn_noise: false}
targets:
`, w.hook)
	for _, s := range w.sources {
		rules := "fields: {edition: b, footer: i}"
		if s.isList {
			rules = "kind: list, items: {select: li, fields: {title: a}}"
		}
		yaml += fmt.Sprintf("  - {id: %s, url: %q, %s}\n", s.id, s.url, rules)
	}
	return yaml
}

// after returns a channel that is closed when a side has had so many more requests.
func (w *world) after(awaited side, requests int) <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.awaited, w.left, w.moment = awaited, requests, make(chan struct{}); requests == 0 {
		close(w.moment)
	}
	return w.moment
}

// draw counts a request, and chooses how to answer it.
func (w *world) draw(on side, chance *rand.Rand, mayBreak bool) fault {
	if on == w.awaited {
		if w.left--; w.left == 0 {
			close(w.moment)
		}
	}
	f := faults[max(chance.IntN(len(faults)+2)-2, 0)]
	if i := slices.IndexFunc(faults, func(f fault) bool { return w.met[on][f] == 0 }); i >= 0 {
		f = faults[i] // each comes once before chance decides
	}
	if w.isCalm || f.breaks() && !mayBreak {
		f = sound
	}
	w.met[on][f]++
	return f
}

func (w *world) reply(s *source, out http.ResponseWriter, r *http.Request) {
	if r.URL.Path != "/" {
		http.NotFound(out, r)
		return
	}
	w.mu.Lock()
	if r.Header.Get("If-None-Match") == strconv.Quote(strconv.Itoa(s.version)) {
		if s.recorded = w.isCalm; !w.isCalm {
			s.version, s.broken = s.version+1, 0
		}
	}
	f, page := w.draw(replies, s.chance, s.broken < 2), s.page()
	if f.breaks() {
		s.broken++
	}
	out.Header().Set("ETag", strconv.Quote(strconv.Itoa(s.version)))
	w.mu.Unlock()
	out.Header().Set("Content-Type", "text/html; charset=utf-8")
	f.answer(out, page)
}

func (w *world) receive(out http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return // the radar was killed while it sent
	}
	var message struct {
		Data struct {
			ID     string
			Events []event
		}
	}
	id := r.Header.Get("Webhook-Id")
	if err := json.Unmarshal(body, &message); err != nil || id == "" || message.Data.ID != id {
		w.t.Errorf("under the id %q came %s (%v)", id, body, err)
	}
	w.mu.Lock()
	if w.alerts[id] == nil {
		w.alerts[id] = &alert{body: body, events: message.Data.Events}
	}
	a := w.alerts[id]
	if a.delivered {
		w.repeats++
	}
	if !bytes.Equal(a.body, body) {
		w.t.Errorf("the alert %s changed from\n%s\nto\n%s", id, a.body, body)
	}
	// With many alerts failing at once, the radar would hold new ones back for minutes.
	failing := 0
	for _, other := range w.alerts {
		if other != a && other.broken > 0 && !other.delivered {
			failing++
		}
	}
	f := w.draw(alerts, w.chance, a.broken < 2 && failing < 2)
	if f.breaks() {
		a.broken++
	} else {
		a.delivered = true
	}
	w.mu.Unlock()
	f.answer(out, `{"status": "received"}`)
}

// untried names something that the test needs to have happened, if it has not yet.
func (w *world) untried() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	for on, met := range w.met {
		for _, f := range faults {
			if met[f] == 0 {
				return fmt.Sprintf("one %s met %q", on, f)
			}
		}
	}
	if slices.ContainsFunc(w.sources, func(s *source) bool { return s.version < 2 }) {
		return "every source changed twice"
	}
	if w.repeats == 0 {
		return "an alert was sent again after a kill"
	}
	return ""
}

// calm ends the faults and the changes.
func (w *world) calm() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.isCalm = true
}

func (w *world) settled() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return !slices.ContainsFunc(w.sources, func(s *source) bool { return !s.recorded })
}

// changes lists the events that a source has given cause for.
func (w *world) changes(s *source) (events []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for n := 1; n <= s.version; n++ {
		if s.isList {
			events = append(events, fmt.Sprintf("added %s item %d", s.id, n))
		} else {
			events = append(events, fmt.Sprintf(`modified edition "edition %c">"edition %c"`, edition(n-1), edition(n)))
		}
	}
	return events
}

// delivered counts the events in the alerts that had a whole answer.
func (w *world) delivered() int {
	w.mu.Lock()
	defer w.mu.Unlock()
	ids := map[int64]bool{}
	for _, a := range w.alerts {
		for _, e := range a.events {
			if a.delivered {
				ids[e.ID] = true
			}
		}
	}
	return len(ids)
}

// checkAlerts fails unless the webhook was told of exactly the recorded events, each under one id.
func (w *world) checkAlerts(recorded []event) {
	w.mu.Lock()
	defer w.mu.Unlock()
	carriers := map[int64][]string{}
	for id, a := range w.alerts {
		for _, e := range a.events {
			carriers[e.ID] = append(carriers[e.ID], id)
			if !slices.ContainsFunc(recorded, func(r event) bool { return r.ID == e.ID && r.Target == e.Target && r.String() == e.String() }) {
				w.t.Errorf("the alert %s has event %d, %s, which is not recorded", id, e.ID, e)
			}
		}
	}
	for _, e := range recorded {
		if len(carriers[e.ID]) != 1 {
			w.t.Errorf("event %d came under the ids %q", e.ID, carriers[e.ID])
		}
	}
}

func (w *world) String() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return fmt.Sprintf("%d alerts, %d repeats after a kill; answers: %v", len(w.alerts), w.repeats, w.met)
}
