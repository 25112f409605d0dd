package fetch

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/simplifiedchinese"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
)

// htmlSites serves pages by host and path; "KEY" in one becomes the credentials that came with the request.
func htmlSites(t *testing.T, pages map[string]string) *Client {
	return inMemory(t, Options{}, func(w http.ResponseWriter, r *http.Request) {
		text, found := pages[r.Host+r.URL.Path]
		w.Header().Set("Content-Type", "text/html")
		w.Header().Set("ETag", `"1"`)
		switch {
		case r.URL.Path == "/busy":
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == "/header":
			w.Header().Set("Refresh", "1; url=/page")
			w.Header().Set("Set-Cookie", "pass=1")
		case !found:
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(w, strings.ReplaceAll(text, "KEY", r.Header.Get("X-Key")+r.Header.Get("Cookie")))
	})
}

func textOf(reply Reply) string {
	wholePage, _ := extract.Compile(extract.Rules{})
	return wholePage.Extract(reply.Document, time.Now()).Snapshot.Fields.Get(radar.FieldText).String()
}

func TestAPageIsReadAsAPersonSeesIt(t *testing.T) {
	chinese, _ := simplifiedchinese.GBK.NewEncoder().String(`<p>今天下午停水</p><a href="a.pdf">通知</a>`)
	long := strings.Repeat("word ", 100) + "end"
	for start, want := range map[string]string{
		`<META HTTP-EQUIV=Refresh CONTENT="3;URL='page'">Wait`:                     "Page mine",
		`<meta content="0; //app.town.example/page" http-equiv="refresh">`:         "App",
		`<script>window.location.href = "/page";</script>Wait`:                     "Page mine",
		`<meta http-equiv=refresh content="0;url=/header">`:                        "Page minepass=1",
		`<meta http-equiv=refresh content="0;url=http://far.example/page">Gone`:    "Gone",
		`<meta http-equiv=refresh content="900;url=/page">Session`:                 "Session",
		`<meta http-equiv=refresh content="5;url=/page">` + long:                   long,
		`<meta http-equiv=refresh content="1;url=/start">Self`:                     "Self",
		`<meta http-equiv=refresh content="1;url=/kit.zip">Thanks`:                 "Thanks",
		`<noscript><meta http-equiv=refresh content="0;url=/page"></noscript>Here`: "Here",
		`<script>if (phone) location.href = "/page"</script>Here`:                  "Here",

		`<p>Top<iframe src="page"></iframe></p>`:                                            "Top\nPage mine",
		`Top<IFRAME data-src="//app.town.example/page"></IFRAME>`:                           "Top\nApp",
		`<frameset><frame src="/page"><frameset><frame src="/zh/"></frameset></frameset>`:   "今天下午停水\n通知 [zh/a.pdf]\nPage mine",
		`Top<iframe src="/outer"></iframe>`:                                                 "Top\nOuter\nPage mine",
		`Top<iframe srcdoc="<b>Written</b>"></iframe>`:                                      "Top\nWritten",
		`Top<iframe src="/page" height=1></iframe><nav><iframe src="/page"></iframe></nav>`: "Top",
		`Top<iframe src="/start"></iframe><iframe src="http://far.example/page"></iframe>`:  "Top",
	} {
		c := htmlSites(t, map[string]string{
			"www.town.example/start": start, "www.town.example/page": "<p>Page KEY", "www.town.example/zh/": chinese,
			"www.town.example/outer": `Outer<iframe src="/page"></iframe><iframe src="/outer"></iframe>`,
			"app.town.example/page":  "<p>App KEY", "far.example/page": "<p>Far",
		})
		request := untrusted("http://www.town.example/start")
		request.Headers = map[string]radar.Secret{"X-Key": "mine"}
		reply := mustFetch(t, c, request, Turn{})
		if got := textOf(reply); got != want {
			t.Errorf("%s:\n got %q\nwant %q", start, got, want)
		}
		if string(reply.Body) != start && reply.Validators != (Validators{}) {
			t.Errorf("%s: its validators would hide the page behind it", start)
		}
	}
}

func TestWhatIsNotReadIsNamed(t *testing.T) {
	private := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("a page led to another private server") })
	shell := serve(t, page(`<html>Top<iframe src="`+private.URL+`"></iframe>`))
	many := "Top"
	for i := range maxFrames + 1 {
		many += `<iframe src="/page?` + strings.Repeat("a", i) + `"></iframe>`
	}
	c := htmlSites(t, map[string]string{
		"a.example/moved": `<meta http-equiv=refresh content="0;url=http://b.example/new">`,
		"a.example/gone":  `Top<iframe src="/nothing"></iframe>`, "a.example/later": `Top<iframe src="/busy"></iframe>`,
		"a.example/shell": `Top<iframe src="http://b.example/rota" height="600"></iframe>`,
		"a.example/many":  many, "a.example/page": "Page",
		"a.example/ping": `<meta http-equiv=refresh content="0;url=/pong">`, "a.example/pong": `<meta http-equiv=refresh content="0;url=/ping">`,
	})
	for address, want := range map[string]string{
		"http://a.example/moved": "http://b.example/new", "http://a.example/gone": "404", "http://a.example/later": "502",
		"http://a.example/shell": "http://b.example/rota",
		"http://a.example/many":  "first 8 frames", shell.URL: "private",
	} {
		reply := mustFetch(t, c, trusted(address), Turn{})
		if !strings.Contains(reply.Warning.EN, want) || (reply.Incomplete != nil) != (want == "502") {
			t.Errorf("%s: got %q, %v", address, reply.Warning.EN, reply.Incomplete)
		}
	}
	_ = wantFailure(t, c, untrusted("http://a.example/ping"), "more than 10 times")
}
