package extract

import (
	"testing"

	"plfm-radar/internal/radar"
)

func pageText(t *testing.T, rules Rules, contentType, body string) string {
	t.Helper()
	doc := radar.Document{URL: "https://town.example/hall/", ContentType: contentType, Body: []byte(body)}
	return mustCompile(t, rules).Extract(doc, now).Snapshot.Fields.Get(radar.FieldText).String()
}

func TestAPagesTextHasWhatAReaderSees(t *testing.T) {
	const hash = "0123456789abcdef0123456789abcdef"
	for markup, want := range map[string]string{
		`<a href="forms/2030.PDF?v=9&sig=x#page=2">Form</a>.`:                 "Form [hall/forms/2030.PDF].",
		`<a href="//cdn2.example/a.zip;jsessionid=7">Kit</a>`:                 "Kit [a.zip]",
		`<a href="/1900000000/` + hash + `/a.zip">Kit</a>`:                    "Kit [a.zip]",
		`<a href="/%E9%99%84%E4%BB%B6.docx">附件</a>`:                           "附件 [附件.docx]",
		`<a href="/get?t=5&name=b.xls">Sheet</a>`:                             "Sheet [get?name=b.xls]",
		`<a href="/download.jsp?sid=1&wbfileid=42">名单</a>`:                    "名单 [download.jsp?wbfileid=42]",
		`<a href="/f/81?token=1">名单.xlsx</a>`:                                 "名单.xlsx [f/81]",
		`<a href="/news?id=4">News</a> <a href="/big.jpg">Photo</a>`:          "News Photo",
		`<a href="javascript:get('a.pdf')">a.pdf</a> <a href="//a.zip">b</a>`: "a.pdf b",
		`<p>Menu</p><iframe src="/week9.pdf">old</iframe>`:                    "Menu\n[week9.pdf]",

		`<input type=SUBMIT value="Join"><input type=hidden value=x><input value=today>`: "Join",
		`<button disabled>Join</button> now`:                                             "Join 🚫 now",
		`<select><optgroup label=May><option disabled>1st<option>2nd</select>`:           "May\n1st 🚫\n2nd",
		`<li><input type=checkbox disabled checked>Roof<li><input type=checkbox>Menu`:    "☑ Roof\nMenu",

		`Lift: <img alt="working"> <img alt="IMG_1.jpg"><a href=/><img alt=Logo>Home</a>`: "Lift: [working] Home",
		`<figure><img alt="A boat"><figcaption>Regatta</figcaption></figure>`:             "Regatta",

		`<div id=app><img alt=Loading></div>`: "",

		`<p role=tabpanel hidden>Fees<p hidden=until-found>Terms<p hidden>Error`: "Fees\nTerms",

		`<p>Swim <del>at <s>six</s> </del>at seven`:                                      "Swim ~~at six~~ at seven",
		`<div style="text-decoration: line-through"><p>Yoga<p>Judo</div><p>Chess`:        "~~Yoga~~\n~~Judo~~\nChess",
		`<b class="x line-through">Yoga</b> <b class="hover:line-through">Judo</b>`:      "~~Yoga~~ Judo",
		`<table><tr><th>Day<th>Am<th>Pm<tr><td>Mon<td><td>x<tr><td>Tue<td>x<td></table>`: "Day Am Pm\nMon – x\nTue x –",
		"<pre>a:\n  b   c  \n </pre><p>d   e":                                            "a:\n  b   c\nd e",

		`<x-fee><template shadowrootmode=open><style>b{}</style><p><slot name=a>?</slot> costs <slot></slot> <slot name=c>net</slot></template>` +
			`<b>9</b><i slot=a>Entry</i><i slot=z>unseen</i></x-fee><template>unseen</template>`: "Entry costs 9 net",
	} {
		if got := pageText(t, Rules{}, "text/html", markup); got != want {
			t.Errorf("%s:\n got %q\nwant %q", markup, got, want)
		}
	}
}

func TestPlainTextKeepsItsLayout(t *testing.T) {
	const want = " top\n\tin\t\t3\nend"
	if got := pageText(t, Rules{}, "text/plain", " top  \r\n  \r\n\tin\t\t3\r\nend\r\n"); got != want {
		t.Errorf("got %q", got)
	}
}

func TestXMLIsReadWithItsNamesAndAttributes(t *testing.T) {
	const levels = `<?xml version="1.0"?><river xmlns="urn:r"><Gauge m="2.4" at="weir"/><note> <![CDATA[Rising]]></note><closed/></river>`
	for want, rules := range map[string]Rules{
		"river\nGauge (at=weir, m=2.4)\nnote: Rising\nclosed": {},
		"Rising":        {Select: "note"},
		"river\nclosed": {IgnoreLines: []string{"^Rising$", "weir"}},
	} {
		if got := pageText(t, rules, "text/xml", levels); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestIgnoredLinesNeedNotSpellOutTheMarks(t *testing.T) {
	rules := Rules{IgnoreLines: []string{`^Report$`, `^\d+ views$`}}
	if got := pageText(t, rules, "text/html", `<p><a href="r.pdf">Report</a><pre>  12   views</pre>kept`); got != "kept" {
		t.Errorf("got %q", got)
	}
}

func TestIgnoredLinesFollowThePatternsCase(t *testing.T) {
	rules := Rules{IgnoreLines: []string{`(?i)\d+ (σχόλια|VIEWS)`, `\d+ Likes`, `^\d+$`}}
	if got := pageText(t, rules, "text/html", `<p>3 ΣΧΌΛΙΑ<p>4 Views<p>5 Likes<p>6 likes<p>7<p>views`); got != "6 likes\nviews" {
		t.Errorf("got %q", got)
	}
}
