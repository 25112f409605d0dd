package scan_test

import (
	"fmt"
	"strings"
	"testing"

	"plfm-radar/internal/history/backtest"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan"
)

// sent lists the events that would alert.
func sent(result scan.Result) string {
	var loud scan.Result
	for _, e := range result.Events {
		if e.Level > radar.Low {
			loud.Events = append(loud.Events, e)
		}
	}
	return told(loud)
}

func (r *rig) expectSent(id, page, want string) scan.Result {
	r.Helper()
	result := r.scan(id, page)
	if got := sent(result); got != want {
		r.Errorf("%s: sent %q, want %q (%s)", page, got, want, result.Error.EN)
	}
	return result
}

// publish serves the further pages of a list of five rows a page, and returns its first.
func (r *rig) publish(newest, pages int, page func(titles []string, next string) string) (first string) {
	for number := pages; number > 0; number-- {
		var titles []string
		for i := range 5 {
			titles = append(titles, fmt.Sprint("n", newest-5*(number-1)-i))
		}
		first = page(titles, fmt.Sprint("/page/", number+1))
		r.serve(fmt.Sprint("/page/", number), first)
	}
	return first
}

func pagedHTML(titles []string, next string) string {
	return rows(append([]string{"pinned"}, titles...)...) + `<div class="pager"><a class="next" rel="next" href="` + next + `">Next</a></div>`
}

func numberedHTML(titles []string, _ string) string {
	return rows(titles...) + `<div class="pagination"><a href="/n">1</a> <a href="/page/2">2</a> <a href="/page/3">3</a></div>`
}

func pagedAtom(titles []string, next string) string {
	feed := `<feed xmlns="http://www.w3.org/2005/Atom"><title>t</title><link rel="next" href="` + next + `"/>`
	for _, title := range titles {
		feed += "<entry><id>urn:" + title + "</id><title>" + title + "</title></entry>"
	}
	return feed + "</feed>"
}

func pagedRSS(titles []string, next string) string {
	feed := `<rss version="2.0" xmlns:atom="http://www.w3.org/2005/Atom"><channel><atom:link rel="next" href="` + next + `"/>`
	for _, title := range titles {
		feed += "<item><guid>" + title + "</guid><title>" + title + "</title></item>"
	}
	return feed + "</channel></rss>"
}

func pagedJSONFeed(titles []string, next string) string {
	var items []string
	for _, title := range titles {
		items = append(items, fmt.Sprintf(`{"id":%q,"title":%[1]q}`, title))
	}
	return `{"version":"https://jsonfeed.org/version/1.1","next_url":"` + next + `","items":[` + strings.Join(items, ",") + "]}"
}

func added(newest, oldest int) string {
	var lines []string
	for n := newest; n >= oldest; n-- {
		lines = append(lines, fmt.Sprint("normal added n", n))
	}
	return strings.Join(lines, "; ")
}

const feedTarget = `targets: [{id: n, url: SITE/n, kind: feed}]`

func TestAListThatTurnedOverIsFollowedToItsKnownRows(t *testing.T) {
	for name, c := range map[string]struct {
		yaml string
		page func([]string, string) string
	}{
		"named link": {with(news, "next: a.next, pages: 1"), pagedHTML},
		"plain link": {news, pagedHTML},
		"numbers":    {news, numberedHTML},
		"atom":       {feedTarget, pagedAtom},
		"rss":        {feedTarget, pagedRSS},
		"json feed":  {feedTarget, pagedJSONFeed},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, c.yaml)
			r.expectSent("n", r.publish(100, 4, c.page), "")
			r.expectSent("n", r.publish(101, 4, c.page), added(101, 101))
			if r.hits["/page/2"] > 0 {
				t.Error("the second page was read without need")
			}
			r.expectSent("n", r.publish(113, 4, c.page), added(113, 102))
			r.expectSent("n", r.publish(113, 4, c.page)+"\n", "")
			r.expectSent("n", r.publish(118, 4, c.page), added(118, 114))
			if r.hits["/page/3"] != 1 || r.hits["/page/4"] > 0 {
				t.Errorf("the pages were read so often: %v", r.hits)
			}
		})
	}
}

func TestNextAloneReadsThreePages(t *testing.T) {
	r := newRig(t, with(news, "next: a.next"))
	r.scan("n", r.publish(100, 5, pagedHTML))
	if r.hits["/page/3"] != 1 || r.hits["/page/4"] > 0 {
		t.Errorf("the pages were read so often: %v", r.hits)
	}
}

func TestRowsThatArePushedOutBeforeTheyAreConfirmedAreTold(t *testing.T) {
	r := newRig(t, with(news, "next: a.next, pages: 1, confirm: 2"))
	r.scan("n", r.publish(100, 4, pagedHTML))
	r.expectSent("n", r.publish(108, 4, pagedHTML), "")
	r.expectSent("n", r.publish(109, 4, pagedHTML), added(108, 101))
	r.expectSent("n", r.publish(109, 4, pagedHTML), added(109, 109))
}

func TestAGapIsToldOnce(t *testing.T) {
	r := newRig(t, with(news, "next: a.next, pages: 1"))
	r.scan("n", r.publish(100, 1, pagedHTML))
	gap := r.expectSent("n", r.publish(120, 1, pagedHTML), "normal gap; "+added(120, 116)).Events[0]
	if !strings.Contains(gap.Reason.EN, "page 2: ") {
		t.Errorf("the reason is %q", gap.Reason.EN)
	}
	r.expectSent("n", r.publish(140, 1, pagedHTML), added(140, 136))
	r.expectSent("n", r.publish(141, 1, pagedHTML), added(141, 141))
	r.expectSent("n", r.publish(300, 20, pagedHTML), "normal gap; "+added(300, 246))
}

func TestRankingsSearchesAndShortListsTurnOverWithoutAGap(t *testing.T) {
	r := newRig(t, `
defaults: {kind: list, next: a.next, pages: 1, items: {select: li, fields: {title: a}}}
targets: [{id: rank, url: SITE/rank, kind: rank}, {id: search, url: SITE/search}, {id: menu, url: SITE/menu}]`)
	for id, want := range map[string]string{"rank": "", "search": added(120, 116)} {
		r.scan(id, r.publish(100, 9, pagedHTML))
		r.expectSent(id, r.publish(120, 9, pagedHTML), want)
	}
	r.scan("menu", rows("soup", "fish"))
	r.expectSent("menu", rows("salad", "pie"), "normal added salad; normal added pie")
}

func TestARowThatIsBackIsComparedWithHowItLeft(t *testing.T) {
	r := newRig(t, `targets: [{id: n, url: SITE/n, kind: list, alert_on: price_drop, items: {select: li, fields: {title: a, price: b}}}]`)
	page := func(middle string) string { return "<li><a>a</a><b>$5</b>" + middle + "<li><a>c</a><b>$7</b>" }
	r.scan("n", page("<li><a>b</a><b>$80</b>"))
	r.scan("n", page(""))
	r.expect("n", page("<li><a>b</a><b>$80</b>"), "low added b")
	r.scan("n", page(""))
	r.expect("n", page("<li><a>b</a><b>$60</b>"), "low added b; high modified b price 80>60")
}

func TestAHeadlineWithALaterDateIsNew(t *testing.T) {
	r := newRig(t, "channels: [{id: team, type: webhook, url: SITE/hook}]\n"+feedTarget)
	status := func(entries ...string) string {
		feed := `<rss version="2.0"><channel>`
		for _, entry := range entries {
			title, day, _ := strings.Cut(entry, " ")
			feed += "<item><title>" + title + "</title><pubDate>2026-02-" + day + "T08:00:00Z</pubDate></item>"
		}
		return feed + "</channel></rss>"
	}
	r.scan("n", status("up 11", "down 10"))
	r.expectSent("n", status("down 12", "up 11", "down 10"), "normal added down")
	r.expectSent("n", status("slow 13", "down 12", "up 11"), "normal added slow")
	r.expectSent("n", status("down 14", "slow 13", "down 12"), "normal added down")
	r.expectSent("n", status("up 15", "down 14", "slow 13"), "normal added up")
	r.expectSent("n", status("slow 16", "up 15", "down 14"), "normal added slow")
	if waiting, err := r.Store.Waiting(t.Context(), "team"); err != nil || len(waiting) != 5 {
		t.Errorf("%d wait: %v", len(waiting), err)
	}
}

func TestAHeadlineAloneMakesListsRelatedAndBothAreSent(t *testing.T) {
	const title = "关于开展冬季燃气入户安全检查的通告"
	for _, confirm := range []int{1, 2} {
		r := newRig(t, fmt.Sprintf(`
channels: [{id: team, type: webhook, url: SITE/hook}]
groups: [{id: g, spread: 2}]
defaults: {kind: list, group: g, confirm: %d, items: {select: li, fields: {title: a}}}
targets: [{id: a, url: SITE/a}, {id: b, url: SITE/b}]`, confirm))
		var last scan.Result
		for _, id := range []string{"a", "b"} {
			r.scan(id, rows(id))
			for range confirm {
				last = r.scan(id, rows(title, id))
			}
		}
		waiting, err := r.Store.Waiting(t.Context(), "team")
		if e := last.Events[0]; err != nil || len(waiting) != 3 || e.DuplicateOf != nil || e.RelatedTo == nil || e.RelatedTo.Target != "a" {
			t.Errorf("%d wait, where both and their spreading should, after %+v: %v", len(waiting), e, err)
		}
	}
}

func TestARowKeepsItsHistoryAndGetsTheCurrentLink(t *testing.T) {
	const yaml = `targets: [{id: n, url: SITE/n, kind: list, items: {select: li, fields: {title: a, url: a@href, price: b}}}]`
	page := func(visit, price int) string {
		return fmt.Sprintf(`<li><a href="/p/2?u=x%d">b</a><b>$%d</b><li><a href="/p/1?u=x%[1]d">a</a><b>$9</b>`, visit, price)
	}
	onBoth(t, yaml, func(r *rig) {
		r.scan("n", page(1, 100))
		relinked := r.expectSent("n", page(2, 100), "").Events[0]
		if relinked.Reason.EN != "only its link changed; taken for the same item as before" {
			r.Errorf("the reason is %q", relinked.Reason.EN)
		}
		if key := r.expect("n", page(3, 99), "normal modified b price 100>99").Events[0].Item; key != relinked.Item {
			r.Errorf("the key went from %q to %q", relinked.Item, key)
		}
		r.expect("n", page(4, 99), "")
		item, _, err := r.Store.ItemByKey(r.Context(), "n", relinked.Item)
		if link := item.Fields.Get("url").String(); err != nil || !strings.HasSuffix(link, "u=x4") || count(r, r.Store.Points) != 3 {
			r.Errorf("the link is %q, with %d points: %v", link, count(r, r.Store.Points), err)
		}
		r.edit(with(yaml, "overrule: [{kind: same_row}]"))
		r.expectSent("n", page(5, 99), "normal added b; normal added a")
	})
}

func TestARepairKnowsItsRowsUnderNewLinks(t *testing.T) {
	r := newRig(t, news)
	r.scan("n", rows("b", "a"))
	const redesigned = `<p><a href="/posts/c.html">c</a><p><a href="/posts/b.html">b</a><p><a href="/posts/a.html">a</a>`
	r.expectSent("n", redesigned, "normal broken")
	r.edit(strings.Replace(news, "select: li", "select: p", 1))
	r.expectSent("n", redesigned, "normal recovered; normal added c")
}

func TestAConditionOnANestedQuietNumberFiresOnTheWayIn(t *testing.T) {
	r := newRig(t, `targets: [{id: j, url: SITE/j, kind: json, fields: {lot: {select: $.lot, quiet: true}},
  when: [{if: "lot.floors[0].free < 5", level: high}]}]`)
	page := func(free int) string { return fmt.Sprintf(`{"lot":{"floors":[{"id":1,"free":%d}]}}`, free) }
	r.scan("j", page(9))
	r.expect("j", page(8), "")
	r.expect("j", page(4), "high modified lot.floors[id=1].free 8>4")
	r.expect("j", page(3), "")
	result, err := backtest.Run(t.Context(), r.Store.Reader, r.Plan(), backtest.Options{Now: r.now})
	if err != nil || result.Events != 1 || result.Differing != 0 {
		t.Errorf("the backtest gives %+v: %v", result, err)
	}
}

func TestASecondIDThatIsMadeAnewIsNoNews(t *testing.T) {
	r := newRig(t, `targets: [{id: n, url: SITE/n, kind: list, items: {select: "$[*]", fields: {id: $.i, title: $.t, row_id: $.i, owner_id: $.o}}}]`)
	page := func(first, owner int) string {
		return fmt.Sprintf(`[{"i":%d,"t":"b","o":%d},{"i":%d,"t":"a","o":1}]`, first, owner, first+1)
	}
	r.scan("n", page(10, 2))
	r.expectSent("n", page(20, 2), "")
	r.expect("n", page(30, 2), "")
	r.expect("n", page(40, 3), "normal modified b owner_id 2>3")
}
