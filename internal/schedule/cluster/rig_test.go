package cluster_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// until waits for what real servers bring about in their own time.
func until(t *testing.T, what string, holds func() bool) {
	t.Helper()
	deadline := time.After(time.Minute)
	for tick := time.Tick(20 * time.Millisecond); !holds(); {
		select {
		case <-tick:
		case <-deadline:
			t.Fatalf("it never came about that %s", what)
		}
	}
}

// site serves a version at every path, and takes alerts at /hook.
type site struct {
	*httptest.Server
	version atomic.Int64
	// before, if set, is called with each request for a page.
	before func(*http.Request)

	mu      sync.Mutex
	hits    map[string]int
	alerted map[string]bool
}

func newSite(t *testing.T, before func(*http.Request)) *site {
	s := &site{before: before, hits: map[string]int{}, alerted: map[string]bool{}}
	s.Server = httptest.NewServer(s)
	t.Cleanup(s.Close)
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var alert struct {
		Data struct {
			Events []struct{ ID json.RawMessage }
		}
	}
	switch r.URL.Path {
	case "/robots.txt":
		http.NotFound(w, r)
	case "/hook":
		if err := json.NewDecoder(r.Body).Decode(&alert); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
		}
	default:
		if s.before != nil {
			s.before(r)
		}
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"version": "release %d"}`, s.version.Load())
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.hits[r.URL.Path]++
	for _, e := range alert.Data.Events {
		s.alerted[string(e.ID)] = true
	}
}

func (s *site) count(path string) (hits, alerted int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.hits[path], len(s.alerted)
}

// plan has a channel, and a target of the site for each path, named t0, t1 and so on.
func (s *site) plan(interval string, paths ...string) string {
	var yaml strings.Builder
	fmt.Fprintf(&yaml, "fetch: {host_interval: 0s, timeout: 5m}\nalerts: {window: 0s, hold: 0s, merge: 0s}\nchannels: [{id: hook, type: webhook, url: %q}]\ntargets:\n", s.URL+"/hook")
	for i, path := range paths {
		fmt.Fprintf(&yaml, "  - {id: t%d, url: %q, interval: %s, fields: {version: $.version}}\n", i, s.URL+path, interval)
	}
	return yaml.String()
}

// node is a running engine.
type node struct {
	*engine.Engine
	scans atomic.Int64
	stop  func()
}

// start opens the engines at the same moment, and runs them until the test ends.
func start(t *testing.T, yaml string, databases ...string) []*node {
	t.Helper()
	nodes, errs := make([]*node, len(databases)), make([]error, len(databases))
	var opening sync.WaitGroup
	for i, database := range databases {
		file := enginetest.File(t, fmt.Sprintf("database: %q\n%s", database, yaml))
		nodes[i] = &node{}
		opening.Go(func() { nodes[i].Engine, errs[i] = engine.Open(t.Context(), file, slog.New(slog.DiscardHandler)) })
	}
	opening.Wait()
	for i, n := range nodes {
		must(t, errs[i])
		n.Observe(func(scan.Result) { n.scans.Add(1) })
		ctx, cancel := context.WithCancel(t.Context())
		var running sync.WaitGroup
		running.Go(func() { n.Run(ctx) })
		n.stop = func() { cancel(); running.Wait() }
		t.Cleanup(func() { n.stop(); _ = n.Close() }) // some tests leave it without a database
	}
	return nodes
}

func (n *node) write(t *testing.T, change func(context.Context, store.Tx) error) {
	t.Helper()
	must(t, n.Store.Write(t.Context(), change))
}

func (n *node) status(t *testing.T, id string) radar.Status {
	t.Helper()
	status, _, err := n.Store.Status(t.Context(), id)
	must(t, err)
	return status
}

func connect(t *testing.T, database string) *sql.DB {
	t.Helper()
	driver := "sqlite"
	if store.IsPostgres(database) {
		driver = "pgx"
	}
	db, err := sql.Open(driver, database)
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func number(t *testing.T, db *sql.DB, query string) (n int) {
	t.Helper()
	must(t, db.QueryRow(query).Scan(&n))
	return n
}

// relay stands between a process and PostgreSQL.
type relay struct {
	address string
	// frozen holds up all bytes while it is locked.
	frozen sync.RWMutex

	mu    sync.Mutex
	isCut bool
	conns []net.Conn
}

func newRelay(t *testing.T, database string) *relay {
	address, err := url.Parse(database)
	must(t, err)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	server := address.Host
	address.Host = listener.Addr().String()
	r := &relay{address: address.String()}
	t.Cleanup(func() { _ = listener.Close(); r.cut(true) })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			r.join(near, server)
		}
	}()
	return r
}

func (r *relay) join(near net.Conn, server string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.isCut {
		_ = near.Close()
		return
	}
	far, err := net.Dial("tcp", server)
	if err != nil {
		_ = near.Close()
		return
	}
	r.conns = append(r.conns, near, far)
	go r.carry(near, far)
	go r.carry(far, near)
}

func (r *relay) carry(from, to net.Conn) {
	_, _ = io.Copy(thawed{to, r}, from)
	r.frozen.RLock()
	defer r.frozen.RUnlock()
	_ = to.Close()
}

type thawed struct {
	to    io.Writer
	relay *relay
}

func (w thawed) Write(p []byte) (int, error) {
	w.relay.frozen.RLock()
	defer w.relay.frozen.RUnlock()
	return w.to.Write(p)
}

// cut drops every connection, and says whether to refuse new ones.
func (r *relay) cut(lasting bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, conn := range r.conns {
		_ = conn.Close()
	}
	r.isCut, r.conns = lasting, nil
}
