package cli_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/rogpeppe/go-internal/testscript"

	"plfm-radar/internal/cli"
	"plfm-radar/internal/testkit/servertest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"radar": func() { os.Exit(cli.Main(os.Args[1:])) }})
}

// TestCommands runs the transcripts in testdata. In them $SITE serves the files
// under site/, with the status in NAME.status if that exists, and appends what
// is posted to /NAME to the file NAME.posted. $PORT is free for the dashboard.
func TestCommands(t *testing.T) { testscript.Run(t, transcripts("testdata")) }

func transcripts(folder string) testscript.Params {
	return testscript.Params{
		Dir: folder,
		Setup: func(env *testscript.Env) error {
			site := httptest.NewServer(&sampleSite{folder: env.WorkDir})
			env.Defer(site.Close)
			port, err := servertest.FreePort()
			env.Setenv("SITE", site.URL)
			env.Setenv("PORT", port)
			env.Setenv("TZ", "UTC")
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"await": await, "exits": exits},
	}
}

type sampleSite struct {
	folder string
	mu     sync.Mutex
}

func (s *sampleSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	name := filepath.Base(r.URL.Path)
	path := filepath.Join(s.folder, "site", name)
	if text, err := os.ReadFile(path + ".status"); err == nil {
		status, _ := strconv.Atoi(strings.TrimSpace(string(text)))
		w.WriteHeader(status)
		return
	}
	if r.Method == http.MethodPost {
		posted := filepath.Join(s.folder, name+".posted")
		before, _ := os.ReadFile(posted)
		body, _ := io.ReadAll(r.Body)
		if err := os.WriteFile(posted, append(append(before, body...), '\n'), 0o600); err != nil {
			w.WriteHeader(http.StatusInternalServerError)
		}
		return
	}
	body, err := os.ReadFile(path)
	if err != nil {
		w.WriteHeader(http.StatusNotFound)
	}
	_, _ = w.Write(body)
}

// await waits until a file, or the reply from an address, holds some text.
func await(ts *testscript.TestScript, _ bool, args []string) {
	read := func() (text []byte) {
		if !strings.HasPrefix(args[0], "http") {
			text, _ = os.ReadFile(ts.MkAbs(args[0]))
		} else if response, err := http.Get(args[0]); err == nil {
			text, _ = io.ReadAll(response.Body)
			_ = response.Body.Close()
		}
		return text
	}
	for deadline := time.Now().Add(2 * time.Minute); !strings.Contains(string(read()), args[1]); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("%s never held %q; it has:\n%s", args[0], args[1], read())
		}
	}
}

// exits runs the radar with the arguments after the first, which is the exit status that it must give.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if failed, ok := errors.AsType[*exec.ExitError](ts.Exec("radar", args[1:]...)); ok {
		status = failed.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d", status)
	}
}
