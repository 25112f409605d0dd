package diff_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

var today = time.Date(2026, 6, 30, 12, 0, 0, 0, time.UTC)

// board reads rows such as "title /link id=7 on=3 body=x", where on is a day of March.
func board(rows string) (s radar.Snapshot) {
	for row := range strings.SplitSeq(rows, ",") {
		words := strings.Fields(row)
		item := radar.Item{Key: words[0]}
		item.Fields.Set("title", radar.Text(words[0]))
		for _, word := range words[1:] {
			switch name, value, _ := strings.Cut(word, "="); name {
			case "id":
				item.Fields.Set("id", radar.Text(value))
				item.Key = value
			case "body":
				item.Fields.Set("content", radar.Text(value))
			case "on":
				day, _ := time.Parse("2006-01-2", "2026-03-"+value)
				item.Fields.Set("published_at", radar.Date(day))
				item.Notes = map[string]radar.Note{"published_at": {Date: radar.LooseDate{From: day, To: day.AddDate(0, 0, 1)}}}
			default:
				item.Fields.Set("url", radar.Text(word))
				item.Key = word
			}
		}
		s.Items = append(s.Items, item)
	}
	return s
}

func boardRules(kind radar.Kind, rows string) diff.Rules {
	keys := []string{"title"}
	if strings.Contains(rows, "/") {
		keys = []string{"url", "title"}
	}
	if strings.Contains(rows, " id=") {
		keys = []string{"id", "url", "title"}
	}
	traits := map[string]radar.Trait{"published_at": {Type: radar.TypeDate}}
	return diff.Rules{Shape: radar.Shape{Kind: kind, KeyFields: keys, ItemFields: traits}, Now: today}
}

// news lists the last scan's events by title, without expiries and new addresses. An old row is "old".
func news(rules diff.Rules, scans string) (string, diff.Result) {
	var result diff.Result
	for rows := range strings.SplitSeq(scans, "|") {
		result = diff.Compare(result.Next, board(rows), rules)
	}
	var lines []string
	for _, e := range result.Events {
		switch {
		case e.Type == radar.Expired, e.Believes(radar.SameLink, nil), e.Field == "id", e.Field == "published_at":
		case e.Believes(radar.OldRow, nil):
			lines = append(lines, "old "+e.Title)
		default:
			lines = append(lines, strings.TrimSpace(fmt.Sprint(e.Type, " ", e.Title, " ", e.Field)))
		}
	}
	return strings.Join(lines, "; "), result
}

func TestRowsAreKnownByEvidence(t *testing.T) {
	const one, two, three = "a81f02c977d3", "5be6c0a1d94f", "0c7d3e91ab56"
	for name, c := range map[string]struct{ scans, want string }{
		"session in the query":   {"b /r?n=2&s=1x, a /r?n=1&s=1x | c /r?n=3&s=2y, b /r?n=2&s=2y, a /r?n=1&s=2y", "added c"},
		"session in the path":    {"b /ONE/2, a /ONE/1 | c /TWO/3, b /TWO/2, a /TWO/1", "added c"},
		"session of a lone row":  {"a /1;jsessionid=ONE | a /1;jsessionid=TWO", ""},
		"position in the query":  {"b /2?p=1, a /1?p=2 | c /3?p=1, b /2?p=2, a /1?p=3", "added c"},
		"position in a segment":  {"b /2/at=r_1, a /1/at=r_2 | c /3/at=r_1, b /2/at=r_2, a /1/at=r_3", "added c"},
		"position in the path":   {"b /1/x, a /2/y | c /1/z, b /2/x, a /3/y", "added c"},
		"one position moves":     {"c /3?p=1, b /2?p=2, a /1?p=3 | c /3?p=1, a /1?p=2", "removed b"},
		"one signature renewed":  {"b /2?s=ONE, a /1?s=TWO | b /2?s=ONE, a /1?s=THREE", ""},
		"position for an id":     {"c id=1, b id=2, a id=3 | d id=1, c id=2, b id=3, a id=4", "added d"},
		"retitled in a session":  {"c /3?s=ONE, b /2?s=ONE, a /1?s=ONE | C /3?s=TWO, b /2?s=TWO, a /1?s=TWO", "modified C title"},
		"namesakes in a session": {"n /3?s=ONE, b /2?s=ONE, a /1?s=ONE | n /4?s=TWO, n /3?s=TWO, b /2?s=TWO, a /1?s=TWO", "added n"},
		"another link style":     {"b /?p=2, a /?p=1 | c /post/c, b /post/b, a /post/a", "added c"},
		"new words beside an id": {"b /7/old-bridge, a /6/mill | b /7/the-bridge-reopens, a /6/mill", ""},
		"a slip corrected":       {"b /brigde, a /mill | b /bridge, a /mill", ""},
		"moved, with its date":   {"b /x on=2, a /y on=1 | b /elsewhere on=2, a /y on=1", ""},
		"new ids":                {"b id=ONE, a id=TWO | c id=7, b id=THREE, a id=8", "added c"},
		"new id, same link":      {"b /2 id=1 | B /2 id=2", "modified B title"},
		"dates of the build":     {"b /2 on=1, a /1 on=1 | c /3 on=5, b /2 on=5, a /1 on=5", "added c"},
		"a date put off":         {"b /2 on=9, a /1 on=1 | b /2 on=12, a /1 on=1", ""},

		"a namesake pushes the old one out": {"b /2, a /1, n /0 | n /3, b /2, a /1", "added n"},
		"on the same day":                   {"b /2 on=1, a /1 on=1, n /0 on=1 | n /3 on=1, b /2 on=1, a /1 on=1", "added n"},
		"a namesake in its place":           {"n /5, a /1 | n /9, a /1", "added n; removed n"},
		"one new id":                        {"n id=5, b id=2, a id=1 | n id=9, b id=2, a id=1", "added n; removed n"},
		"a later date":                      {"b /s on=2, a /t on=1 | a /t on=3, b /s on=2", "added a"},
		"the next issue":                    {"b /41/b, a /41/a | b /42/b, a /42/a", "added b; added a"},
		"the next issue by parameter":       {"b /b?no=41, a /a?no=41 | b /b?no=42, a /a?no=42", "added b; added a"},
		"the next release's files":          {"b /b-old.zip, a /a-old.zip | b /b-new.zip, a /a-new.zip", "added b; added a"},
		"a replaced attachment":             {"b /fees.pdf id=2, a /1 id=1 | b /fees-new.pdf id=2, a /1 id=1", "modified b url"},
		"one title for all":                 {"n /ONE, n /TWO | n /THREE, n /x", "added n; added n"},
	} {
		t.Run(name, func(t *testing.T) {
			scans := strings.NewReplacer("ONE", one, "TWO", two, "THREE", three).Replace(c.scans)
			if got, _ := news(boardRules(radar.KindList, scans), scans); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestWhatVariesIsRemembered(t *testing.T) {
	const first = "c /3?s=1x, b /2?s=1x, a /1?s=1x | c /3?s=2x, b /2?s=2x, a /1?s=2x"
	rules := boardRules(radar.KindList, first)
	_, result := news(rules, first)
	if e := result.Events[0]; len(result.Events) != 3 || e.Item != "/3?s=1x" || !e.Believes(radar.SameRow, nil) {
		t.Errorf("at first: %+v", result.Events)
	}
	_, result = news(rules, first+"| c /3?s=3x, b /2?s=3x, a /1?s=3x")
	row := result.Next.Items[0]
	if result.Changed || !result.Dirty || len(result.Renewed) != 3 || row.Key != "/3?s=1x" || row.Fields.Get("url").String() != "/3?s=3x" {
		t.Errorf("then: %+v", result)
	}
	if _, result = news(rules, first+"| c /3?s=3x, a /1?s=3x | c /3?s=4x, b /2?s=4x, a /1?s=4x"); told(result) != "added /2?s=1x" {
		t.Errorf("a row that is back: %s", told(result))
	}
	const named = "a /1;jsessionid=a81f02c977d3 | a /1;jsessionid=5be6c0a1d94f | a /1;jsessionid=0c7d3e91ab56"
	if _, result = news(rules, named); result.Changed {
		t.Errorf("a session by its name: %s", told(result))
	}
	rules.Overruled = radar.Overruled{{Kind: radar.SameRow}}
	if got, _ := news(rules, first); got != "added c; added b; added a" {
		t.Errorf("overruled: %s", got)
	}
}

func TestOrderInTime(t *testing.T) {
	for name, c := range map[string]struct{ scans, want string }{
		"withdrawn near the top":      {"e on=9, d on=8, c on=7, b on=6 | e on=9, c on=7, b on=6, a on=5", "old a; removed d"},
		"the newest withdrawn":        {"e on=9, d on=8, c on=7 | d on=8, c on=7, b on=6", "old b; removed e"},
		"the oldest withdrawn":        {"e on=9, d on=8, c on=7 | e on=9, d on=8, b on=6", "old b; removed c"},
		"lengthened":                  {"d on=8, c on=7 | e on=9, d on=8, c on=7, b on=2, a on=1", "added e; old b; old a"},
		"lengthened, oldest first":    {"c on=7, d on=8 | a on=1, b on=2, c on=7, d on=8, e on=9", "old a; old b; added e"},
		"dated back, in the middle":   {"d on=8, c on=7, a on=1 | d on=8, c on=7, b on=2, a on=1", "added b"},
		"pinned above one day's rows": {"p on=1, d on=9, c on=9, b on=9 | p on=1, e on=9, d on=9, c on=9", "added e"},
		"two pinned above two days": {
			"p on=1, q on=2, d on=9, c on=8, b on=8, a on=8 | p on=1, q on=2, d on=9, b on=8, a on=8, z on=7", "old z; removed c",
		},
		"pinned, and all the rest new":  {"p on=1, c on=8, b on=7, a on=6 | p on=1, f on=9, e on=9, d on=9", "added f; added e; added d"},
		"an old row unpinned":           {"p on=1, e on=9, d on=8, c on=7 | e on=9, d on=8, c on=7, b on=6", "old b"},
		"a recent pinned row withdrawn": {"p on=7, e on=9, d on=8, c on=6 | e on=9, d on=8, c on=6, b on=5", "old b; removed p"},
		"lengthened, undated":           {"d, c | e, d, c, b, a", "added e; old b; old a"},
		"filled up, undated":            {"d, c, b | e, d, c, b | e, c, b, a", "old a; removed d"},
		"appended, undated":             {"d, c, b | d, c, b, y, x", "added y; added x"},
		"one appended to a known end":   {"d, c | e, d, c | e, d, c, x", "added x"},
		"by the alphabet":               {"c, d | a, c, d, x, y", "added a; added x; added y"},
		"in no order":                   {"d, c, b | d, x, c, y, b | e, d, x, c, y, b, z, a", "added e; added z; added a"},
	} {
		t.Run(name, func(t *testing.T) {
			if got, _ := news(boardRules(radar.KindList, c.scans), c.scans); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
	for scans, want := range map[string]string{
		"d, c, b | c, b, a":       "added a; removed d",
		"e, d, c, b | e, c, b, a": "added a; removed d",
	} {
		if got, _ := news(boardRules(radar.KindFeed, scans), scans); got != want {
			t.Errorf("the undated feed %s: got %q, want %q", scans, got, want)
		}
	}
	const agenda = "c on=20, d on=25 | a on=10, b on=12, c on=20, d on=25"
	rules := boardRules(radar.KindList, agenda)
	rules.Now = time.Date(2026, 3, 5, 0, 0, 0, 0, time.UTC)
	if got, _ := news(rules, agenda); got != "added a; added b" {
		t.Errorf("dates that lie ahead: got %q", got)
	}
}

func TestJSONRowsKeepTheirFirstID(t *testing.T) {
	for name, c := range map[string]struct{ scans, want string }{
		"in an array": {
			`{"j":[{"id":"a1","at":{"town":"x","n":1}},{"id":"a2","at":{"town":"y","n":2}}]}
			{"j":[{"id":"b1","at":{"town":"y","n":2}},{"id":"b2","at":{"town":"x","n":1}}]}
			{"j":[{"id":"c1","at":{"town":"x","n":5}},{"id":"c2","at":{"town":"y","n":2}}]}`, "modified j[id=a1].at.n 1>5",
		},
		"with a second id": {
			`{"j":[{"id":"a1","p":{"town":"x","objectid":1,"bid":5}},{"id":"a2","p":{"town":"y","objectid":2,"bid":6}}]}
			{"j":[{"id":"b1","p":{"town":"x","objectid":3,"bid":7}},{"id":"b2","p":{"town":"y","objectid":4,"bid":8}}]}`,
			"modified j[*] a1>b1; modified j[id=a1].p.bid 5>7; modified j[id=a2].p.bid 6>8",
		},
		"as keys": {
			`{"j":{"501":{"name":"x","n":1},"502":{"name":"y","n":2}}}
			{"j":{"601":{"name":"x","n":1},"602":{"name":"y","n":3},"603":{"name":"z"}}}`,
			`modified j[*] 501>601; modified j.502.n 2>3; added j.603 >{"name":"z"}`,
		},
		"as the document's keys": {
			`{"501":{"name":"x"},"502":{"name":"y"}}
			{"601":{"name":"y"},"602":{"name":"x"}}`, "modified [*] 502>601",
		},
		"beside a name": {
			`{"j":[{"uuid":"a1","name":"x","n":1},{"uuid":"a2","name":"y","n":2}]}
			{"j":[{"uuid":"b1","name":"x","n":1},{"uuid":"b2","name":"y","n":3}]}`, "modified j[*] a1>b1; modified j[name=y].n 2>3",
		},
		"the id of something else": {
			`{"j":[{"name":"x","commit_id":1},{"name":"y","commit_id":2}]}
			{"j":[{"name":"x","commit_id":3},{"name":"y","commit_id":4}]}`,
			"modified j[name=x].commit_id 1>3; modified j[name=y].commit_id 2>4",
		},
		"in an array that is one value": {
			`{"jobs":[{"job_id":1,"t":"x"},{"job_id":2,"t":"y"}]}
			{"jobs":[{"job_id":3,"t":"x"},{"job_id":4,"t":"y"}]}
			{"jobs":[{"job_id":5,"t":"x"},{"job_id":6,"t":"y"}]}`, "",
		},
		"years are no ids": {
			`{"j":{"2024":"x","2025":"y"}}
			{"j":{"2026":"x","2027":"y"}}`, "added j.2026 >x; added j.2027 >y; removed j.2024 x>; removed j.2025 y>",
		},
		"one new id is a new row": {
			`{"j":[{"id":1,"name":"x"},{"id":2,"name":"y"}]}
			{"j":[{"id":1,"name":"x"},{"id":3,"name":"y"}]}`, `added j[id=3] >{"id":3,"name":"y"}; removed j[id=2] {"id":2,"name":"y"}>`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			var result diff.Result
			for document := range strings.Lines(c.scans) {
				result = diff.Compare(result.Next, page(t, document), diff.Rules{Shape: radar.Shape{WholeJSON: true}})
			}
			if got := told(result); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAPriceInAnotherCurrencyIsAChange(t *testing.T) {
	priced := func(currency string) radar.Snapshot {
		s := board("kettle")
		s.Items[0].Fields.Set("price", radar.Int(49))
		s.Items[0].Notes = map[string]radar.Note{"price": {Currency: currency}}
		return s
	}
	rules := diff.Rules{Shape: radar.Shape{ItemFields: map[string]radar.Trait{"price": {Type: radar.TypePrice}}}}
	for currency, want := range map[string]string{"GBP": "modified kettle currency USD>GBP", "USD": "", "": ""} {
		if got := told(diff.Compare(priced("USD"), priced(currency), rules)); got != want {
			t.Errorf("%q: got %q, want %q", currency, got, want)
		}
	}
}
