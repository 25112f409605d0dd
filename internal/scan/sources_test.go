package scan_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
)

func TestOneFailedPageFailsTheScan(t *testing.T) {
	r := newRig(t, with(news, "next: a.next, pages: 2"))
	const next = `<a class="next" href="/n?page=2">more</a>`
	r.serve("/n?page=2", rows("b", "a")+`<a class="next" href="/n?page=3">more</a>`)
	if result := r.expect("n", rows("d", "c")+next, ""); result.Items != 4 || r.hits["/n?page=3"] > 0 {
		t.Errorf("read %d items, and the third page %d times", result.Items, r.hits["/n?page=3"])
	}
	r.serve("/n?page=2", "")
	if result := r.expect("n", rows("d", "c")+next, ""); result.Outcome != radar.ScanFailed || !strings.HasPrefix(result.Error.EN, "page 2:") {
		t.Errorf("got %s: %s", result.Outcome, result.Error.EN)
	}
	r.serve("/n?page=2", rows("a"))
	r.expect("n", rows("d", "c")+next, "normal removed b")
}

func TestNewItemsAreOpenedOnceAndScoredOnTheirText(t *testing.T) {
	r := newRig(t, "groups: [{id: g, keywords: [社保]}]\n"+with(news, "full_text: true, group: g"))
	article := "<html><article><p>" + strings.Repeat("自下月起，本市社保缴费基数上下限将作调整，请各单位按时申报。", 8) + "</p></article>"
	r.serve("/robots.txt", "User-agent: *\nDisallow: /item/closed")
	r.serve("/item/b", article)
	r.serve("/item/closed", article)
	r.scan("n", rows("a"))
	added := r.expect("n", rows("closed", "b", "a"), "low added closed; normal added b").Events[1]
	r.expect("n", rows("closed", "b", "a")+" ", "")
	r.expect("n", rows("closed", "a"), "normal removed b")
	r.scan("n", rows("closed", "b", "a"))
	if summary := added.New.Object().Get("summary").String(); !strings.HasPrefix(summary, "自下月起") || r.hits["/item/b"] != 1 || r.hits["/item/closed"]+r.hits["/item/a"] > 0 {
		t.Errorf("the summary is %q after %v", summary, r.hits)
	}
}

// answer puts a handler of its own in front of one of the site's paths.
func (r *rig) answer(path string, handler http.Handler) {
	mux := http.NewServeMux()
	mux.Handle("/", r.site.Config.Handler)
	mux.Handle(path, handler)
	r.site.Config.Handler = mux
}

func TestAFurtherPageCanAskForAPause(t *testing.T) {
	r := newRig(t, with(news, "next: a.next, pages: 2"))
	r.answer("/more", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "3600")
		w.WriteHeader(http.StatusTooManyRequests)
	}))
	result := r.scan("n", rows("a")+`<a class="next" href="/more">more</a>`)
	if status, _, err := r.Store.Status(t.Context(), "n"); err != nil || status.NotBefore.IsZero() || result.HTTPStatus != http.StatusTooManyRequests {
		t.Errorf("got HTTP %d, and a pause until %s (%v)", result.HTTPStatus, status.NotBefore, err)
	}
}

func TestAnItemGetsNoTextFromAWallOrADisallowedRedirect(t *testing.T) {
	r := newRig(t, with(news, "full_text: true"))
	r.answer("/item/moved", http.RedirectHandler("/private", http.StatusFound))
	r.serve("/robots.txt", "User-agent: *\nDisallow: /private")
	r.serve("/item/wall", "<html><title>Just a moment...</title><body>Enable JavaScript and cookies to continue</body></html>")
	r.scan("n", rows("a"))
	for _, e := range r.expect("n", rows("moved", "wall", "a"), "normal added moved; normal added wall").Events {
		if content := e.New.Object().Get("content"); !content.IsNull() || r.hits["/private"] > 0 {
			t.Errorf("%s has the text %q after %v", e.Title, content, r.hits)
		}
	}
}

func TestALinkIsTriedAgainOnlyAfterATemporaryFailure(t *testing.T) {
	r := newRig(t, with(news, "full_text: true"))
	var tries atomic.Int32
	r.answer("/item/busy", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if tries.Add(1) == 1 {
			w.WriteHeader(http.StatusBadGateway)
		}
		fmt.Fprint(w, "<html><article><p>"+strings.Repeat("The library opens an hour earlier from next month. ", 8))
	}))
	r.scan("n", rows("a"))
	added := r.expect("n", rows("busy", "gone", "a"), "normal added busy; normal added gone").Events[0]
	if content := added.New.Object().Get("content").String(); !strings.HasPrefix(content, "The library") || tries.Load() != 2 || r.hits["/item/gone"] != 1 {
		t.Errorf("the text is %q after %d tries and %v", content, tries.Load(), r.hits)
	}
}

func TestRobotsWarnsOrRefuses(t *testing.T) {
	r := newRig(t, shop)
	r.serve("/robots.txt", "User-agent: *\nDisallow: /p")
	r.scan("p", "<b>1</b>")
	if status, _, err := r.Store.Status(t.Context(), "p"); err != nil || status.Health != radar.HealthOK || !strings.Contains(status.Warning.EN, "robots.txt") {
		t.Errorf("got %+v, %v", status, err)
	}
	r.edit(with(shop, "robots: obey"))
	if result := r.scan("p", "<b>1</b>"); result.Outcome != radar.ScanFailed || r.hits["/p"] != 1 || r.hits["/robots.txt"] != 1 {
		t.Errorf("got %s after %v", result.Outcome, r.hits)
	}
	r.serve("/robots.txt", "")
	r.now = r.now.Add(25 * time.Hour)
	if result := r.scan("p", "<b>1</b>"); result.Outcome != radar.ScanOK {
		t.Errorf("a day after the file went: %s", result.Error.EN)
	}
}

func TestEachSearchTermIsATargetOfItsOwn(t *testing.T) {
	r := newRig(t, strings.Replace(with(news, "terms: [芯片, a b]"), "SITE/n", `"SITE/s?q={term}"`, 1))
	r.serve("/s?q=%E8%8A%AF%E7%89%87", rows("x"))
	r.serve("/s?q=a%20b", rows("y", "z"))
	if first, second := r.scan("n:芯片", ""), r.scan("n:a_b", ""); first.Items != 1 || second.Items != 2 || len(r.Plan().Named("n")) != 2 {
		t.Errorf("got %+v and %+v", first.Scan, second.Scan)
	}
}

func TestSchedulesFromTheConfiguration(t *testing.T) {
	const feed = `<rss version="2.0"><channel><ttl>180</ttl><item><title>a</title></item></channel></rss>`
	for setting, want := range map[string][2]time.Duration{
		"robots: warn":         {3 * time.Hour, 4 * time.Hour},
		"interval: 1m":         {0, 80 * time.Second},
		"priority: high":       {0, 5 * time.Minute},
		`cron: "30 9 * * mon"`: {93*time.Hour + 29*time.Minute, 93*time.Hour + 29*time.Minute},
		"active_hours: 周六至周日 09:00-10:00": {44*time.Hour + 59*time.Minute, 45 * time.Hour},
		"adaptive: {min: 20m, max: 1h}":   {20 * time.Minute, 21 * time.Minute},
	} {
		r := newRig(t, "targets: [{id: f, url: SITE/f, kind: feed, "+setting+"}]")
		if wait := r.scan("f", feed).DueAt.Sub(r.now); wait < want[0] || wait > want[1] {
			t.Errorf("%s: the next scan is in %s", setting, wait)
		}
	}
}

func TestPushedListsOnlyAdd(t *testing.T) {
	onBoth(t, `targets: [{id: in, kind: push, secret: s, stale_after: 1h, items: {select: "$[*]", fields: {id: $.id, title: $.t}}}]`, func(r *rig) {
		push := func(body, receipt string) (scan.Result, error) {
			return r.Scanner.Push(r.Context(), r.job("in"), radar.Document{Body: []byte(body)}, receipt)
		}
		for i, step := range [][2]string{
			{`[{"id":1,"t":"a"},{"id":2,"t":"b"},{"id":3,"t":"c"}]`, ""}, {`[{"id":4,"t":"d"}]`, "normal added d"},
			{`[{"id":1,"t":"A"}]`, "normal modified A title a>A"}, {`nonsense`, "normal broken"}, {`[{"id":4,"t":"d"}]`, "normal recovered"},
		} {
			if result, err := push(step[0], fmt.Sprint(i)); err != nil || told(result) != step[1] {
				r.Errorf("%s: got %q, %v", step[0], told(result), err)
			}
		}
		if _, err := push(`[{"id":1,"t":"a"}]`, "0"); !errors.Is(err, scan.ErrRepeat) {
			r.Errorf("a repeat gave %v", err)
		}
		before := count(r, r.Store.Events)
		var senders sync.WaitGroup
		for n := range 5 {
			senders.Go(func() {
				if _, err := push(fmt.Sprintf(`[{"id":%d}]`, 10+n), ""); err != nil {
					r.Error(err)
				}
			})
		}
		if senders.Wait(); count(r, r.Store.Events) != before+5 {
			r.Error("a document that raced with another was lost")
		}
		r.now = r.now.Add(time.Hour)
		r.expect("in", "", "normal stale")
		r.expect("in", "", "")
	})
}

func TestAPushedListForgetsItsOldestRowsWithoutAnEvent(t *testing.T) {
	r := newRig(t, `targets: [{id: in, kind: push, secret: s, items: {select: "$[*]", fields: {id: $}}}]`)
	push := func(ids ...string) scan.Result {
		result, err := r.Scanner.Push(t.Context(), r.job("in"), radar.Document{Body: []byte("[" + strings.Join(ids, ",") + "]")}, "")
		if err != nil {
			t.Fatal(err)
		}
		return result
	}
	var ids []string
	for n := range 1000 {
		ids = append(ids, fmt.Sprint(n))
	}
	push(ids...)
	if more, kept, forgotten := push("1000"), push("0"), push("999"); told(more) != "normal added" || more.Items != 1000 || told(kept) != "" || told(forgotten) != "low added" {
		t.Errorf("got %q with %d rows, then %q and %q", told(more), more.Items, told(kept), told(forgotten))
	}
}
