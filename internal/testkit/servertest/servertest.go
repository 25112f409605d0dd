// Package servertest runs real server programs on loopback for tests.
package servertest

import (
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
)

// Find returns the path of a program, from PATH or else the last match of a
// pattern. Without it the test is skipped, or fails if CI is true.
func Find(t testing.TB, program, pattern string) string {
	t.Helper()
	if matches, _ := filepath.Glob(pattern); len(matches) > 0 {
		return slices.Max(matches)
	}
	path, err := exec.LookPath(program)
	switch {
	case err == nil:
	case os.Getenv("CI") == "true":
		t.Fatalf("%s is not installed", program)
	default:
		t.Skipf("skipped: %s is not installed", program)
	}
	return path
}

// FreePort returns a loopback port that nothing listens on.
func FreePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}

// Start runs a shell script that starts a server in the background, in a fresh
// folder $PWD. When the result is closed, or the test process ends in any way,
// the server gets SIGINT and the folder is removed. As root it runs as nobody,
// since PostgreSQL insists.
func Start(script string, args ...string) (io.Closer, error) {
	argv := append([]string{"sh", "-c", `cd "$(mktemp -d)" || exit; ` + script + ` read _; kill -INT $!; wait; rm -rf "$PWD"`, "sh"}, args...)
	if os.Geteuid() == 0 {
		argv = append([]string{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "env", "-u", "TMPDIR"}, argv...)
	}
	command := exec.Command(argv[0], argv[1:]...)
	lifeline, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := command.Start(); err != nil {
		return nil, err
	}
	go func() { _ = command.Wait() }() // only to reap it
	return lifeline, nil
}
