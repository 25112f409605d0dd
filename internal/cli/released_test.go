package cli_test

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"plfm-radar/internal/history/export"
	"plfm-radar/internal/radar"
)

// Each folder in testdata/released holds a database and configuration that a
// release wrote, its exports of them, and its flags. They are never edited.
func eachRelease(t *testing.T, test func(t *testing.T, folder string)) {
	folders, _ := filepath.Glob("testdata/released/*")
	if len(folders) == 0 {
		t.Fatal("no releases were found")
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) { t.Parallel(); test(t, folder) })
	}
}

func run(t *testing.T, folder string, args ...string) string {
	t.Helper()
	command := exec.Command("radar", args...) // TestMain puts it on PATH
	command.Dir, command.Stderr, command.Env = folder, t.Output(), append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	out, err := command.Output()
	if err != nil {
		t.Fatalf("radar %v: %v", args, err)
	}
	return string(out)
}

func contents(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// unpack returns a folder with a release's files, as its user would have them.
func unpack(t *testing.T, release string) string {
	work := t.TempDir()
	packed, err := gzip.NewReader(strings.NewReader(contents(t, release, "radar.db.gz")))
	if err != nil {
		t.Fatal(err)
	}
	database, err := io.ReadAll(packed)
	if err := errors.Join(err, os.WriteFile(filepath.Join(work, "radar.db"), database, 0o600), os.CopyFS(work, os.DirFS(release))); err != nil {
		t.Fatal(err)
	}
	return work
}

func TestReleasedDatabasesOpenWhole(t *testing.T) {
	eachRelease(t, func(t *testing.T, release string) {
		work := unpack(t, release)
		if listed := run(t, work, "list"); !strings.Contains(listed, "command") || !strings.Contains(listed, "file") {
			t.Errorf("targets of both origins should be listed:\n%s", listed)
		}
		// Reports read what no export does. Every fixture has these two changes.
		report := run(t, work, "report", "--since", "2026-01-01")
		priceMove := regexp.MustCompile(`旗舰手机：(¥1,899 → ¥1,599|补货了，现价 ¥1,599.50（此前 ¥1,899）)`)
		if !priceMove.MatchString(report) || !strings.Contains(report, "2 个来源：") {
			t.Errorf("the report should have a price move and a story that spread:\n%s", report)
		}
		if values := run(t, work, "export", export.Values); !strings.Contains(values, `"price":1599`) {
			t.Errorf("the values should have the last price:\n%s", values)
		}
		for _, table := range export.Tables {
			if table == export.Values {
				continue
			}
			was, now := strings.Split(contents(t, release, table+".jsonl"), "\n"), strings.Split(run(t, work, "export", table), "\n")
			if len(now) != len(was) || len(was) < 2 {
				t.Fatalf("%s had %d lines and has %d", table, len(was), len(now))
			}
			for i := range len(was) - 1 {
				var old, fresh radar.Fields
				if err := errors.Join(json.Unmarshal([]byte(was[i]), &old), json.Unmarshal([]byte(now[i]), &fresh)); err != nil {
					t.Fatal(err)
				}
				for _, field := range old { // later releases may add keys
					if !slices.ContainsFunc(fresh, func(f radar.Field) bool { return f.Name == field.Name && f.Value.Equal(field.Value) }) {
						t.Errorf("%s, line %d, has lost or changed %s:\n%s\n%s", table, i+1, field.Name, was[i], now[i])
					}
				}
			}
		}
	})
}

func TestReleasedAccountsAndAuditEntriesAreKept(t *testing.T) {
	const release = "testdata/released/format-3"
	work := unpack(t, release)
	for command, names := range map[string][]string{"user": {"ana", "bo", "cy"}, "token": {"reader", "assistant", "script"}} {
		listed := strings.Fields(run(t, work, command, "list"))
		for _, name := range names {
			if !slices.Contains(listed, name) {
				t.Errorf("the %s %s is not in %q", command, name, listed)
			}
		}
	}
	was, now := auditEntries(t, contents(t, release, "audit.jsonl")), auditEntries(t, run(t, work, "audit", "--json", "--limit", "500"))
	if diff := cmp.Diff(was, now); diff != "" || len(was) == 0 {
		t.Errorf("of %d entries, these differ:\n%s", len(was), diff)
	}
}

// auditEntry leaves out the wording, which may change.
type auditEntry struct {
	At, User, Token, Via, Action, Kind, Subject string
	Changes                                     []struct {
		Setting  string
		Old, New json.RawMessage
	}
}

func auditEntries(t *testing.T, lines string) (entries []auditEntry) {
	for line := range strings.Lines(lines) {
		var entry auditEntry
		if err := json.Unmarshal([]byte(line), &entry); err != nil {
			t.Fatal(err)
		}
		entries = append(entries, entry)
	}
	return entries
}

func TestReleasedFlagsStillExist(t *testing.T) {
	eachRelease(t, func(t *testing.T, release string) {
		for line := range strings.Lines(contents(t, release, "flags.txt")) {
			command, flags, _ := strings.Cut(line, ":")
			help := run(t, "", append(strings.Fields(command), "--help")...)
			for _, want := range append(strings.Fields(flags), "radar "+command) {
				if !strings.Contains(help, want+" ") {
					t.Errorf("radar %s has lost %q", command, want)
				}
			}
		}
	})
}
