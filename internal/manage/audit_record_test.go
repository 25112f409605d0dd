package manage_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/manage/importer"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/managetest"
)

func trail(w *managetest.World) []radar.AuditEntry {
	entries, err := w.Store.Audit(w.T.Context(), owner, store.AuditQuery{Limit: 1000})
	w.Must(err)
	return entries
}

func errorOf[T any](_ T, err error) error { return err }

func fileOf(name, text string) importer.File {
	return importer.File{Name: name, Content: strings.NewReader(text), Size: int64(len(text))}
}

// since spells the entries after the first few, sorted.
func since(w *managetest.World, known int) string {
	entries := trail(w)
	var lines []string
	for _, e := range entries[:len(entries)-known] {
		line := fmt.Sprint(e.By.Via, " ", e.Action, " ", e.Subject, e.Detail.EN)
		seen, err := w.Store.Audit(w.T.Context(), taxEditor, store.AuditQuery{ID: e.ID, Limit: 1})
		w.Must(err)
		if len(seen) > 0 {
			line += " in tax"
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return strings.Join(lines, "; ")
}

func TestAChangeOfTheFileIsRecordedOnce(t *testing.T) {
	w := managetest.New(t, "groups: [{id: tax}]\ntargets: [{id: a, url: SITE/a, group: tax}, {id: b, url: SITE/b}, {id: c, url: SITE/c}]")
	known := len(trail(w))
	text, err := os.ReadFile(w.File)
	w.Must(err)
	edited := strings.NewReplacer("{id: b,", "{id: d,", "/a,", "/a, cookie: session=swordfish,").Replace(string(text))
	w.Must(os.WriteFile(w.File, []byte(edited), 0o600))
	w.Reload(t.Context())
	w.Reload(t.Context())
	if got := since(w, known); got != "file change a in tax; file create d; file delete b" {
		t.Errorf("the trail has %s", got)
	}
	for _, e := range trail(w) {
		if strings.Contains(fmt.Sprint(e.AuditDetails), "swordfish") {
			t.Errorf("an entry holds the secret: %v", e.AuditDetails)
		}
	}
}

func TestALargeActionIsCountedByGroupAndARefusedOneLeavesNoEntry(t *testing.T) {
	w := managetest.New(t, "groups: [{id: tax}, {id: hr}]")
	known := len(trail(w))
	yamls := []string{"{id: jobs, url: SITE/jobs, group: hr}"}
	for i := range config.MostAudited {
		yamls = append(yamls, fmt.Sprintf("{id: t%d, url: SITE/%[1]d, group: tax}", i))
	}
	w.Define(target, yamls...)
	_, err := w.Pause(t.Context(), owner, manage.IDs(w.Plan().Targets()), true)
	w.Must(err)
	_, err = w.Remove(t.Context(), radar.Owner(radar.ViaAPI), []string{"jobs"}, manage.AskAlways)
	const want = "pages create 1 target; pages create 100 targets in tax; pages pause 1 target; pages pause 100 targets in tax"
	if got := since(w, known); got != want || err == nil {
		t.Errorf("the trail has %s, after %v", got, err)
	}
}
