package archive_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"plfm-radar/internal/config"
	"plfm-radar/internal/engine"
	"plfm-radar/internal/history/export"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
	"plfm-radar/internal/testkit/storetest"
)

var start = time.Date(2026, 3, 5, 12, 0, 0, 0, time.UTC)

type history struct {
	*engine.Engine
	t   *testing.T
	now time.Time
}

// withHistory has a target whose number moved every minute for half an hour, and whose price moved with it.
func withHistory(t *testing.T, database, settings string) *history {
	h := &history{t: t, now: start, Engine: enginetest.Open(t, fmt.Sprintf(`database: %q
%s
channels: [{id: hook, type: webhook, url: "https://hooks.example/"}]
targets: [{id: p, kind: push, secret: s, fields: {n: {select: $.n, quiet: true}, price: $.n, fare: {select: $.n, type: price}}}]`, database, settings))}
	h.Scanner.Now = func() time.Time { return h.now }
	for minute := range 30 {
		h.push(fmt.Sprintf(`{"n": %d, "filler": %q}`, 100+(minute+5)%13, rand.Text()))
	}
	return h
}

func (h *history) push(body string) {
	h.t.Helper()
	h.now = h.now.Add(time.Minute)
	if _, err := h.Scanner.Push(h.t.Context(), scan.Job{Plan: h.Plan(), Target: h.Plan().Target("p")}, radar.Document{Body: []byte(body)}, ""); err != nil {
		h.t.Fatal(err)
	}
}

func (h *history) write(change func(context.Context, store.Tx) error) {
	h.t.Helper()
	if err := h.Store.Write(h.t.Context(), change); err != nil {
		h.t.Fatal(err)
	}
}

func (h *history) tidyAfter(days int) {
	h.t.Helper()
	h.now = start.AddDate(0, 0, days)
	if err := h.Tidy(h.t.Context()); err != nil {
		h.t.Fatal(err)
	}
}

func exported(t *testing.T, s *store.Store, plan *config.Plan, table string, f store.Filter) string {
	t.Helper()
	var text strings.Builder
	if err := export.Write(t.Context(), &text, export.Source{Reader: s.Reader, Plan: plan}, table, f, export.JSONLines); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func (h *history) rows(table, field string) int {
	return strings.Count(exported(h.t, h.Store, h.Plan(), table, store.Filter{Field: field}), "\n")
}

func (h *history) archived(table string) (lines []string) {
	files, _ := filepath.Glob(filepath.Join(h.Archive, table, "*.jsonl.zst"))
	for _, file := range files {
		packed, readErr := os.ReadFile(file)
		decoder, newErr := zstd.NewReader(nil)
		text, err := decoder.DecodeAll(packed, nil)
		if err := errors.Join(readErr, newErr, err); err != nil {
			h.t.Fatal(err)
		}
		for line := range bytes.Lines(text) {
			if lines = append(lines, string(line)); !json.Valid(line) {
				h.t.Errorf("not JSON: %s", line)
			}
		}
	}
	return lines
}

func onBoth(t *testing.T, settings string, test func(*testing.T, *history)) {
	t.Run("sqlite", func(t *testing.T) { test(t, withHistory(t, filepath.Join(t.TempDir(), "radar.db"), settings)) })
	t.Run("postgres", func(t *testing.T) { test(t, withHistory(t, storetest.ReadyPostgres(t), settings)) })
}

func TestTheDefaultsKeepEventsAndPrices(t *testing.T) {
	onBoth(t, "", func(t *testing.T, h *history) {
		status, _, _ := h.Store.Status(t.Context(), "p")
		h.write(func(ctx context.Context, tx store.Tx) error {
			item := func(key string) error {
				_, err := tx.SaveItem(ctx, status.Row, start, radar.Item{Key: key, Record: radar.Record{Fields: radar.Fields{{Name: "title", Value: radar.Text("华为")}}}}, "<li>")
				return err
			}
			return errors.Join(item("gone"), item("still there"), tx.MarkLeft(ctx, status.Row, "gone", start, true))
		})
		h.push("broken \xff")
		h.push(`{"n": 110}`)
		events := h.rows("events", "")

		h.tidyAfter(3)
		if scans, points := h.rows("scans", ""), h.rows("series", "n"); scans != 1 || points != 31 || len(h.archived("replies")) > 0 {
			t.Errorf("after three days: %d scans and %d points", scans, points)
		}

		h.tidyAfter(400)
		curve := exported(t, h.Store, h.Plan(), "series", store.Filter{Field: "n"})
		if strings.Count(curve, "\n") != 4 || !strings.Contains(curve, ":100}") || !strings.Contains(curve, ":112}") || h.rows("series", "price") != 31 || h.rows("series", "fare") != 31 {
			t.Errorf("the curve is\n%s", curve)
		}
		if h.rows("events", "") != events || h.rows("scans", "") != 0 || h.rows("snapshots", "") != 1 {
			t.Errorf("%d events, %d scans and %d snapshots are left", h.rows("events", ""), h.rows("scans", ""), h.rows("snapshots", ""))
		}
		items, replies := h.archived("items"), h.archived("replies")
		found, _ := h.Store.SearchItems(t.Context(), "华为", 0, 10)
		left, _ := h.Store.LeftAt(t.Context(), status.Row, "gone")
		if len(items) != 1 || !strings.Contains(items[0], `"key":"gone"`) || len(found) != 1 || left["gone"].IsZero() {
			t.Errorf("archived %q, found %d, tombstone %v", items, len(found), left)
		}
		if latest, _, _ := h.Store.LatestReply(t.Context(), status.Row, false); len(replies) != 31 || !strings.Contains(replies[30], `"body":null,"body_base64":"`) || string(latest.Body) != `{"n": 110}` {
			t.Errorf("%d replies are archived, and the latest is %s", len(replies), latest.Body)
		}
	})
}

func TestShortRetentionSparesWhatIsStillNeeded(t *testing.T) {
	onBoth(t, "retention: {events: 10d, series: 10d}\narchive: off", func(t *testing.T, h *history) {
		waiting, err := h.Store.Waiting(t.Context(), "hook")
		if err != nil {
			t.Fatal(err)
		}
		h.write(func(ctx context.Context, tx store.Tx) (err error) {
			for _, d := range waiting[1:] {
				d.Status = radar.DeliverySkipped
				err = errors.Join(err, tx.SettleDelivery(ctx, d, 0))
			}
			return err
		})
		h.tidyAfter(40)
		if events, prices := h.rows("events", ""), h.rows("series", "price"); events != 1 || prices != 1 || h.Archive != "" {
			t.Errorf("%d events and %d prices are left", events, prices)
		}
	})
}

func TestWhatACrashLeftHalfWrittenIsCleared(t *testing.T) {
	h := withHistory(t, filepath.Join(t.TempDir(), "radar.db"), "")
	folder := filepath.Join(h.Archive, "replies")
	for name, age := range map[string]time.Duration{".partial-abandoned": 48 * time.Hour, ".partial-in-use": time.Minute, "notes.txt": 48 * time.Hour} {
		path, then := filepath.Join(folder, name), time.Now().Add(-age)
		if err := errors.Join(os.MkdirAll(folder, 0o700), os.WriteFile(path, nil, 0o600), os.Chtimes(path, then, then)); err != nil {
			t.Fatal(err)
		}
	}
	h.tidyAfter(40)
	if left, err := os.ReadDir(folder); err != nil || len(left) != 3 || left[0].Name() != ".partial-in-use" || left[2].Name() != "notes.txt" {
		t.Errorf("the folder holds %v, %v", left, err)
	}
}

func TestSpaceIsGivenBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "radar.db")
	h := withHistory(t, path, "")
	filler := make([]byte, 1<<20)
	_, _ = rand.Read(filler)
	h.push(fmt.Sprintf(`{"n": 1, "filler": "%x"}`, filler))
	h.push(`{"n": 2}`)
	h.tidyAfter(40)
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	var size int
	err = db.QueryRow(`SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`).Scan(&size)
	if err := errors.Join(err, db.Close()); err != nil || size >= len(filler) {
		t.Errorf("the database has %d bytes, %v", size, err)
	}
}

func TestEverythingSurvivesAMigrationAndABackup(t *testing.T) {
	h := withHistory(t, filepath.Join(t.TempDir(), "radar.db"), "")
	address := storetest.Postgres(t)
	postgres, restored := storetest.Open(t, address), filepath.Join(t.TempDir(), "backup.db")
	if _, err := h.Store.CopyTo(t.Context(), postgres); err != nil {
		t.Fatal(err)
	}
	if _, err := h.Store.CopyTo(t.Context(), postgres); !errors.Is(err, store.ErrNotEmpty) {
		t.Errorf("a second copy gave %v", err)
	}
	if err := store.Backup(t.Context(), address, restored); err != nil {
		t.Fatal(err)
	}
	for name, s := range map[string]*store.Store{"PostgreSQL": postgres, "its backup": storetest.Open(t, restored)} {
		for _, table := range export.Tables {
			if exported(t, s, h.Plan(), table, store.Filter{}) != exported(t, h.Store, h.Plan(), table, store.Filter{}) {
				t.Errorf("%s has other %s", name, table)
			}
		}
		if found, err := s.Browse(t.Context(), store.EventQuery{Text: "price", Limit: 100}); err != nil || len(found) != 29 {
			t.Errorf("%s finds %d events, %v", name, len(found), err)
		}
	}
	// The radar goes on there, from the same state and under new ids.
	if moved := withHistory(t, address, ""); moved.rows("events", "price") != 59 {
		t.Errorf("%d events after as many scans again", moved.rows("events", "price"))
	}
}

func TestIDsAreNotGivenOutAgainAfterAMove(t *testing.T) {
	h := withHistory(t, filepath.Join(t.TempDir(), "radar.db"), "")
	arrive := func(s *store.Store, key string) (item store.Item) {
		err := s.Write(t.Context(), func(ctx context.Context, tx store.Tx) (err error) {
			item, err = tx.SaveItem(ctx, 1, start, radar.Item{Key: key}, "")
			return errors.Join(err, tx.MarkLeft(ctx, 1, key, start, true), tx.DropItems(ctx, []int64{item.ID}))
		})
		if err != nil {
			t.Fatal(err)
		}
		return item
	}
	from, last := h.Store, arrive(h.Store, "first").ID
	for _, to := range []*store.Store{storetest.Open(t, storetest.Postgres(t)), storetest.SQLite(t)} {
		if _, err := from.CopyTo(t.Context(), to); err != nil {
			t.Fatal(err)
		}
		if from, last = to, last+1; arrive(to, "next").ID != last {
			t.Errorf("the next item did not get id %d", last)
		}
	}
}
