package importer

import (
	"slices"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
	files "plfm-radar/internal/testkit/samples"
)

func watchWith(settings string) string {
	return `{"watching": {"u": {"url": "SITE", ` + settings + `}}}`
}

func jobWith(filters string) string { return "url: SITE\nfilter: " + filters }

func linkedData(json string) string {
	return `<html><script type="application/ld+json">{"@type": "WebSite"}</script><script type="application/ld+json">` + json + `</script><p>Tea`
}

func TestAWatchAlertsWhereItDidBefore(t *testing.T) {
	const menu = "<html><p>Tea: 3</p>\n<p>Cake: 4</p>\n"
	edited := func(old, fresh string) string { return strings.Replace(menu, old, fresh, 1) }
	// Each reply follows the one before it, and only the last is to alert.
	for name, c := range map[string]struct {
		file    string
		replies []string
	}{
		"no filter":       {"url: SITE", []string{`<html><a href="/a">Get</a>`, `<html><a href="/b">Get</a>`}},
		"css":             {jobWith("[css: a]"), []string{`<p>x<a href="/a">Get</a>`, `<p>y<a href="/a">Get</a>`, `<p>y<a href="/b">Get</a>`}},
		"css appears":     {jobWith("[css: .in, html2text]"), []string{"<html><p>No", "<html><p>Not yet", "<html><p class=in>Yes"}},
		"css disappears":  {jobWith("[css: .out, html2text]"), []string{"<html><p class=out>Sold", "<html><p>Yes"}},
		"hidden tab":      {jobWith("[css: div, html2text]"), []string{"<html><div>A<p hidden>B", "<html><div>A<p hidden>C"}},
		"maxitems":        {jobWith("[css: {selector: p, skip: 1, maxitems: 1}]"), []string{menu, edited("Tea", "Pie"), edited("Cake", "Pie")}},
		"attributes":      {jobWith("[xpath: //a/@href]"), []string{"<html><a href=a></a><a href=b></a>", "<html><a href=a></a><a href=c></a>"}},
		"no tbody":        {jobWith("[css: '#t > tr']"), []string{"<table id=t><tr><td>Tea</table>", "<table id=t><tr><td>Pie</table>"}},
		"grep on markup":  {jobWith("[grep: 'class=.on']"), []string{"<html><b class='off'>A</b>", "<html><b class='off'>B</b>", "<html><b class='on'>B</b>"}},
		"grep on text":    {jobWith("[html2text, grep: '^Tea']"), []string{menu, edited("4", "5"), edited("3", "4")}},
		"source lines":    {jobWith("[html2text, grep: Fee]"), []string{"<html><p>Fee</p><p>low</p>", "<html><p>Fee</p><p>high</p>"}},
		"grepi":           {jobWith("[html2text, grepi: seen]"), []string{"<html><p>Open\nseen 1", "<html><p>Open\nseen 2", "<html><p>Shut\nseen 2"}},
		"re.findall":      {jobWith(`[re.findall: 'app-\w+\.zip']`), []string{"<html><a href=app-甲.zip>A", "<html><a href=app-甲.zip>B", "<html><a href=app-乙.zip>B"}},
		"re.sub":          {jobWith(`[re.sub: {pattern: '(Tea): \d', repl: '\1'}]`), []string{menu, edited("3", "9"), edited("Tea", "Pie")}},
		"sort":            {jobWith("[html2text, sort]"), []string{menu, "<html><p>Cake: 4<p>Tea: 3", edited("Tea", "Pie")}},
		"jq and grep":     {jobWith(`[jq: '.[]', grep: '"a": 1, "b"']`), []string{`[{"a":1,"b":[2]},{"c":1}]`, `[{"a":1,"b":[2]},{"c":2}]`, `[{"a":1,"b":[3]}]`}},
		"jq in a script":  {jobWith("[xpath: '//script[2]/text()', jq: .ok]"), []string{linkedData(`{"ok":false}`), linkedData(`{"ok":true}`)}},
		"jq of a counter": {jobWith("[jq: '{views}']"), []string{`{"views":10}`, `{"views":11}`}},
		"checksum":        {jobWith("[sha1sum]"), []string{"\x89PNG\r\n\x1a\n\x00", "\x89PNG\r\n\x1a\n\x01"}},
		"pdf2text":        {jobWith("[pdf2text, grep: ^Tea]"), []string{files.Word("Tea: 3", "A"), files.Word("Tea: 3", "B"), files.Word("Tea: 4", "B")}},
		"webchanges link": {"url: SITE\nfilters: [html2text]", []string{`<html><a href="/a">Get</a>`, `<html><a href="/b">Get</a>`}},
		"additions only":  {jobWith("[html2text]\nadditions_only: true"), []string{menu, "<html><p>Tea: 3", "<html><p>Tea: 3<p>Pie: 2"}},
		"deletions only":  {jobWith("[html2text]\ndeletions_only: yes"), []string{menu, menu + "<p>Pie: 2", menu}},
		"namespaces": {jobWith("[xpath: {path: '//n:state', method: xml, namespaces: {n: 'urn:a'}}]"), []string{
			`<?xml version="1.0"?><a xmlns="urn:a"><state>off</state></a>`, `<?xml version="1.0"?><a xmlns="urn:a"><state>on</state></a>`,
		}},

		"trigger":         {watchWith(`"trigger_text": ["PIE"]`), []string{menu, edited("3", "4"), edited("Tea", "Pie")}},
		"block":           {watchWith(`"text_should_not_be_present": ["/^tea: \\d/"]`), []string{menu, edited("3", "4"), edited("Tea", "Pie")}},
		"trigger on JSON": {watchWith(`"trigger_text": ["\"open\": true"]`), []string{`{"open":false}`, `{"open":false,"n":1}`, `{"open":true}`}},
		"ignore on JSON":  {watchWith(`"ignore_text": ["time"]`), []string{`{"time":1,"a":"x"}`, `{"time":2,"a":"x"}`, `{"time":3,"a":"y"}`}},
		"ignored trigger": {watchWith(`"trigger_text": ["Tea"], "ignore_text": ["Tea"]`), []string{menu, edited("3", "4"), edited("Cake", "Pie")}},
		"ignored passage": {watchWith(`"ignore_text": ["/Tea.*Cake/s"]`), []string{menu + "<p>A", edited("3", "9") + "<p>A", menu + "<p>B"}},
		"across lines":    {watchWith(`"extract_text": ["/3\\s+(\\w+)/"]`), []string{menu, edited("4", "5"), edited("Cake", "Pie")}},
		"look-behind":     {watchWith(`"extract_text": ["/(?<=Tea: )\\d+/"]`), []string{menu, edited("4", "5"), edited("3", "4")}},
		"word in Chinese": {watchWith(`"trigger_text": ["/\\b有货\\b/"]`), []string{"<html><p>状态 缺货", "<html><p>状态 有货"}},
		"JSON-LD":         {watchWith(`"include_filters": ["json:$..price"]`), []string{linkedData(`{"o":{"price":9}}`), linkedData(`{"o":{"price":8}}`)}},
		"every match":     {watchWith(`"include_filters": ["json:$..list-price"]`), []string{`[{"list-price":1},{"list-price":2}]`, `[{"list-price":1},{"list-price":3}]`}},
		"a row appears":   {watchWith(`"include_filters": ["json:$[?(@.n=1)]"]`), []string{`[{"n":2}]`, `[{"n":3}]`, `[{"n":1}]`}},
		"raw jq":          {watchWith(`"include_filters": ["jqraw:.s"], "trigger_text": ["/^on$/"]`), []string{`{"s":"off"}`, `{"s":"on"}`}},
		"table path":      {watchWith(`"include_filters": ["//table/tr[2]"]`), []string{"<table><tr><td>A<tr><td>B", "<table><tr><td>C<tr><td>B", "<table><tr><td>C<tr><td>D"}},
		"mixed languages": {watchWith(`"include_filters": ["i", "//b"]`), []string{"<html>x<i>A</i><b>B</b>", "<html>y<i>A</i><b>B</b>", "<html>y<i>A</i><b>C</b>"}},
		"tags of XML":     {watchWith(`"trigger_text": ["<open>1"]`), []string{`<?xml version="1.0"?><open>0</open>`, `<?xml version="1.0"?><open>1</open>`}},
		"a counter":       {watchWith(`"include_filters": ["p:-soup-contains(views)"]`), []string{"<html><p>12 views<p>3 views", "<html><p>13 views<p>3 views"}},
		"source":          {`{"watching": {"u": {"url": "source:SITE"}}}`, []string{"<html><!-- a --><p>A", "<html><!-- b --><p>A"}},
		"tag by address": {`{"watching": {"u": {"url": "SITE"}}, "settings": {"application": {"tags": {
			"t": {"title": "T", "url_match_pattern": "HTTP://127.*", "include_filters": ["p:first-child"]}}}}}`,
			[]string{menu, edited("Cake", "Pie"), edited("Tea", "Pie")}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRig(t, "")
			result := r.take(strings.ReplaceAll(c.file, "SITE", r.site), Options{})
			entry := result.Entries[len(result.Entries)-1]
			if entry.Status != Added {
				t.Fatal(remarks(result))
			}
			for i, reply := range c.replies {
				events := r.scan(entry.ID, reply)
				alerted := slices.ContainsFunc(events, func(e radar.Event) bool { return e.Level > radar.Low })
				faulty := slices.ContainsFunc(events, func(e radar.Event) bool {
					return e.Type.IsHealth() || strings.Contains(e.Reason.EN, "failed")
				})
				if faulty || alerted != (i == len(c.replies)-1) {
					t.Errorf("%s\non %s gave %+v", r.saved(), reply, events)
				}
			}
		})
	}
}

func TestAWatchThatCannotAlertAsItDidIsRefused(t *testing.T) {
	const browser = `"fetch_backend": "html_webdriver", `
	r := newRig(t, "")
	for file, reason := range map[string]string{
		jobWith("[shellpipe: sort, grep: a]"):                               "later filters need `shellpipe`",
		jobWith("[ical2text, grep: a]"):                                     "later filters need `ical2text`",
		jobWith("[grep: 'a(?!b)']"):                                         "not a valid regular expression",
		jobWith("[css: 'div[[']"):                                           "not valid CSS",
		watchWith(`"extract_text": ["/(?<=,)\\d(?=,)/"]`):                   "not a valid regular expression",
		"url: SITE\nfilters: [html2text, keep_lines_containing: '**New']":   "Markdown",
		watchWith(`"include_filters": ["div[["]`):                           "not valid CSS",
		watchWith(`"processor": "image_ssim_diff"`):                         "image_ssim_diff",
		watchWith(`"method": "POST", "body": "day={{ now }}"`):              "Jinja",
		watchWith(browser + `"webdriver_js_execute_code": "more()"`):        "JavaScript",
		watchWith(browser + `"browser_steps": [{"operation": "Goto URL"}]`): "Goto URL",
	} {
		mustHold(t, remarks(r.take(strings.ReplaceAll(file, "SITE", r.site), Options{})), "refused", reason)
	}
}

func TestWhatWasMutedOrPausedAsAWholeStaysSo(t *testing.T) {
	r := newRig(t, "")
	result := r.take(`{"watching": {"u": {"url": "https://a.example/"}}, "settings": {"application": {"all_muted": true, "all_paused": true}}}`, Options{})
	mustHold(t, r.saved(), `"enabled":false`, `"when":[{"if":"true","level":"low"}]`)
	mustHold(t, remarks(result), "it was muted")
}

func TestPatternsAreRespelt(t *testing.T) {
	for python, want := range map[string]string{
		`\bv\d{,3}\Z`:     `\bv\d{0,3}\z`,
		`[\w\s\]]\W`:      `[\pL\pN_\s\pZ\]][^\pL\pN_]`,
		`\u4ef7\格`:        `\x{4ef7}格`,
		"a => b  ":        `a =\> b [ ]`,
		`[]\w]\\w[^]]\s+`: `[]\pL\pN_]\\w[^]][\s\pZ]+`,
	} {
		if got := fromPython(python); got != want {
			t.Errorf("%s became %s, want %s", python, got, want)
		}
	}
}
