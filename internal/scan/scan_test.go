package scan_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"plfm-radar/internal/engine"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
	"plfm-radar/internal/testkit/storetest"
)

// rig is a real engine, a loopback site and a clock that moves a minute with each scan.
type rig struct {
	*testing.T
	*engine.Engine
	site     *httptest.Server
	database string
	now      time.Time

	mu    sync.Mutex
	pages map[string]string
	hits  map[string]int
}

func newRig(t *testing.T, yaml string) *rig {
	return newRigOn(t, filepath.Join(t.TempDir(), "radar.db"), yaml)
}

func newRigOn(t *testing.T, database, yaml string) *rig {
	r := &rig{T: t, database: database, now: time.Date(2026, 3, 5, 12, 0, 0, 0, time.UTC), pages: map[string]string{}, hits: map[string]int{}}
	r.site = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.hits[request.URL.RequestURI()]++
		if page := r.pages[request.URL.RequestURI()]; page != "" {
			fmt.Fprint(w, page)
		} else {
			w.WriteHeader(http.StatusNotFound)
		}
	}))
	t.Cleanup(r.site.Close)
	r.Engine = enginetest.Open(t, r.file(yaml))
	r.Scanner.Now = func() time.Time { return r.now }
	return r
}

func (r *rig) file(yaml string) string {
	return fmt.Sprintf("database: %q\ntimezone: UTC\nfetch: {host_interval: 0}\n%s", r.database, strings.ReplaceAll(yaml, "SITE", r.site.URL))
}

func (r *rig) edit(yaml string) {
	r.Helper()
	if err := r.Live.Apply(r.Context(), enginetest.File(r.T, r.file(yaml))); err != nil {
		r.Fatal(err)
	}
}

func (r *rig) serve(path, page string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.pages[path] = page
}

func (r *rig) job(id string) scan.Job { return scan.Job{Plan: r.Plan(), Target: r.Plan().Target(id)} }

// scan serves a page at /ID and scans the target.
func (r *rig) scan(id, page string) scan.Result {
	r.Helper()
	r.serve("/"+id, page)
	r.now = r.now.Add(time.Minute)
	result, err := r.Scanner.Scan(r.Context(), r.job(id))
	if err != nil {
		r.Fatal(err)
	}
	return result
}

func told(result scan.Result) string {
	var lines []string
	for _, e := range result.Events {
		line := fmt.Sprintf("%s %s %s", e.Level, e.Type, e.Title)
		if e.Field != "" && e.Field != "text" {
			line += fmt.Sprintf(" %s %s>%s", e.Field, e.Old, e.New)
		}
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return strings.Join(lines, "; ")
}

func (r *rig) expect(id, page, want string) scan.Result {
	r.Helper()
	result := r.scan(id, page)
	if got := told(result); got != want {
		r.Errorf("%s: got %q, want %q (%s)", page, got, want, result.Error.EN)
	}
	return result
}

func rows(titles ...string) (page string) {
	for _, title := range titles {
		page += fmt.Sprintf(`<li><a href="/item/%s">%s</a></li>`, title, title)
	}
	return "<ul>" + page + "</ul>"
}

const (
	shop = `targets: [{id: p, url: SITE/p, fields: {price: b, promo: i}}]`
	news = `targets: [{id: n, url: SITE/n, kind: list, items: {select: li, fields: {title: a, url: a@href}}}]`
)

func with(yaml, more string) string { return strings.TrimSuffix(yaml, "}]") + ", " + more + "}]" }

func count[T any](r *rig, read func(context.Context, store.Filter, func(T) error) error) (n int) {
	r.Helper()
	if err := read(r.Context(), store.Filter{}, func(T) error { n++; return nil }); err != nil {
		r.Fatal(err)
	}
	return n
}

func onBoth(t *testing.T, yaml string, test func(*rig)) {
	t.Run("sqlite", func(t *testing.T) { test(newRig(t, yaml)) })
	t.Run("postgres", func(t *testing.T) { test(newRigOn(t, storetest.ReadyPostgres(t), yaml)) })
}

func TestHistoryGrowsWithChange(t *testing.T) {
	onBoth(t, `targets: [{id: r, url: SITE/r, kind: rank, ignore_fields: seen, items: {select: "$[*]", fields: {title: $.t, hot: $.h, seen: $.s}}}]`, func(r *rig) {
		r.expect("r", `[{"t":"a","h":9,"s":1},{"t":"b\u0000","h":8}]`, "")
		r.expect("r", `[{"t":"a","h":9,"s":2},{"t":"b\u0000","h":8}]`, "")
		r.expect("r", `[{"t":"b\u0000","h":10},{"t":"a","h":9,"s":3}]`, "")
		if snapshots, points := count(r, r.Store.Snapshots), count(r, r.Store.Points); snapshots != 1 || points != 7 {
			r.Errorf("%d snapshots and %d points", snapshots, points)
		}
		r.expect("r", `[{"t":"b\u0000","h":10},{"t":"c","h":9}]`, "low added c; low removed a")
		if snapshots, scans, items := count(r, r.Store.Snapshots), count(r, r.Store.Scans), count(r, r.Store.Items); snapshots != 2 || scans != 4 || items != 3 {
			r.Errorf("%d snapshots, %d scans and %d items", snapshots, scans, items)
		}
	})
}

func TestRacingScansRecordAChangeOnce(t *testing.T) {
	onBoth(t, shop, func(r *rig) {
		r.scan("p", "<b>¥100</b>")
		r.serve("/p", "<b>¥99</b>")
		var racers sync.WaitGroup
		for range 6 {
			racers.Go(func() {
				if _, err := r.Scanner.Scan(r.Context(), r.job("p")); err != nil && !errors.Is(err, store.ErrConflict) {
					r.Error(err)
				}
			})
		}
		racers.Wait()
		if events := count(r, r.Store.Events); events != 1 {
			r.Errorf("%d events", events)
		}
	})
}

func TestAnOutageIsToldOnceAndTheLastGoodValueIsKept(t *testing.T) {
	r := newRig(t, shop)
	r.scan("p", "<b>¥100</b>")
	r.expect("p", "", "")
	r.expect("p", "", "")
	if result := r.expect("p", "", "normal failing"); !strings.Contains(result.Error.EN, "404") {
		t.Errorf("the cause is %q", result.Error.EN)
	}
	r.expect("p", "", "")
	r.expect("p", "<p>busy</p>", "normal broken")
	r.expect("p", "<p>still busy</p>", "")
	r.expect("p", "<b>¥99</b>", "normal recovered; normal modified price 100>99")
}

func TestEditsAreNoChangesButRepairsCompare(t *testing.T) {
	r := newRig(t, shop)
	r.scan("p", "<b>¥100</b><i>a</i><u>¥5</u>")
	r.edit(strings.Replace(shop, "price: b", "price: u", 1))
	r.expect("p", "<b>¥100</b><i>b</i><u>¥5</u>", "normal modified promo a>b")

	broken := r.expect("p", `<i>b</i><em class="cost">¥5</em>`, "normal broken")
	if why := broken.Events[0].Reason.EN; !strings.Contains(why, ".cost (edit the configuration file") {
		t.Errorf("no repair of the file is proposed: %s", why)
	}
	r.edit(strings.Replace(shop, "price: b", "price: .cost", 1))
	r.expect("p", `<i>b</i><em class="cost">¥4</em>`, "normal recovered; high modified price 5>4")

	r.edit(strings.Replace(shop, "SITE/p", "SITE/other", 1))
	r.serve("/other", "<b>¥7</b>")
	r.expect("p", "", "")
}

func TestABrokenReplyCanBecomeTheBaseline(t *testing.T) {
	r := newRig(t, shop)
	r.scan("p", "<b>¥100</b><i>a</i>")
	if _, err := r.Scanner.Accept(t.Context(), r.job("p")); !errors.Is(err, scan.ErrNotBroken) {
		t.Errorf("a sound target gave %v", err)
	}
	r.expect("p", "<i>gone</i>", "normal broken")
	if result, err := r.Scanner.Accept(t.Context(), r.job("p")); err != nil || told(result) != "normal recovered" {
		t.Errorf("got %q, %v", told(result), err)
	}
	r.expect("p", "<i>gone for good</i>", "normal modified promo gone>gone for good")
}

func TestAnUnreadableReplyCannotBecomeTheBaseline(t *testing.T) {
	r := newRig(t, `targets: [{id: j, url: SITE/j, kind: json}]`)
	broken := r.expect("j", "{nonsense", "normal broken")
	if _, err := r.Scanner.Accept(t.Context(), r.job("j")); !errors.Is(err, scan.ErrNoBaseline) || radar.Explain(err) != broken.Error {
		t.Errorf("got %v, want the cause %q", err, broken.Error.EN)
	}
}

func TestTheAlertForAReplyPastALimitNamesItAndNoRedesign(t *testing.T) {
	for page, want := range map[string]string{
		strings.Repeat("<div>", 600):       "the reply nests elements deeper than the limit of 512 levels",
		"<i>" + strings.Repeat("a", 9<<20): "a field is longer than the limit of 8 MiB",
		"<p>A new design":                  describe.NotFound.EN,
	} {
		r := newRig(t, shop)
		r.scan("p", "<b>¥100</b><i>a</i>")
		broken := r.scan("p", page).Events[0]
		if got := (describe.Reader{}).News(broken).Details; !slices.Equal(got, []string{want}) {
			t.Errorf("%.20s is told as %q, want %q", page, got, want)
		}
	}
}

func TestAShrunkenListWaitsForASecondLook(t *testing.T) {
	r := newRig(t, news)
	r.scan("n", rows("e", "d", "c"))
	r.expect("n", rows("e"), "")
	r.expect("n", rows("e", "d", "c"), "")
	r.expect("n", rows("e"), "")
	r.expect("n", rows("e"), "normal removed d; normal removed c")
}

func TestReturningItems(t *testing.T) {
	r := newRig(t, news)
	r.scan("n", rows("b", "a"))
	r.scan("n", rows("a"))
	r.expect("n", rows("b", "a"), "low added b")
	r.scan("n", rows("a"))
	r.now = r.now.Add(25 * time.Hour)
	if result := r.expect("n", rows("b", "a"), "normal added b"); !result.Events[0].Returned {
		t.Error("it is not marked as returned")
	}
}

func TestConfirmHidesAFlap(t *testing.T) {
	r := newRig(t, with(news, "confirm: 2"))
	r.scan("n", rows("a"))
	r.expect("n", rows("b", "a"), "")
	r.expect("n", rows("a"), "")
	r.expect("n", rows("b", "a"), "")
	r.expect("n", rows("b", "a"), "normal added b")
}

func TestConfirmKeepsAnEditMadeDuringAFlap(t *testing.T) {
	r := newRig(t, `targets: [{id: n, url: SITE/n, kind: list, confirm: 2, items: {select: li, fields: {title: a, note: i}}}]`)
	page := func(middle string) string { return "<li><a>a</a></li>" + middle + "<li><a>c</a></li>" }
	r.scan("n", page("<li><a>b</a><i>old</i></li>"))
	r.expect("n", page(""), "")
	r.expect("n", page("<li><a>b</a><i>new</i></li>"), "")
	r.expect("n", page("<li><a>b</a><i>new</i></li>"), "normal modified b note old>new")
}

func TestSmallDriftsAddUpAgainstTheTolerance(t *testing.T) {
	r := newRig(t, `targets: [{id: w, url: SITE/w, tolerance: 6}]`)
	text := []rune("本馆自下周一起调整开放时间工作日上午九点开门晚上八点闭馆周末照常举办少儿阅读活动请读者提前预约")
	for i := range 400 {
		text = append(text, rune(0x4e00+i*7))
	}
	r.scan("w", "<p>"+string(text))
	var levels []string
	for i := range 12 {
		for j := range 2 {
			text[i*36+j*18] = rune(0x6000 + i*2 + j)
		}
		levels = append(levels, told(r.scan("w", "<p>"+string(text))))
	}
	if all := strings.Join(levels, ","); levels[0] != "low modified" || !strings.Contains(all, "normal modified,low modified") {
		t.Errorf("got %s", all)
	}
}

func TestStaleIsToldOnceUntilSomethingChanges(t *testing.T) {
	r := newRig(t, with(shop, "stale_after: 2m"))
	for _, step := range [][2]string{{"a", ""}, {"a", ""}, {"a", "normal stale"}, {"a", ""}, {"b", "normal modified promo a>b"}, {"b", ""}, {"b", "normal stale"}} {
		r.expect("p", "<i>"+step[0], step[1])
	}
}

func TestAStoryIsToldOnceAndSpreads(t *testing.T) {
	const title = "甲公司宣布收购乙公司全部股份"
	onBoth(t, `
channels: [{id: team, type: webhook, url: SITE/hook}]
groups: [{id: g, spread: 3}]
defaults: {kind: rank, alert_on: new_item, group: g, items: {select: li, fields: {title: a}}}
targets: [{id: a, url: SITE/a}, {id: b, url: SITE/b}, {id: c, url: SITE/c}, {id: d, url: SITE/d}]`, func(r *rig) {
		for _, id := range []string{"a", "b", "c", "d"} {
			r.scan(id, rows(id))
		}
		r.expect("a", rows(title, "a"), "normal added "+title)
		repost := r.expect("b", rows("【快讯】"+title, "b"), "normal added 【快讯】"+title).Events[0]
		r.expect("c", rows(title, "c"), "normal added "+title+"; normal spreading "+title)
		r.expect("d", rows(title, "d"), "normal added "+title)
		waiting, err := r.Store.Waiting(r.Context(), "team")
		if err != nil || len(waiting) != 2 || repost.DuplicateOf == nil || repost.DuplicateOf.Target != "a" {
			r.Errorf("%d wait, and the repost is of %v: %v", len(waiting), repost.DuplicateOf, err)
		}
	})
}

func TestTheBaselineFollowsEditedKeywords(t *testing.T) {
	grouped := with(news, "group: g")
	onBoth(t, "groups: [{id: g}]\n"+grouped, func(r *rig) {
		r.scan("n", rows("融资一", "融资二"))
		r.edit("groups: [{id: g, keywords: {融资: 5}}]\n" + grouped)
		if e := r.expect("n", rows("融资三", "融资一", "融资二"), "low added 融资三").Events[0]; !strings.HasSuffix(e.Reason.EN, "threshold 15") {
			r.Errorf("the reason is %q", e.Reason.EN)
		}
		r.now = r.now.AddDate(0, 0, 8)
		r.expect("n", rows("融资四", "融资三", "融资一", "融资二"), "normal added 融资四")
	})
}

func TestScansWithinOneMillisecondEachKeepTheirPoint(t *testing.T) {
	r := newRig(t, shop)
	for _, price := range []string{"60", "52", "45"} {
		r.now = r.now.Add(-time.Minute) // so that the rig's clock stands still
		r.scan("p", "<b>$"+price+"</b>")
	}
	if points := count(r, r.Store.Points); points != 3 {
		t.Errorf("three prices left %d points", points)
	}
}
