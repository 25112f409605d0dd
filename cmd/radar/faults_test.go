package main

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

var (
	seed  = flag.Uint64("seed", 1, "the seed of the kills and faults")
	kills = flag.Int("kills", 16, "the least number of kills on SQLite")
)

// spareKills bounds the kills that are added while something is yet to be tried.
const spareKills = 100

// asRadar makes the test binary run main, which spares the test a build.
const asRadar = "TEST_AS_RADAR"

func TestMain(m *testing.M) {
	if os.Getenv(asRadar) != "" {
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin) // it ends with the test, however that ends
			os.Exit(1)
		}()
		main()
	}
	m.Run()
}

func TestKillsAndBadConnectionsLoseNothingAndRecordNothingTwice(t *testing.T) {
	t.Run("sqlite", func(t *testing.T) { t.Parallel(); ordeal(t, filepath.Join(t.TempDir(), "radar.db"), *kills) })
	// Each start there waits for an election, so it gets fewer.
	t.Run("postgres", func(t *testing.T) { t.Parallel(); ordeal(t, storetest.Postgres(t), *kills/2) })
}

func ordeal(t *testing.T, database string, kills int) {
	w := newWorld(t, 8)
	r := &radar{T: t, database: database, config: filepath.Join(t.TempDir(), "radar.yaml")}
	r.must(os.WriteFile(r.config, fmt.Appendf(nil, "database: %q\n%s", database, w.configuration()), 0o600))

	chance, killed := rand.New(rand.NewPCG(*seed, 0)), 0
	for ; killed < kills || w.untried() != "" && killed < kills+spareKills; killed++ {
		// Early kills meet the start and its migration; the others follow a reply or an alert closely, where the commits are.
		delay := time.Duration(chance.ExpFloat64() * float64(3*time.Millisecond))
		var moment <-chan struct{}
		switch killed % 4 {
		case 0:
			moment, delay = w.after(replies, 0), time.Duration(chance.Int64N(int64(300*time.Millisecond)))
		case 1, 2:
			moment = w.after(replies, 1+chance.IntN(len(w.sources)))
		case 3:
			moment = w.after(alerts, 1+chance.IntN(4))
		}
		kill := r.serve()
		r.until("the moment for a kill comes", func() bool { return isClosed(moment) })
		time.Sleep(delay)
		kill()
		r.outliveLeases()
	}

	untried := w.untried()
	w.calm()
	kill := r.serve()
	r.until("every source's last version is recorded", w.settled)
	events := r.events()
	for _, s := range w.sources {
		var got []string
		for _, e := range events {
			if e.Target == s.id {
				got = append(got, e.String())
			}
		}
		if want := w.changes(s); !slices.Equal(got, want) {
			t.Errorf("%s has the events\n\t%s\nwant\n\t%s", s.id, strings.Join(got, "\n\t"), strings.Join(want, "\n\t"))
		}
	}
	if t.Failed() {
		return
	}
	r.until("every event is delivered", func() bool { return w.delivered() >= len(events) })
	kill()
	r.checkHistory(w)
	if w.checkAlerts(events); untried != "" {
		t.Errorf("it never came about that %s", untried)
	}
	t.Logf("%d kills and %d events; %s", killed, len(events), w)
}

// event is what the export and a webhook both say of one.
type event struct {
	ID                        int64
	Target, Type, Item, Field string
	Old, New                  json.RawMessage
}

func (e event) String() string {
	if e.Field == "" {
		return e.Type + " " + e.Item
	}
	return fmt.Sprintf("%s %s %s>%s", e.Type, e.Field, e.Old, e.New)
}

// patience only ends a test that would otherwise hang.
const patience = 2 * time.Minute

// radar runs the program, one server at a time.
type radar struct {
	*testing.T
	config, database string
	// exited is closed once the latest server has ended, and log may then be read.
	exited chan struct{}
	log    *bytes.Buffer
}

func (r *radar) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *radar) command(args ...string) *exec.Cmd {
	program, err := os.Executable()
	r.must(err)
	command := exec.CommandContext(r.Context(), program, append(args, "--config", r.config)...)
	command.Env = []string{asRadar + "=1", "GORACE=halt_on_error=1"}
	_, err = command.StdinPipe()
	r.must(err)
	return command
}

func (r *radar) serve() (kill func()) {
	command, exited := r.command("serve"), make(chan struct{})
	r.exited, r.log = exited, new(bytes.Buffer)
	command.Stderr = r.log
	r.must(command.Start())
	go func() { _ = command.Wait(); close(exited) }()
	r.Cleanup(func() { <-exited })
	return func() {
		r.checkAlive()
		r.must(command.Process.Kill())
		<-exited
	}
}

func (r *radar) checkAlive() {
	r.Helper()
	if isClosed(r.exited) {
		r.Fatalf("the radar ended by itself:\n%s", r.log)
	}
}

func (r *radar) until(what string, holds func() bool) {
	r.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(time.Millisecond) {
		if r.checkAlive(); time.Now().After(deadline) {
			r.Fatalf("it never came about that %s", what)
		}
	}
}

func isClosed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// outliveLeases ages by a minute what the killed process held, in place of waiting for that.
func (r *radar) outliveLeases() {
	statements := []string{`UPDATE alerts SET lease_until = lease_until - 60000 WHERE lease_until > 0`}
	if store.IsPostgres(r.database) {
		statements = append(statements,
			`UPDATE host_turns SET lease_until = lease_until - 60000`,
			`UPDATE river_job SET attempted_at = attempted_at - INTERVAL '1 minute' WHERE state = 'running'`,
			`UPDATE river_leader SET elected_at = elected_at - INTERVAL '1 minute', expires_at = expires_at - INTERVAL '1 minute'`)
	} else if _, err := os.Stat(r.database); err != nil {
		return
	}
	db := r.openAside()
	for _, statement := range statements {
		_, _ = db.Exec(statement) // after an early kill the table may not exist
	}
	r.must(db.Close())
}

func (r *radar) openAside() *sql.DB {
	driver := "sqlite"
	if store.IsPostgres(r.database) {
		driver = "pgx"
	}
	db, err := sql.Open(driver, r.database)
	r.must(err)
	return db
}

// checkHistory wants every version of every source once, as a snapshot and as a reply, however it is stored.
func (r *radar) checkHistory(w *world) {
	s := storetest.Open(r.T, r.database)
	snapshots, replies := map[string][]store.Snapshot{}, map[string][]string{}
	r.must(s.Snapshots(r.Context(), store.Filter{}, func(snapshot store.Snapshot) error {
		snapshots[snapshot.Target] = append(snapshots[snapshot.Target], snapshot)
		return nil
	}))
	ids, err := s.OldReplies(r.Context(), time.Now().Add(time.Hour), 100_000)
	r.must(err)
	for _, id := range ids {
		reply, _, err := s.OldReply(r.Context(), id)
		r.must(err)
		replies[reply.Target] = append(replies[reply.Target], string(reply.Body))
	}
	for _, last := range w.sources {
		if len(snapshots[last.id]) != last.version+1 || len(replies[last.id]) != last.version {
			r.Fatalf("%s is at version %d, with %d snapshots and %d earlier replies",
				last.id, last.version, len(snapshots[last.id]), len(replies[last.id]))
		}
		for version, snapshot := range snapshots[last.id] {
			then := source{id: last.id, isList: last.isList, version: version}
			if !then.shows(snapshot) || version < last.version && replies[last.id][version] != then.page() {
				r.Errorf("version %d of %s is not as it was", version, last.id)
			}
		}
	}
	db := r.openAside()
	for _, table := range []string{"snapshots", "replies"} {
		var differences int
		r.must(db.QueryRow(`SELECT COUNT(base_id) FROM ` + table).Scan(&differences))
		if differences == 0 {
			r.Errorf("none of the %s is a difference", table)
		}
	}
	r.must(db.Close())
}

func (s *source) shows(snapshot store.Snapshot) bool {
	if s.isList {
		newest := fmt.Sprintf("%s item %d", s.id, s.version)
		return len(snapshot.Items) == s.version+2 && snapshot.Items[0].Fields.Get("title").String() == newest
	}
	return snapshot.Fields.Get("edition").String() == fmt.Sprintf("edition %c", edition(s.version))
}

func (r *radar) events() (events []event) {
	out, err := r.command("export", "events").Output()
	r.must(err)
	for line := range bytes.Lines(out) {
		var e event
		r.must(json.Unmarshal(line, &e))
		events = append(events, e)
	}
	return events
}
