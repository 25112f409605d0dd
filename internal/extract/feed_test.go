package extract

import (
	"testing"

	"plfm-radar/internal/radar"
)

func TestEntriesAsFeedsWriteThem(t *testing.T) {
	rss := func(item string) string {
		return `<rss version="2.0" xmlns:m="http://search.yahoo.com/mrss/" xmlns:x="http://www.w3.org/1999/xhtml"><channel><item>` +
			item + `</item></channel></rss>`
	}
	atom := func(entry string) string {
		return `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="archive/"><entry xml:base="May/"><id>1</id>` + entry + `</entry></feed>`
	}
	jsonFeed := func(item string) string {
		return `{"version": "https://jsonfeed.org/version/1.1", "items": [{"id": "1", ` + item + `}]}`
	}
	for _, c := range []struct{ body, field, want string }{
		{rss(`<description>Gate 4 is shut.</description>`), "title", "Gate 4 is shut."},
		{rss("<title>Fish & chips\x0b&#x1B;&#0;at < 5 \uffff]]></title>"), "title", "Fish & chips at < 5 ]]>"},
		{rss("<title><3 thé \xe2\x80</title>"), "title", "<3 thé \ufffd"},
		{rss(`<title>The &lt;dialog open=""&gt; tag</title>`), "title", `The <dialog open=""> tag`},
		{rss(`<title>&lt;b&gt;Sale&lt;/b&gt; today</title>`), "title", "Sale today"},
		{rss(`<guid>1</guid><m:content url="/a.mp4"><m:description>A &lt;b&gt;clip&lt;/b&gt;</m:description></m:content>`), "content", "A clip"},
		{rss(`<guid>1</guid><m:group><m:content url="/a.mp4" type="video/mp4"/></m:group>`), "url", "https://site.example/a.mp4"},
		{rss(`<title>a</title><enclosure url="/a.ogg" type="audio/ogg"/>`), "url", "https://site.example/a.ogg"},
		{rss(`<title>a</title><enclosure url="/logo.png" type="image/png"/>`), "url", ""},
		{rss(`<guid>1</guid><description>short</description><x:body><x:p>One <x:b>t</x:b>wo</x:p><x:p>three</x:p></x:body>`), "content", "One two three"},
		{atom(`<link rel="edit" href="e"/><link href="rain"/>`), "url", "https://site.example/news/archive/May/rain"},
		{atom(`<link rel="enclosure" href="https://a.example/1.mp3"/>`), "url", "https://a.example/1.mp3"},
		{atom(`<title type="text">Is &lt;b&gt;x&lt;/b&gt; bold?</title>`), "title", "Is <b>x</b> bold?"},
		{atom(`<summary type="text">End with &lt;/p&gt;</summary>`), "content", "End with </p>"},
		{atom(`<content type="text/html" mode="base64">PHA+5LiL 6ZuoPC9wPg==</content>`), "content", "下雨"},
		{atom(`<content type="image/png">iVBORw0KGgoAAAA=</content><summary>A map</summary>`), "content", "A map"},
		{jsonFeed(`"content_text": "Use <br> here"`), "content", "Use <br> here"},
	} {
		doc := radar.Document{URL: "https://site.example/news/feed", Body: []byte(c.body)}
		result := mustCompile(t, readsFeed).Extract(doc, now)
		if len(result.Snapshot.Items) != 1 {
			t.Errorf("%s: %s", c.body, result.Defect.EN)
		} else if got := result.Snapshot.Items[0].Fields.Get(c.field).String(); got != c.want {
			t.Errorf("%s: the %s is %q, want %q", c.body, c.field, got, c.want)
		}
	}
}

func TestAFeedMayBeEmptyButNotCutShort(t *testing.T) {
	for body, sound := range map[string]bool{
		`<rss version="2.0"><channel><title>Jobs</title></channel></rss>`: true,
		`<feed xmlns="http://www.w3.org/2005/Atom"/>`:                     true,
		`{"version": "https://jsonfeed.org/version/1", "items": []}`:      true,
		`<rss version="2.0"><channel><title>Jobs</title>`:                 false,
		`<html><body>Jobs</body></html>`:                                  false,
	} {
		if defect := mustCompile(t, readsFeed).Extract(document("", body), now).Defect; defect.IsZero() != sound {
			t.Errorf("%s: %q", body, defect.EN)
		}
	}
}
