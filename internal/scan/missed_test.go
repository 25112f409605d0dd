package scan_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"
)

func episode(file string) string {
	return `<rss version="2.0"><channel><item><guid>1</guid><title>Tides</title><link>https://radio.example/1</link>` +
		`<enclosure type="audio/mpeg" url="` + file + `"/></item></channel></rss>`
}

func TestAReplacedEnclosureIsToldAndItsAddressIsNot(t *testing.T) {
	r := newRig(t, feedTarget)
	for _, same := range []string{
		"https://cdn.example/show/tides.mp3",
		"http://cdn2.example/show/tides.mp3?Expires=1790000000&amp;Signature=a81f02c977d3",
		"https://count.example/redirect.mp3/stats.example/e/X12/cdn.example/show/tides.mp3",
		"https://count.example/play/7/https%3A%2F%2Fcdn.example%2Fshow%2Ftides.mp3",
		"https://cdn.example/5be6c0a1d94f0c7d3e91ab56/show/tides.mp3",
	} {
		r.expect("n", episode(same), "")
	}
	r.expect("n", episode("https://cdn.example/show/tides-2.mp3"), "normal modified Tides attachment show/tides.mp3>show/tides-2.mp3")
	for _, name := range []string{"a81f02c977d35be6c0a1d94f.mp3", "0c7d3e91ab565be6c0a1d94f.mp3", "get?id=7", "get?id=8"} {
		if result := r.scan("n", episode("https://cdn.example/"+name)); sent(result) == "" {
			t.Errorf("%s: %q", name, told(result))
		}
	}
}

func numberedFeed(numbers ...int) string {
	feed := `<rss version="2.0"><channel>`
	for _, n := range numbers {
		feed += fmt.Sprintf("<item><guid>urn:%d</guid><title>%c</title></item>", n, "?qwertyu"[n])
	}
	return feed + "</channel></rss>"
}

func TestARowAtTheEndOfAnUndatedFeedIsOldOnlyOnEvidence(t *testing.T) {
	r := newRig(t, feedTarget)
	r.scan("n", numberedFeed(1, 2, 3, 4, 5))
	r.expect("n", numberedFeed(1, 2, 4, 5, 6), "normal added y; normal removed e")
	r = newRig(t, feedTarget)
	r.scan("n", numberedFeed(6, 5, 4, 3, 2))
	r.expect("n", numberedFeed(6, 5, 3, 2, 1), "low added q; normal removed r")
}

func TestANoticeIssuedAgainTheSameDayIsTold(t *testing.T) {
	const dated = `targets: [{id: n, url: SITE/n, kind: list, items: {select: li, fields: {title: a, url: a@href, published_at: i}}}]`
	board := func(link string) string {
		return `<li><a href="` + link + `">Water</a><i>2026-03-04</i><li><a href="/n/7">Roads</a><i>2026-03-02</i>` +
			`<li><a href="/n/6">Parks</a><i>2026-03-01</i>`
	}
	for _, c := range []struct {
		was, now string
		isNew    bool
	}{
		{"/n/8", "/n/9", true}, {"/read?id=8", "/read?id=9", true}, {"/n/water", "/n/water-2", true}, {"/n/c41e", "/n/9fb7", true},
		{"/n/8/watre", "/n/8/water", false}, {"/n/8", "/n/8?from=top10", false},
	} {
		r := newRig(t, dated)
		r.scan("n", board(c.was))
		if got := sent(r.scan("n", board(c.now))); strings.Contains(got, "added Water") != c.isNew {
			t.Errorf("%s to %s: sent %q", c.was, c.now, got)
		}
	}
}

func TestAStatusWithNoIncidentsThatTurnsToErrorHasChanged(t *testing.T) {
	r := newRig(t, document)
	r.scan("w", `{"status":"ok","incidents":[]}`)
	r.expect("w", `{"status":"error","message":"too many requests"}`, "")
	r.expect("w", `{"status":"error","incidents":[]}`, "normal modified status ok>error")
	r = newRig(t, document)
	r.scan("w", `{"status":"ok","jobs":[]}`)
	r.expect("w", `{"status":"error","jobs":[]}`, "")
}

// standingPlaces give a page in its nth state.
var standingPlaces = map[string]func(n int) string{
	"a table": func(n int) string {
		return "<h1>Clubs</h1><table>" + inTurn(n, "<tr><td>%s Rowing Club</td><td>%[1]sford</td></tr>") + "</table>"
	},
	"plain text": func(n int) string { return inTurn(n, "nameserver %s.example.org\n") },
	"a string": func(n int) string {
		return fmt.Sprintf("<h1>Guests</h1><p>Ask at the desk.</p><p>Wifi: aB3dE5fG7hI9jK1lM3nO%dp</p>", n)
	},
}

func inTurn(n int, format string) (text string) {
	names := []string{"Alder", "Birch", "Cedar", "Hazel", "Rowan"}
	for i := range names {
		text += fmt.Sprintf(format, names[(n+i)%len(names)])
	}
	return text
}

func (r *rig) stand(page string) {
	for range 7 {
		r.now = r.now.Add(2 * time.Hour)
		r.scan("w", page)
	}
}

func TestAGuessAtNoiseLapsesWhereNothingHasMoved(t *testing.T) {
	for name, page := range standingPlaces {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, wholePage)
			r.stand(page(0))
			r.expect("w", page(1), "normal modified")
			r.expect("w", page(2), "low modified")
			r.stand(page(2))
			r.expect("w", page(3), "normal modified")

			r = newRig(t, with(wholePage, "confirm: 2"))
			r.stand(page(0))
			r.expect("w", page(1), "")
			r.expect("w", page(1), "normal modified")
		})
	}
}

func TestASecondLookBearsAGuessOut(t *testing.T) {
	for name, page := range standingPlaces {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, wholePage)
			r.stand(page(0))
			visits := 0
			r.answer("/w", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				visits++
				fmt.Fprint(w, page(visits))
			}))
			r.expect("w", "", "low modified")
		})
	}
}

func TestALabelledTokenIsNoiseHoweverLongItStood(t *testing.T) {
	r := newRig(t, wholePage)
	r.stand("<p>Ask at the desk.</p><p>Request ID: 9f3a77c1</p>")
	r.expect("w", "<p>Ask at the desk.</p><p>Request ID: b20c4e1d</p>", "low modified")
}

func TestAnAPIIsFollowedByItsLinkHeader(t *testing.T) {
	r := newRig(t, `targets: [{id: n, url: SITE/n, kind: list, items: {select: "$[*]", fields: {title: $.t}}}]`)
	newest := 100
	r.answer("/n", http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		number := 1
		_, _ = fmt.Sscan(request.FormValue("page"), &number)
		w.Header().Add("Link", `</n?page=9>; title="next, <last>"; rel=last`)
		w.Header().Add("Link", fmt.Sprintf(`</n?page=1>; rel="first", <?by=a,b&page=%d>; REL="Next"`, number+1))
		var rows []string
		for i := range 5 {
			rows = append(rows, fmt.Sprintf(`{"t":"n%d"}`, newest-5*(number-1)-i))
		}
		fmt.Fprint(w, "["+strings.Join(rows, ",")+"]")
	}))
	r.expectSent("n", "", "")
	newest = 112
	r.expectSent("n", "", added(112, 101))
}
