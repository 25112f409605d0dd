package scan_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
)

const (
	wholePage = `targets: [{id: w, url: SITE/w}]`
	document  = `targets: [{id: w, url: SITE/w, kind: json}]`
	menu      = `<!doctype html><nav><a href="/">Home</a> <a href="/fleet">Our fleet of boats</a> <a href="/join">Join the club</a></nav>`
)

var boathouse = menu + "<h1>The boathouse</h1>" +
	"<p>Boats may be taken out by members who have passed the swimming test, in daylight only, and never alone in winter.</p>" +
	"<p>Oars and life jackets hang in the shed behind the slipway, and go back there washed, whatever the weather was.</p>" +
	"<p>The steward keeps a book in which each outing is written down before it starts, with the names of the whole crew.</p>" +
	"<p>Guests may come three times in a year, after which they are asked to join or to watch from the bank with the others.</p>"

const jetty = "<h1>The jetty</h1><p>Visitors may tie up for two hours without asking the steward.</p>" +
	"<p>Water is drawn from the tap by the gate, and is free.</p>"

func TestWhatIsNotThePageIsHealthAndToldOnlyIfItLasts(t *testing.T) {
	const data = `{"code":0,"msg":"ok","data":{"boats":4}}`
	for name, test := range map[string]struct{ yaml, good, bad, why string }{
		"error page":        {wholePage, boathouse, "<title>502 Bad Gateway</title><h1>502 Bad Gateway</h1>nginx", "error"},
		"error in a frame":  {wholePage, boathouse, menu + "<p>We hit a snag. Please try again later.</p>", "hit a snag"},
		"under its heading": {wholePage, boathouse, menu + "<h1>The boathouse</h1><p>数据加载失败，请稍后重试</p>", "数据加载失败"},
		"maintenance":       {wholePage, "<p>Open from nine.</p>", "<h1>系统维护中</h1>", "maintenance"},
		"planned work":      {wholePage, boathouse, "<h1>Back soon</h1><p>We are doing planned maintenance.</p>", "planned"},
		"empty frame":       {wholePage, boathouse, menu + "<h1>The boathouse</h1>", "text is gone"},
		"another language":  {wholePage, boathouse, "<p>Sivusto on huollossa</p>", "huollossa"},
		"a short page":      {wholePage, jetty, "<h1>Oho!</h1><p>Hetkinen vain.</p>", "Hetkinen"},
		"an error in XML":   {wholePage, `<?xml version="1.0"?><tide><at>6</at><high>4</high></tide>`, `<?xml version="1.0"?><error>7</error>`, "error"},
		"a bare server":     {wholePage, jetty, "<h1>Welcome to nginx!</h1><p>The web server is installed, and needs to be set up before use.</p>", "nginx"},
		"a stack trace":     {wholePage, jetty, "<b>Fatal error</b>: Uncaught " + strings.Repeat("<p>#1 /srv/lib/db.php(12): open()", 40), "Uncaught"},
		"a row of error":    {strings.Replace(news, "n, url: SITE/n", "w, url: SITE/w", 1), rows("a", "b", "c"), rows("Upstream returned error 429"), "429"},
		"codes as text":     {document, `{"info":"OK","infocode":"1","tides":[4]}`, `{"info":"OVER_QUOTA","infocode":"7"}`, "OVER_QUOTA"},
		"error code":        {document, data, `{"code":10013,"msg":"签名无效","data":{}}`, "签名无效"},
		"error beside rows": {document, `{"ok":true,"rows":[]}`, `{"ok":false,"rows":[]}`, "false"},
		"GraphQL":           {document, `{"data":{"boats":4}}`, `{"data":{"boats":null},"errors":[{"message":"boom"}]}`, "boom"},
		"rows of an API": {
			`targets: [{id: w, url: SITE/w, kind: list, allow_empty: true, items: {select: "$.rows[*]", fields: {title: $.t}}}]`,
			`{"status":200,"rows":[{"t":"a"}]}`, `{"status":503,"rows":[]}`, "503",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, test.yaml)
			r.scan("w", test.good)
			first := r.expect("w", test.bad, "")
			if first.Outcome != radar.ScanBroken || !strings.Contains(first.Error.EN, test.why) || first.DueAt.After(r.now.Add(time.Minute)) {
				t.Errorf("%s (%s), due at %v", first.Outcome, first.Error.EN, first.DueAt)
			}
			r.expect("w", test.good, "")
			r.expect("w", test.bad, "")
			r.expect("w", test.bad, "normal broken")
			r.expect("w", test.good, "normal recovered")
		})
	}
}

func TestAPageThatReallyChangedIsStillThePage(t *testing.T) {
	const status = "<h1>River gauge</h1><p>The gauge at the weir reports every hour.</p>"
	for name, test := range map[string]struct{ yaml, old, fresh, want string }{
		"rewritten":     {wholePage, boathouse, menu + strings.Repeat("<p>The club has merged with the one across the river.</p>", 4), ""},
		"cut down":      {wholePage, boathouse, menu + "<h1>The boathouse</h1><p>Closed until spring.</p>", ""},
		"one line":      {wholePage, "<p>" + strings.Repeat("Entries are not being taken yet. ", 4), "<p>Enter now</p>", ""},
		"a notice":      {wholePage, boathouse, boathouse + "<p>The slipway is under maintenance.</p>", ""},
		"a status page": {wholePage, status + "<p>Working</p>", status + "<p>Service unavailable</p>", ""},
		"a status API":  {document, `{"status":"ok"}`, `{"status":"error"}`, " status ok>error"},
		"no results":    {document, `{"code":0,"found":3}`, `{"code":0,"found":0}`, " found 3>0"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, test.yaml)
			r.scan("w", test.old)
			r.expect("w", test.fresh, "normal modified"+test.want)
		})
	}
}

// redirect has /w lead to another path, which is served as usual.
func (r *rig) redirect(to, page string) {
	r.serve(to, page)
	r.answer("/w", http.RedirectHandler(to, http.StatusFound))
}

func TestARedirectToSomethingElseIsNoChange(t *testing.T) {
	const product = `targets: [{id: w, url: SITE/w, fields: {price: b}}]`
	r := newRig(t, product)
	r.scan("w", "<h1>Ash oar</h1><b>$90</b>")
	r.redirect("/oars/ash", "<h1>Ash Oar</h1><b>$89</b>")
	r.expect("w", "", "normal modified price 90>89")
	r.redirect("/oars/mini", "<h1>Ash oar mini</h1><b>$30</b>")
	r.expect("w", "", "")
	if result := r.expect("w", "", "normal broken"); !strings.Contains(result.Error.EN, "Ash oar mini") {
		t.Errorf("the cause is %q", result.Error.EN)
	}
	if _, err := r.Scanner.Accept(t.Context(), r.job("w")); err != nil {
		t.Fatal(err)
	}
	r.serve("/oars/mini", "<h1>Ash oar mini</h1><b>$29</b>")
	r.expect("w", "", "normal modified price 30>29")
}

func TestAnAddressMayLeadToTheLatestButNotToTheFrontPage(t *testing.T) {
	r := newRig(t, wholePage)
	r.redirect("/results/spring", "<h1>Spring regatta</h1><p>Ann won.</p>")
	r.scan("w", "")
	r.redirect("/results/summer", "<h1>Summer regatta</h1><p>Bo won.</p>")
	r.expect("w", "", "normal modified")
	r.redirect("/en/", boathouse)
	if result := r.expect("w", "", ""); !strings.Contains(result.Error.EN, "front page") {
		t.Errorf("the cause is %q", result.Error.EN)
	}
}

func TestANamedValueThatCannotBeReadIsNotHealthy(t *testing.T) {
	r := newRig(t, `targets: [{id: w, url: SITE/w, fields: {price: b, in_stock: i}}]`)
	r.scan("w", "<b>$90</b><i>In stock</i>")
	r.expect("w", "<b>$90</b><u>In stock</u>", "normal broken")
	r.expect("w", "<i>Sold out</i>", "normal recovered; normal removed price 90>; normal modified in_stock true>false")
	r.expect("w", "<u>$80</u><i>In stock</i>", "normal broken")
}
