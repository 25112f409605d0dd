package extract

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"

	"plfm-radar/internal/radar"
)

// feedForms have places for what may stand outside the root (~), what may stand beside entries (^), and entries (*).
var feedForms = []struct{ form, entry string }{
	{`<?xml version="1.0"?>~<rss version="2.0" xmlns:a="urn:a"><channel>^<ttl>45</ttl>^*^*^</channel>^</rss>~`,
		`<item><guid>%d</guid><link>p</link><title>%s</title></item>`},
	{`~<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/"><channel>^</channel>^*^*</rdf:RDF>~`,
		`<item rdf:about="a>b"><link>/%d</link><description>%s</description></item>`},
	{"\ufeff<feed xmlns='http://www.w3.org/2005/Atom' xml:base='/b/'>^*^*^</feed>~",
		`<entry><id>%d</id><link href="p"/><content type="html">%s</content></entry>`},
}

var (
	outsideRoot   = []string{"", " \r\n", "<!-- made in 0.31 s -->", "<!-- <item> -->", `<?xml-stylesheet href="a.xsl"?>`}
	besideEntries = append([]string{
		"<lastBuildDate>Tue, 05 Mar 2024 10:00:00 GMT</lastBuildDate>", "<updated><![CDATA[</updated> 12:00]]></updated>",
		`<a:link rel="self" href="/feed?t=1>2"/>`, "<image><title>Logo</title><image/></image>", "<itemCount>2</itemCount>",
		"<author><name>Ann</name></author>", "<items><item><title>Inside</title></item></items>",
	}, outsideRoot...)
	entryTexts = []string{
		"Rain", "市政府发布通知，明天全市的中小学校停课一天", "<![CDATA[a </item> </entry> b]]>", "a<!-- </item></entry> -->b", "a<br>b",
		"1 < 2 & 3", "&lt;p&gt;Sun&lt;/p&gt;", "<item>a</item>", "<items/>",
	}
)

// drawFeed takes its entries from one source of chance, and all else from another.
func drawFeed(entries, others *rand.Rand) []byte {
	kind := feedForms[entries.IntN(len(feedForms))]
	var feed strings.Builder
	for i, c := range kind.form {
		switch c {
		case '~':
			feed.WriteString(outsideRoot[others.IntN(len(outsideRoot))])
		case '^':
			feed.WriteString(besideEntries[others.IntN(len(besideEntries))])
		case '*':
			fmt.Fprintf(&feed, kind.entry, i, entryTexts[entries.IntN(len(entryTexts))])
		default:
			feed.WriteRune(c)
		}
	}
	if legacy, err := simplifiedchinese.GBK.NewEncoder().String(feed.String()); err == nil && entries.IntN(2) == 0 {
		return []byte(legacy)
	}
	return []byte(feed.String())
}

func TestWhatIsLeftOutOfAFeedChangesNoReading(t *testing.T) {
	x := mustCompile(t, readsFeed)
	chance := func(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }
	for seed := range uint64(400) {
		doc := radar.Document{URL: "https://site.example/feed", Body: drawFeed(chance(seed), chance(seed+1000))}
		got := x.Extract(doc, now)
		whole, err := x.extract(newReply(doc, ""), now, nil)
		if err != nil || len(whole.Snapshot.Items) != 2 {
			t.Fatalf("%s\nhas %d entries: %v", doc.Body, len(whole.Snapshot.Items), err)
		}
		if !reflect.DeepEqual(got.Snapshot, whole.Snapshot) || got.TTL != whole.TTL || got.Raw(1) != whole.Raw(1) {
			t.Fatalf("%s\nreads as %v, and whole as %v", doc.Body, got.Snapshot, whole.Snapshot)
		}
		later := drawFeed(chance(seed), chance(seed+2000))
		if !bytes.Equal(slices.Concat(x.Relevant(doc.Body)...), slices.Concat(x.Relevant(later)...)) {
			t.Fatalf("these have the same entries, and would both be read:\n%s\n%s", doc.Body, later)
		}
	}
}

func TestNothingIsLeftOutWhereItMightCount(t *testing.T) {
	const item = "<item><title>Rain</title></item>"
	for _, body := range []string{
		"<rss><channel><link>unclosed" + item + "</channel></rss>",
		"<rss><channel><docs>a</docs>" + item + "</item></channel></rss>",
		"<rss><channel><docs>a</docs>" + item + "<!-- cut short",
		"<rss><channel><docs>\x1b$B<!\x1b(B</docs>" + item + "</channel></rss>",
		"<rss><channel><title>\xcc\xec\xc6\xf8</title>" + item + "</channel></rss>",
		"<html><body><p>No feed</p></body></html> ",
	} {
		if got := slices.Concat(mustCompile(t, readsFeed).Relevant([]byte(body))...); string(got) != body {
			t.Errorf("of %q, only %q is read", body, got)
		}
	}
	const dated = "<rss><channel><docs>a</docs>" + item + "</channel></rss>"
	if got := slices.Concat(mustCompile(t, readsRows).Relevant([]byte(dated))...); string(got) != dated {
		t.Errorf("selectors see only %q", got)
	}
}
