package scan_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/signal/judge"
	"plfm-radar/internal/store"
)

const many = judge.MaxEvents + 200

func numbers(count, plus int) string {
	members := make([]string, count)
	for n := range members {
		members[n] = fmt.Sprintf(`"k%d": %d`, n, n+plus)
	}
	return "{" + strings.Join(members, ",") + "}"
}

func headlines(count int) (titles []string) {
	for n := range count {
		titles = append(titles, fmt.Sprint("notice", n))
	}
	return titles
}

func last(result scan.Result) radar.Event { return result.Events[len(result.Events)-1] }

func TestTooManyChangesAreSummedUpAndKeepTheirPoints(t *testing.T) {
	onBoth(t, `targets: [{id: j, url: SITE/j, kind: json, learn_noise: false}]`, func(r *rig) {
		const size = 4500 // more than one part
		r.scan("j", numbers(size, 0))
		e := last(r.expect("j", numbers(size, 1), "normal summary"))
		if e.New.String() != `{"changes":4500,"modified":4500,"from":"2026-03-05T12:01:59.999999Z","to":"2026-03-05T12:02:00Z"}` {
			r.Errorf("it counts %s", e.New)
		}
		if want := "4,500 changes in one scan, too many to list. One of them: k0 0 → 1"; e.Reason.EN != want {
			r.Errorf("it says %q", e.Reason.EN)
		}
		if points, snapshots := count(r, r.Store.Points), count(r, r.Store.Snapshots); points != 2*size || snapshots != 2 {
			r.Errorf("%d points and %d snapshots", points, snapshots)
		}
	})
}

func TestUpToTheLimitEachChangeHasItsEvent(t *testing.T) {
	r := newRig(t, `targets: [{id: j, url: SITE/j, kind: json}]`)
	r.scan("j", numbers(judge.MaxEvents, 0))
	if result := r.scan("j", numbers(judge.MaxEvents, 1)); len(result.Events) != judge.MaxEvents || last(result).Type != radar.Modified {
		t.Errorf("%d events, the last %s", len(result.Events), last(result).Type)
	}
}

func TestWhatIsSingledOutAmongManyKeepsItsEvent(t *testing.T) {
	arrivals := rows(slices.Concat(headlines(many), []string{"关税", "kept"})...)
	for name, c := range map[string]struct{ yaml, before, after, want string }{
		"a keyword": {
			"groups: [{id: g, keywords: [关税]}]\n" + with(news, "group: g"),
			rows("kept"), arrivals, "normal added 关税; low summary",
		},
		"a keyword of one group": {
			"groups: [{id: all}, {id: g, keywords: [关税]}]\n" + with(news, "group: [all, g]"),
			rows("kept"), arrivals, "normal added 关税; normal summary",
		},
		"a condition": {
			`targets: [{id: n, url: SITE/n, kind: json, when: [{if: 'field == "k600"', level: normal}]}]`,
			numbers(many, 0), numbers(many, 1), "normal modified k600 600>601; normal summary",
		},
		"alert_on": {
			with(news, "alert_on: [removed_item]"),
			rows("first", "gone", "kept"), rows(append(headlines(many), "first", "kept")...),
			"normal removed gone; low summary",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.yaml)
			r.scan("n", c.before)
			r.expect("n", c.after, c.want)
		})
	}
}

func TestARareKeywordIsNotCrowdedOutByACommonOne(t *testing.T) {
	r := newRig(t, "groups: [{id: g, keywords: [notice, 关税]}]\n"+with(news, "group: g"))
	r.scan("n", rows("kept"))
	result := r.scan("n", rows(slices.Concat(headlines(many), []string{"关税", "kept"})...))
	if !strings.HasSuffix(told(result), "normal added 关税; normal summary") || len(result.Events) != judge.MaxEvents+1 {
		t.Errorf("%d events, the last %s", len(result.Events), last(result).Type)
	}
	if items := count(r, r.Store.Items); items != many+2 {
		t.Errorf("%d items are stored", items)
	}
}

// leaveBacklog does what a scan of some new rows leaves if its process dies just after the commit.
func (r *rig) leaveBacklog(id string, titles ...string) {
	var arrived []store.Row
	for _, title := range titles {
		fields := radar.Fields{
			{Name: radar.FieldTitle, Value: radar.Text(title)},
			{Name: radar.FieldURL, Value: radar.Text(r.site.URL + "/item/" + title)},
		}
		arrived = append(arrived, store.Row{Kind: store.RowArrived, Item: title, Fields: fields})
	}
	status, _, statusErr := r.Store.Status(r.Context(), id)
	part, packErr := store.PackPart(arrived)
	err := r.Store.Write(r.Context(), func(ctx context.Context, tx store.Tx) error { return tx.AddPart(ctx, status.Row, r.now, part) })
	if err := errors.Join(statusErr, packErr, err); err != nil {
		r.Fatal(err)
	}
}

const twoLists = `defaults: {kind: list, items: {select: li, fields: {title: a, url: a@href}}}
targets: [{id: a, url: SITE/a}, {id: b, url: SITE/b}]`

func TestABacklogOutlivesItsProcess(t *testing.T) {
	onBoth(t, twoLists, func(r *rig) {
		r.scan("a", rows("a"))
		r.scan("b", rows("b"))
		r.leaveBacklog("a", "harbour-closed")
		var tidying sync.WaitGroup
		for range 3 {
			tidying.Go(func() {
				if err := r.Scanner.FinishBacklogs(r.Context(), r.Plan()); err != nil {
					r.Error(err)
				}
			})
		}
		tidying.Wait()
		if e := last(r.scan("b", rows("harbour-closed", "b"))); e.DuplicateOf == nil || e.DuplicateOf.Target != "a" {
			r.Errorf("the repost is of %v", e.DuplicateOf)
		}
		r.leaveBacklog("a", "ferry-late")
		r.scan("a", rows("new", "a"))
		left, err := r.Store.Backlogged(r.Context())
		if items := count(r, r.Store.Items); items != 6 || len(left) != 0 || err != nil {
			r.Errorf("%d items, and a backlog for %v (%v)", items, left, err)
		}
	})
}

func TestOnlyTheEndsOfALongArchiveAreMatched(t *testing.T) {
	r := newRig(t, twoLists)
	archive := headlines(5001)
	r.scan("b", rows("b"))
	r.scan("a", rows(archive...))
	for _, e := range r.scan("b", rows(archive[0], archive[2500], archive[5000], "b")).Events {
		isMiddle := strings.HasSuffix(e.Title, archive[2500])
		if isRepost := e.DuplicateOf != nil; isRepost == isMiddle {
			t.Errorf("%s is a repost of %v", e.Title, e.DuplicateOf)
		}
	}
	if items := count(r, r.Store.Items); items != 5001+4 {
		t.Errorf("%d items", items)
	}
}

func TestOfTwoTargetsThatMatchedAtOnceOnlyOneIsFirst(t *testing.T) {
	for _, size := range []int{3, 120} { // matched again inside the writer, and before it
		onBoth(t, twoLists, func(r *rig) {
			for _, id := range []string{"a", "b"} {
				r.scan(id, rows(id))
				r.serve("/"+id, rows(append(headlines(size), id)...))
			}
			r.now = r.now.Add(time.Minute)
			results := make(chan scan.Result, 2)
			err := r.Store.Write(r.Context(), func(context.Context, store.Tx) error {
				for _, id := range []string{"a", "b"} {
					go func() {
						result, err := r.Scanner.Scan(r.Context(), r.job(id))
						if err != nil {
							r.Error(err)
						}
						results <- result
					}()
				}
				time.Sleep(300 * time.Millisecond) // both match meanwhile, and find nothing
				return nil
			})
			events := slices.Concat((<-results).Events, (<-results).Events)
			reposts := slices.DeleteFunc(slices.Clone(events), func(e radar.Event) bool { return e.DuplicateOf == nil })
			if len(events) != 2*size || len(reposts) != size || err != nil {
				r.Errorf("%d events of which %d are reposts (%v)", len(events), len(reposts), err)
			}
		})
	}
}

func TestManyLongArrivalsCanAllBeSearchedFor(t *testing.T) {
	const list = `targets: [{id: n, url: SITE/n, kind: list, items: {select: "$[*]", fields: {title: $.t, content: $.c}}}]`
	onBoth(t, list, func(r *rig) {
		entries := []string{`{"t": "first", "c": "Welcome."}`}
		r.scan("n", "["+entries[0]+"]")
		for _, title := range headlines(150) { // more than two parts
			entries = append(entries, fmt.Sprintf(`{"t": %q, "c": %q}`, title, strings.Repeat("harbour ", 400)))
		}
		events := r.scan("n", "["+strings.Join(entries, ",")+"]").Events
		found, err := r.Store.SearchItems(r.Context(), "harbour", 0, 1000)
		if len(events) != 150 || len(found) != 150 || err != nil {
			r.Errorf("%d events, and %d items are found (%v)", len(events), len(found), err)
		}
	})
}
