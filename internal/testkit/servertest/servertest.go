// Package servertest runs real server programs on loopback for tests.
package servertest

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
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
func Start(script string, args ...string) (lifeline *os.File, err error) {
	argv := append([]string{"sh", "-c", `cd "$(mktemp -d)" || exit; ` + script + ` read _; kill -INT $!; wait; rm -rf "$PWD"`, "sh"}, args...)
	if os.Geteuid() == 0 {
		argv = append([]string{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups", "env", "-u", "TMPDIR"}, argv...)
	}
	command := exec.Command(argv[0], argv[1:]...)
	input, lifeline, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer func() { _ = input.Close() }()
	command.Stdin = input
	if err := command.Start(); err != nil {
		return nil, errors.Join(err, lifeline.Close())
	}
	go func() { _ = command.Wait() }() // only to reap it
	return lifeline, nil
}

// StartShared returns the port of a server that all packages of one `go test` share. The first to ask starts it as Start
// does, with the port as the script's $1. It ends with that command, or with a test binary that was run by hand.
func StartShared(name, script string, args ...string) (port string, err error) {
	if port, err = FreePort(); err != nil {
		return "", err
	}
	owner := strconv.Itoa(os.Getpid())
	// The go command runs each test binary from a folder within its own temporary one, which it removes when it ends.
	if work := filepath.Dir(filepath.Dir(os.Args[0])); strings.HasPrefix(filepath.Base(work), "go-build") {
		owner = strconv.Itoa(os.Getppid())
		// A link is made together with its contents, and only once.
		claim := filepath.Join(work, name+"-"+owner)
		if err := os.Symlink(port, claim); errors.Is(err, os.ErrExist) {
			return os.Readlink(claim)
		} else if err != nil {
			return "", err
		}
	}
	lifeline, err := Start(script, append([]string{port}, args...)...)
	if err != nil {
		return "", err
	}
	keeper := exec.Command("sh", "-c", `while kill -0 "$1"; do sleep 0.3; done`, "sh", owner)
	keeper.ExtraFiles = []*os.File{lifeline}
	return port, errors.Join(keeper.Start(), lifeline.Close())
}
