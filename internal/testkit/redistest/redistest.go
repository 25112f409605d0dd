// Package redistest runs a real redis-server on loopback for a test.
package redistest

import (
	"io"
	"testing"
	"time"

	"github.com/gomodule/redigo/redis"

	"plfm-radar/internal/testkit/servertest"
)

// Server is a Redis that keeps nothing on disk.
type Server struct {
	URL           string
	t             testing.TB
	program, port string
	lifeline      io.Closer
}

// Start runs a server until the test ends.
func Start(t testing.TB) *Server {
	t.Helper()
	program := servertest.Find(t, "redis-server", "")
	port, err := servertest.FreePort()
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{URL: "redis://127.0.0.1:" + port, t: t, program: program, port: port}
	s.Resume()
	t.Cleanup(func() { _ = s.lifeline.Close() })
	return s
}

// Stop ends the server, and with it all that it held.
func (s *Server) Stop() {
	s.t.Helper()
	if conn, err := redis.DialURL(s.URL); err == nil {
		_, _ = conn.Do("SHUTDOWN", "NOSAVE") // it answers by hanging up
		_ = conn.Close()
	}
	_ = s.lifeline.Close()
}

// Resume starts an empty server on the same port.
func (s *Server) Resume() {
	s.t.Helper()
	var err error
	if s.lifeline, err = servertest.Start(`"$1" --port "$2" --bind 127.0.0.1 --save '' &`, s.program, s.port); err != nil {
		s.t.Fatal(err)
	}
	s.Do("PING")
}

// Do runs one command on a connection of its own, waiting for the server if it is starting.
func (s *Server) Do(command string, args ...any) any {
	s.t.Helper()
	conn, err := redis.DialURL(s.URL)
	for deadline := time.Now().Add(time.Minute); err != nil && time.Now().Before(deadline); conn, err = redis.DialURL(s.URL) {
		time.Sleep(20 * time.Millisecond)
	}
	if err != nil {
		s.t.Fatal(err)
	}
	defer func() { _ = conn.Close() }()
	reply, err := conn.Do(command, args...)
	if err != nil {
		s.t.Fatal(err)
	}
	return reply
}
