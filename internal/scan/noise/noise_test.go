package noise_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/noise"
	"plfm-radar/internal/signal/diff"
)

var now = time.Date(2026, 3, 5, 12, 0, 0, 0, time.UTC)

// watch sifts the replies of one target in turn.
type watch struct {
	*testing.T
	extractor *extract.Extractor
	state     radar.State
	last      radar.Document
	read      int
}

func newWatch(t *testing.T, rules extract.Rules, first string) *watch {
	extractor, problems := extract.Compile(rules)
	if extractor == nil {
		t.Fatal(problems)
	}
	w := &watch{T: t, extractor: extractor}
	w.show(first)
	return w
}

func (w *watch) show(body string) []radar.Event {
	doc, old := radar.Document{URL: "https://site.example/", ContentType: "text/html; charset=utf-8", Body: []byte(body)}, w.last
	if strings.HasPrefix(body, "{") {
		doc.ContentType = "application/json"
	}
	shape := w.extractor.Shape()
	result := diff.Compare(w.state.Snapshot, w.extractor.Extract(doc, now).Snapshot, diff.Rules{Shape: shape})
	w.state.Snapshot, w.last = result.Next, doc
	if w.read++; w.read == 1 {
		return nil
	}
	sieve := noise.Sieve{
		State: &w.state, Shape: shape, Read: w.read, At: now,
		Old: func() noise.Layout { return noise.ReadLayout(old, "") },
		New: func() noise.Layout { return noise.ReadLayout(doc, "") },
	}
	sieve.Sift(result.Events)
	settled, _ := sieve.Settled()
	return append(result.Events, settled...)
}

// verdict is "news", "began" or "settled" for what would be told, else the kinds of noise.
func verdict(events []radar.Event) string {
	var kinds []string
	for _, e := range events {
		switch {
		case e.Flap != "":
			return string(e.Flap)
		case !e.Noisy:
			return "news"
		}
		for _, belief := range e.Beliefs {
			kinds = append(kinds, string(belief.Kind))
		}
	}
	slices.Sort(kinds)
	return strings.Join(slices.Compact(kinds), " ")
}

const prose = "<h1>The boathouse</h1><p>Boats may be taken out by members who have passed the swimming test, in daylight only.</p>"

func lines(text string) string {
	return prose + "<p>" + strings.ReplaceAll(text, "|", "</p><p>") + "</p>"
}

func TestLinesKnownOnSight(t *testing.T) {
	long := strings.Repeat("The crew rowed on past the weir. ", 20)
	for want, pairs := range map[string][][2]string{
		"age": {
			{"Posted an hour ago", "Posted 2 hours ago"}, {"3分钟前发布", "1小时20分钟前发布"}, {"刚刚", "昨天 12:30"}, {"昨天", "03-04"},
			{"vor 2 Stunden", "vor 3 Tagen"}, {"Oar, $49, listed 23 hours ago", "Oar, $49, listed yesterday"},
			{"By Ann, 6 days ago", "By Ann, Feb 27, 2026"}, {"Updated 9 minutes ago", "Updated just now"},
			{"A|1 hour ago|B|2 hours ago", "A|2 hours ago|B|3 hours ago"},
			{"Ann · 5m", "Ann · 2h"}, {"il y a 59 minutes", "il y a une heure"}, {"The lock opens again, 2 hours ago", "The lock opens again, 3 hours ago"},
		},
		"clock": {
			{"Generated Thu, 5 Mar 2026 10:00:01 GMT", "Generated Fri, 6 Mar 2026 09:10:00 GMT"}, {"10:00:01", "10:05:09"},
			{"现在是2026年3月4日 星期三 10:00:01", "现在是2026年3月5日 星期四 8:00:00"}, {"Rendered in 12ms", "Rendered in 130.5ms"},
			{"Last updated: March 3, 2026", "Last updated: March 5, 2026"}, {"页面耗时 0.02 秒", "页面耗时 0.31 秒"},
			{"更新时间：2026-01-05 10:00", "更新时间：2026-01-05 10:30"},
			{"Wednesday, March 4, 2026", "Thursday, March 5, 2026"}, {"距开赛还有 12 天", "距开赛还有 11 天"},
			{"Bidding ends in 2 days 00:14:15", "Bidding ends in 1 days 23:04:11"}, {"40 minutes left", "10 minutes left"},
			{"3-5 10:31, processed in 0.03 seconds, 12 queries", "3-5 10:41, processed in 0.04 seconds, 13 queries"},
		},
		"counter": {
			{"Visitor number 998", "Visitor number 1,204"}, {"1 reply · 9 views", "2 replies · 1.2k views"}, {"No comments", "1 comment"},
			{"阅读 9999 评论 5", "阅读 1.2万 评论 6"}, {"浏览次数：12", "浏览次数：13"}, {"已有12人浏览", "已有15人浏览"},
			{"Views|5|Replies|7", "Views|7|Replies|9"}, {"12|votes", "13|votes"}, {long + "Votes: 4", long + "Votes: 5"},
			{"Points: 4 # Comments: 1", "Points: 9 # Comments: 2"},
			{"Moorings are free for a year [8 replies]", "Moorings are free for a year [10 replies]"},
			{"12 points · 3 comments", "15 points · 4 comments"}, {"👍 12 💬 3", "👍 14 💬 5"}, {"Просмотров: 12", "Просмотров: 15"},
			{"下载次数：12", "下载次数：15"}, {"3 Antworten", "4 Antworten"}, {"It has been accessed 12 times.", "It has been accessed 15 times."},
		},
		"token": {
			{"Request ID: 9f3a77c1", "Request ID: b20c4e1d"}, {"Ref 0b9c1f2e-77aa-4c1d-9e10-3f5a6b7c8d9e", "Ref 1c8d2e3f-1204-4d2e-8f21-4a6b7c8d9e0f"},
		},
		"badge": {
			{"Regatta results NEW", "Regatta results"}, {"【新】赛艇比赛结果", "赛艇比赛结果"}, {"Regatta|New", "Regatta"}, {"赛艇比赛结果new", "赛艇比赛结果"},
			{"NEW FAQ on moorings", "FAQ on moorings"}, {"Fees NEW PDF", "Fees PDF"},
		},
		"order": {{"Oars are kept in the shed|Keys hang by the door|Rope is in the loft", "Rope is in the loft|Keys hang by the door|Oars are kept in the shed"}},
		"news": {
			{"Entries close in 30 days", "Entries close in 3 days"}, {"3 seats left", "2 seats left"}, {"March 20, 2026", "March 21, 2026"},
			{"Version v1.2.3", "Version v1.2.4"}, {"Opens at 09:00", "Opens at 10:00"}, {"Deadline|2026-03-05 12:00:00", "Deadline|2026-03-05 18:00:00"},
			{"请于5日前提交", "请于9日前提交"}, {"Last updated: May 1, 2024", "Last updated: June 2, 2025"}, {"Closed today", "Closed tomorrow"},
			{"Last outage 30 days ago", "Last outage 2 minutes ago"}, {"Oar, $49, 3 views", "Oar, $45, 4 views"}, {"5 views 3 seats", "6 views 2 seats"},
			{"Seats 7 Views 5", "Seats 6 Views 5"}, {"Seats|7|Views|5", "Seats|6|Views|5"}, {"Rovers 45 points", "Rovers 48 points"},
			{"Commit 9f3a77c1b20c4e1d", "Commit b20c4e1d9f3a77c1"}, {"Condition|New", "Condition|Used"}, {"Condition|Used", "Condition|New"},
			{"Office: YORK", "Office: NEW YORK"}, {"库存 5 浏览 7", "库存 4 浏览 8"},
			{"Monday|open|Tuesday|closed", "Monday|closed|Tuesday|open"}, {long + "Votes: 4", "Late. " + long + "Votes: 5"},
		},
	} {
		for _, pair := range pairs {
			if got := verdict(newWatch(t, extract.Rules{}, lines(pair[0])).show(lines(pair[1]))); got != want {
				t.Errorf("%q to %q: got %q, want %q", pair[0], pair[1], got, want)
			}
		}
	}
}

func TestLayoutTellsMenusAndShufflesFromContent(t *testing.T) {
	links := func(names string) (out string) {
		for name := range strings.FieldsSeq(names) {
			out += fmt.Sprintf(`<li><a href="/%s">%s</a></li>`, name, name)
		}
		return "<ul>" + out + "</ul>"
	}
	card := func(name, price string) string {
		return "<div><h3>" + name + "</h3><p>" + price + "</p><p>Hire</p></div>"
	}
	const main = "<main>" + prose + "</main>"
	for _, test := range []struct{ want, old, fresh string }{
		{"menu", "<nav>" + links("Home Fleet") + "</nav>" + main, "<nav>" + links("Home Boats Shop") + "</nav>" + main},
		{"menu", main + "<footer>© 2025 The club</footer>", main + "<footer>© 2026 The club</footer>"},
		{"menu", links("Home Fleet Map") + "<div>" + prose + "</div>", links("Home Fleet Map Shop") + "<div>" + prose + "</div>"},
		{"menu", prose + links("About Jobs Map") + "© 2025", prose + links("About Jobs Map Shop") + "© 2026"},
		{"news", "<div>" + prose + "</div>" + links("Cook Porter Guide"), "<div>" + prose + "</div>" + links("Cook Porter Guide Clerk")},
		{"menu", main + "<aside><h3>Popular</h3>" + links("Oars Knots") + "</aside>", main + "<aside><h3>Popular</h3>" + links("Tides") + "</aside>"},
		{"news", main + "<aside><h3>Notices</h3>" + links("Oars Knots") + "</aside>", main + "<aside><h3>Notices</h3>" + links("Tides") + "</aside>"},
		{"news", "<header>Open as usual</header>" + main, "<header>Closed for flooding</header>" + main},
		{"news", main + "<footer>Call 555 0100</footer>", main + "<footer>Call 555 0199</footer>"},
		{"news", prose + links("Skiff Punt Canoe"), prose + links("Skiff Punt Canoe Kayak")},
		{"order", prose + card("Skiff", "$5") + card("Punt", "$7"), prose + card("Punt", "$7") + card("Skiff", "$5")},
		{"news", prose + card("Skiff", "$5") + card("Punt", "$7"), prose + card("Skiff", "$7") + card("Punt", "$5")},
		{"order", prose + "<p>Thanks to Ann Lee, Bo, Cy.", prose + "<p>Thanks to Cy, Ann Lee, Bo."},
		{"order", prose + "<p><a href=a>ash</a> <a href=o>oak</a>", prose + "<p><a href=o>oak</a> <a href=a>ash</a>"},
		{"news", prose + "<p>Winners: Ann, Bo, Cy", prose + "<p>Winners: Cy, Ann, Bo"},
		{"news", prose + "<p>Mon Ann, Tue Bo, Wed Cy", prose + "<p>Mon Cy, Tue Ann, Wed Bo"},
		{"news", prose + "<p>Ann beat Bo", prose + "<p>Bo beat Ann"},
		{"news", prose + "<ol><li>Ann<li>Bo<li>Cy</ol>", prose + "<ol><li>Bo<li>Ann<li>Cy</ol>"},
		{"news", prose + "<h2>Free</h2><p>Skiff<p>Punt<h2>Taken</h2><p>Canoe", prose + "<h2>Free</h2><p>Skiff<h2>Taken</h2><p>Punt<p>Canoe"},
	} {
		if got := verdict(newWatch(t, extract.Rules{}, test.old).show(test.fresh)); got != test.want {
			t.Errorf("%s\nto %s: got %q, want %q", test.old, test.fresh, got, test.want)
		}
	}
}

func TestMembersKnownOnSight(t *testing.T) {
	for _, test := range []struct{ want, name, old, fresh string }{
		{"clock", "timeStamp", `"2025-08-22T03:47:22.011Z"`, `"2025-08-22T04:15:02.426Z"`},
		{"clock", "t", "1772711000", "1772712000"},
		{"clock", "took", "4", "19"},
		{"counter", "viewCount", "4", "19"},
		{"token", "request_id", `"a81f3c99"`, `"77b0e2d4"`},
		{"token", "image", `"/a.png?sig=a81f"`, `"/a.png?sig=77b0"`},
		{"token", "accessToken", `"eyJhbGc.eyJzdWI1.c2ln"`, `"eyJhbGc.eyJuYW1lIjo.b3RoZXI="`},
		{"clock", "prices", `{"generated":"2025-08-22 03:47"}`, `{"generated":"2025-08-22 04:15"}`},
		{"news", "session", `"morning"`, `"evening"`},
		{"age", "posted", `"1小时前"`, `"2小时前"`},
		{"badge", "isNew", "true", "false"},
		{"order", "tags", `["oak","ash"]`, `["ash","oak"]`},
		{"counter", "posts", `[{"by":"Ann","likes":1}]`, `[{"by":"Ann","likes":2}]`},
		{"news", "posts", `[{"by":"Ann","likes":1}]`, `[{"by":"Bo","likes":2}]`},
		{"news", "ranking", `["oak","ash"]`, `["ash","oak"]`},
		{"news", "score", `[1,2]`, `[2,1]`},
		{"news", "expires_at", "1772711000", "1772712000"},
		{"news", "time", `"09:00"`, `"10:00"`},
		{"news", "sha", `"9f3a77c1b20c4e1d"`, `"b20c4e1d9f3a77c1"`},
		{"news", "stock", "4", "19"},
	} {
		doc := func(value string) string { return fmt.Sprintf(`{"name":"x",%q:%s}`, test.name, value) }
		if got := verdict(newWatch(t, extract.Rules{Kind: radar.KindJSON}, doc(test.old)).show(doc(test.fresh))); got != test.want {
			t.Errorf("%s from %s to %s: got %q, want %q", test.name, test.old, test.fresh, got, test.want)
		}
	}
}

func TestWhatTheUserNamedIsNoCounter(t *testing.T) {
	w := newWatch(t, extract.Rules{Fields: []extract.Field{{Name: "views", Select: "b"}}}, "<b>0 views</b>")
	for n := 1; n < 10; n++ {
		if got := verdict(w.show(fmt.Sprintf("<b>%d views</b>", n))); got != "news" {
			t.Fatalf("change %d: %s", n, got)
		}
	}
}

func TestAFieldOfRowsIsAStampOnlyIfMostRowsRenewIt(t *testing.T) {
	for _, test := range []struct{ want, name, old, fresh string }{
		{"clock", "updated", "10:00 10:00 10:00", "10:05 10:05 10:05"},
		{"news", "updated", "10:00 10:00 10:00", "10:00 10:05 10:00"},
		{"news", "views", "1 2 3", "4 5 6"},
	} {
		rows := func(values string) string {
			var rows []string
			for i, value := range strings.Fields(values) {
				rows = append(rows, fmt.Sprintf(`{"t":"Boat %d","v":%q}`, i, value))
			}
			return `{"rows":[` + strings.Join(rows, ",") + "]}"
		}
		fields := []extract.Field{{Name: "title", Select: "$.t"}, {Name: test.name, Select: "$.v"}}
		rules := extract.Rules{Kind: radar.KindList, Items: &extract.Items{Select: "$.rows[*]", Fields: fields}}
		if got := verdict(newWatch(t, rules, rows(test.old)).show(rows(test.fresh))); got != test.want {
			t.Errorf("%s to %s: got %q, want %q", test.name, test.fresh, got, test.want)
		}
	}
}

func TestNoiseInTheTitlesAndTextsOfRows(t *testing.T) {
	for _, test := range []struct{ want, name, old, fresh string }{
		{"badge", "title", "Boat Nnew", "Boat N"},
		{"badge", "title", "Boat N", "[置顶]Boat N"},
		{"badge", "title", "Boat N Updated", "Boat N"},
		{"news", "title", "Boat N", "Boat N Updated"},
		{"news", "title", "Boat N (sold)", "Boat N"},
		{"counter", "content", "Boat N. Kudos: 4, Replies: 1", "Boat N. Kudos: 9, Replies: 2"},
		{"counter", "content", "Boat N. 3 posts - 2 participants", "Boat N. 4 posts - 3 participants"},
		{"news", "content", "Boat N. Seats: 4, Replies: 1", "Boat N. Seats: 3, Replies: 2"},
		{"news", "content", "Boat N. Depth: 4", "Boat N. Depth: 9"},
	} {
		rows := func(text string) string {
			var rows []string
			for _, id := range []string{"a", "b", "c"} {
				rows = append(rows, fmt.Sprintf(`{"id":%q,"v":%q}`, id, strings.Replace(text, "N", id, 1)))
			}
			return `{"rows":[` + strings.Join(rows, ",") + "]}"
		}
		fields := []extract.Field{{Name: "id", Select: "$.id"}, {Name: test.name, Select: "$.v"}}
		rules := extract.Rules{Kind: radar.KindList, Items: &extract.Items{Select: "$.rows[*]", Fields: fields}}
		if got := verdict(newWatch(t, rules, rows(test.old)).show(rows(test.fresh))); got != test.want {
			t.Errorf("%s to %s: got %q, want %q", test.old, test.fresh, got, test.want)
		}
	}
}

// timeline gives the verdict on each value in turn, with a dash for no event.
func timeline(w *watch, page func(string) string, values string) string {
	var got []string
	for value := range strings.FieldsSeq(values) {
		v := verdict(w.show(page(value)))
		if v == "" {
			v = "-"
		}
		got = append(got, v)
	}
	return strings.Join(got, " ")
}

func TestBeliefsAreLearnedAndLapse(t *testing.T) {
	const told = "news news news news news "
	for _, test := range []struct{ line, values, want string }{
		{"Served by node %s", "1 2 3 4 5 6 7 7 7 7 8", told + "restless restless - - - news"},
		{"Hire costs $%s", "1 2 3 4 5 6 7", told + "news news"},
		{"剩余%s个名额", "1 2 3 4 5 6 7", told + "news news"},
		{"Entries close, deadline 2026-04-0%s", "1 2 3 4 5 6 7", told + "news news"},
		{"The river is %s", "high 0 high 0 high ice high 0 0 0 0 0 0 0 high", "news news began flapping flapping news flapping flapping - - - - - settled news"},
		{"Gate %s", "1 0 1 0 1 0 1 0 2", "news news began flapping flapping flapping flapping flapping news"},
		{"The river is %s", "high high high high high 0 0 0 0 0 high", "news - - - - news - - - - news"},
		{"Hire costs $%s", "1 0 1 0 1 0 0 0 0 1", "news news news began flapping flapping - - - news"},
		{"Hire costs $%s", "1 1 0 0 1 1 0 0 1", "news - news - news - news - news"},
	} {
		page := func(value string) string { return lines(fmt.Sprintf(test.line, value)) }
		if got := timeline(newWatch(t, extract.Rules{}, page("0")), page, test.values); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.line, got, test.want)
		}
	}
}

func TestAnArrayOfPricesIsNeverRestless(t *testing.T) {
	page := func(n string) string { return fmt.Sprintf(`{"offers":[{"node":%s,"price":%[1]s}]}`, n) }
	got := timeline(newWatch(t, extract.Rules{Kind: radar.KindJSON}, page("0")), page, "1 2 3 4 5 6 7")
	if strings.Contains(got, "restless") {
		t.Errorf("got %s", got)
	}
}

func TestOneRestlessFigureMutesNoOther(t *testing.T) {
	page := func(values string) string { return lines("Node|" + strings.Replace(values, ",", "|Depth|", 1)) }
	got := timeline(newWatch(t, extract.Rules{}, page("0,50")), page, "1,50 2,50 3,50 4,50 5,50 6,50 7,60")
	if !strings.HasSuffix(got, "restless news") {
		t.Errorf("got %s", got)
	}
}

func TestASeedLastsWhileItsPlaceGoesOnChanging(t *testing.T) {
	page := func(value string) string { return fmt.Sprintf(`{"node":%s,"price":%s}`, value[:1], value[1:]) }
	for values, want := range map[string]string{"35 45 56": "restless restless news", "25 35": "- news"} {
		first := newWatch(t, extract.Rules{Kind: radar.KindJSON}, page("14"))
		w := newWatch(t, extract.Rules{Kind: radar.KindJSON}, page("25"))
		places := noise.Restless(first.state.Snapshot, w.state.Snapshot, w.extractor.Shape(), now)
		noise.Seed(&w.state, places, 1)
		if got := timeline(w, page, values); got != want || !slices.Equal(places, []string{"node"}) {
			t.Errorf("%s: got %q, want %q; seeded %q", values, got, want, places)
		}
	}
}

func TestARealChangeIsShownWithoutTheNoiseBesideIt(t *testing.T) {
	w := newWatch(t, extract.Rules{}, lines("Posted 1 hour ago|Boats out: 3"))
	e := w.show(lines("Posted 2 hours ago|Boats out: 4"))[0]
	kinds := noise.LineKinds(e)
	if e.Noisy || !slices.Equal(kinds, []string{"Boats out: …"}) {
		t.Fatalf("noisy is %v, and the kinds of line are %q", e.Noisy, kinds)
	}
	if !noise.OnlyLines(e, kinds) || noise.OnlyLines(e, []string{"Boats in: …"}) {
		t.Error("its kind of line is not told from another")
	}
	held := []radar.Belief{{Kind: radar.BeliefAge, Place: "Posted …"}}
	if got := noise.Held(w.state, w.read, now, nil); !slices.Equal(got, held) {
		t.Errorf("held: %v", got)
	}
	if got := noise.Held(w.state, w.read, now.AddDate(0, 0, 8), nil); len(got) > 0 {
		t.Errorf("still held: %v", got)
	}
}

func TestAValueThatReadsLikeABadgeIsShown(t *testing.T) {
	e := newWatch(t, extract.Rules{}, lines("Condition|Used")).show(lines("Condition|New"))[0]
	if hunks := diff.Lines(diff.News(e)); len(hunks) != 1 || !slices.Equal(hunks[0].New, []string{"New"}) {
		t.Errorf("the news is %v", hunks)
	}
}

func BenchmarkAnEditOfALongPage(b *testing.B) {
	var text strings.Builder
	for i := range 800 {
		fmt.Fprintf(&text, "%d. %s\n", i, strings.Repeat("We keep what you give us for as long as it is needed. ", 6))
	}
	old := radar.Text(text.String())
	fresh := radar.Text(strings.ReplaceAll(text.String(), "00. We keep", "00. We sell"))
	for b.Loop() {
		sieve := noise.Sieve{State: &radar.State{}, Shape: radar.Shape{WholePage: true}, At: now}
		sieve.Sift([]radar.Event{{Type: radar.Modified, Field: radar.FieldText, Old: old, New: fresh}})
	}
}
