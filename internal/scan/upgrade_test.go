package scan_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

// misread leaves a target as an earlier release might have: the same reply, read another way.
func (r *rig) misread(id string, change func(*radar.Snapshot)) {
	r.Helper()
	err := r.Store.Write(r.Context(), func(ctx context.Context, tx store.Tx) error {
		status, _, statusErr := tx.Status(ctx, id)
		state, _, stateErr := tx.State(ctx, status.Row)
		state.Extractor, status.Memory.Rules = 0, "older"
		change(&state.Snapshot)
		return errors.Join(statusErr, stateErr, tx.SaveState(ctx, status.Row, state), tx.SaveStatus(ctx, status))
	})
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) series(id store.SeriesID) string {
	r.Helper()
	points, err := r.Store.PointsBefore(r.Context(), id, r.now.AddDate(0, 0, 1), 100)
	if err != nil {
		r.Fatal(err)
	}
	var values []string
	for _, p := range points {
		values = append(values, p.Value.String())
	}
	return strings.Join(values, " ")
}

func TestAnUpgradeIsNotTakenForAChange(t *testing.T) {
	r := newRig(t, shop)
	r.scan("p", "<b>¥100</b><i>a</i>")
	r.misread("p", func(s *radar.Snapshot) { s.Fields.Set("price", radar.Int(1)) })
	r.expect("p", "<b>¥100</b><i>b</i>", "normal modified promo a>b")
}

func TestAnUpgradeIsNotTakenForAChangeOnFurtherPages(t *testing.T) {
	page := func(note string, titles ...string) (page string) {
		for _, title := range titles {
			page += fmt.Sprintf("<li><a>%s</a><i>%s</i><u>same</u></li>", title, note)
		}
		return page
	}
	for name, c := range map[string]struct {
		misread func(*radar.Item)
		want    string
	}{
		"nothing": {func(*radar.Item) {}, "normal added e; normal modified a note old>new"},
		"a field": {func(i *radar.Item) { i.Fields.Set("tag", radar.Int(1)) }, "normal added e; normal modified a note old>new"},
		"keys":    {func(i *radar.Item) { i.Key += "?"; i.Fields.Set("title", radar.Text(i.Key)) }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, `targets: [{id: n, url: SITE/n, kind: list, next: .next, pages: 2, items: {select: li, fields: {title: a, note: i, tag: u}}}]`)
			const next = `<a class="next" href="/more">more</a>`
			r.serve("/more", page("old", "b", "a"))
			r.scan("n", page("old", "d", "c")+next)
			r.misread("n", func(s *radar.Snapshot) {
				for i := range s.Items {
					c.misread(&s.Items[i])
				}
			})
			r.serve("/more", page("old", "b")+page("new", "a"))
			r.expect("n", page("old", "e", "d", "c")+next, c.want)
			r.expect("n", page("old", "f", "e", "d", "c")+next, "normal added f")
		})
	}
}

func TestAnUpgradeIsNotTakenForAChangeOfAPushedDocument(t *testing.T) {
	r := newRig(t, `targets: [{id: in, kind: push, secret: s, fields: {state: $.s, size: $.n}}]`)
	push := func(body string) string {
		result, err := r.Scanner.Push(t.Context(), r.job("in"), radar.Document{Body: []byte(body)}, "")
		if err != nil {
			t.Fatal(err)
		}
		return told(result)
	}
	push(`{"s":"a","n":5}`)
	r.misread("in", func(s *radar.Snapshot) { s.Fields.Set("size", radar.Int(1)) })
	if got, want := push(`{"s":"b","n":5}`), "normal modified state a>b"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSeriesGoOnThroughAnUpgrade(t *testing.T) {
	r := newRig(t, `targets: [{id: h, url: SITE/h, kind: rank, items: {select: "$[*]", fields: {title: $.t, hot: $.n}}}]`)
	const page = `[{"t":"back","n":%d},{"t":"stays","n":%d}]`
	r.scan("h", fmt.Sprintf(page, 1, 1))
	r.scan("h", fmt.Sprintf(page, 2, 2)) // quiet numbers alone store no reply
	r.misread("h", func(*radar.Snapshot) {})
	r.expect("h", fmt.Sprintf(page, 1, 2), "")
	for item, want := range map[string]string{"back": "1 2 1", "stays": "1 2"} {
		if got := r.series(store.SeriesID{Target: "h", Item: item, Field: radar.FieldHot}); got != want {
			t.Errorf("%s has the points %q, want %q", item, got, want)
		}
	}
}

func TestRowsThatAnUpgradeFindsAreStored(t *testing.T) {
	r := newRig(t, news)
	r.scan("n", rows("a"))
	r.misread("n", func(*radar.Snapshot) {})
	// The stored reply has a row that the earlier release overlooked.
	err := r.Store.Write(t.Context(), func(ctx context.Context, tx store.Tx) error {
		status, _, err := tx.Status(ctx, "n")
		narrow, _, stateErr := tx.State(ctx, status.Row)
		reply := radar.Document{URL: r.site.URL + "/n", Body: []byte(rows("b", "a"))}
		return errors.Join(err, stateErr, storetest.AddSnapshot(ctx, tx, status.Row, r.now, narrow, reply))
	})
	if err != nil {
		t.Fatal(err)
	}
	r.expect("n", rows("b", "a"), "")
	if _, found, err := r.Store.ItemByKey(t.Context(), "n", r.site.URL+"/item/b"); !found || err != nil {
		t.Errorf("the row is not among the items (%v)", err)
	}
}
