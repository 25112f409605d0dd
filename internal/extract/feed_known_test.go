package extract

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
)

func TestKnownEntriesReadAsIfTheyWereParsed(t *testing.T) {
	x, chance := mustCompile(t, readsFeed), rand.New(rand.NewPCG(1, 1))
	pick := func(from ...string) string { return from[chance.IntN(len(from))] }
	rarely := func(rare, usual string) string { return pick(append(slices.Repeat([]string{usual}, 15), rare)...) }
	drawEntry := func() string {
		return fmt.Sprintf("<item><guid>%d</guid><link>p</link><dc:creator>Ann</dc:creator><description>%s</description>%s</item>",
			chance.IntN(8), rarely("1 < 2 &#xFFFD;", pick("Rain &#xFFFD;", "&lt;p&gt;Sun&lt;/p&gt;", "<![CDATA[</item>]]>")),
			rarely(`<body xmlns="http://www.w3.org/1999/xhtml">Whole</body>`, pick("", "<pubDate>2 hours ago</pubDate>", "<body>Bare</body>",
				"<pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate>", `<enclosure url="/a.ogg" type="audio/ogg"/>`)))
	}
	entries := []string{drawEntry(), drawEntry(), drawEntry(), drawEntry()}
	var earlier Earlier
	spared := 0
	for scan := range 1000 {
		entries = slices.Insert(entries, chance.IntN(4), drawEntry())[:4]
		root := `<rss xmlns:dc="` + rarely("urn:other", "http://purl.org/dc/elements/1.1/") + `">` + rarely(drawEntry(), "")
		body := root + "<channel><ttl>5</ttl>" + strings.Join(entries, "\n") + "</channel></rss>"
		doc := radar.Document{URL: rarely("https://moved.example/", "https://site.example/"), Body: []byte(body)}
		at := now.Add(time.Duration(scan) * time.Hour)
		got, want := x.After(earlier).Extract(doc, at), x.Extract(doc, at)
		if !reflect.DeepEqual(got.Snapshot, want.Snapshot) || got.TTL != want.TTL || got.Raw(0) != want.Raw(0) {
			t.Fatalf("%s\nreads as %v, want %v", body, got.Snapshot, want.Snapshot)
		}
		if slices.ContainsFunc(got.Prints, func(p uint64) bool { return p != 0 && slices.Contains(earlier.Prints, p) }) {
			spared++
		}
		// Comparing may alter an item, and a push may add some before it.
		earlier = Earlier{Items: got.Snapshot.Items[chance.IntN(20)/19:], Prints: got.Prints}
		if len(earlier.Items) > 0 && chance.IntN(4) == 0 {
			earlier.Items[0].Fields.Set(radar.FieldContent, radar.Text("Altered"))
		}
	}
	if spared < 100 {
		t.Errorf("only %d readings knew an entry", spared)
	}
}

// So the arrival of a faulty entry, or of one that takes a second parse, edits no other.
func TestAnEntryReadsAsIfItWereAlone(t *testing.T) {
	x, chance := mustCompile(t, readsFeed), rand.New(rand.NewPCG(2, 1))
	texts := append([]string{"Rain &#xFFFD;", "a\x01b", "<b>open", "shut</b>", "&lt;b&gt;", "&nbsp;&odd;"}, entryTexts[:7]...)
	kinds := []string{"", "", ` type="html"`, ` type="text"`, ` type="xhtml"`, ` xml:base="/deep/"`, ` xmlns="urn:other"`}
	read := func(entries ...string) []radar.Item {
		body := `<feed xmlns="http://www.w3.org/2005/Atom">` + strings.Join(entries, "\n") + "</feed>"
		return x.Extract(document("text/xml", body), now).Snapshot.Items
	}
	compared := 0
	for range 500 {
		var entries []string
		var want []radar.Item
		for id := range 3 {
			entries = append(entries, fmt.Sprintf(`<entry><id>%d</id><link href="p%[1]d"/><content%s>%s</content></entry>`,
				id, kinds[chance.IntN(len(kinds))], texts[chance.IntN(len(texts))]))
			want = append(want, read(entries[id])...)
		}
		if len(want) < len(entries) {
			continue // one is past mending
		}
		compared++
		if got := read(entries...); !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\nreads as %v, want %v", entries, got, want)
		}
	}
	if compared < 200 {
		t.Errorf("only %d feeds could be read", compared)
	}
}

func BenchmarkOneNewEntryIn1000(b *testing.B) {
	feedUpTo := func(last int) radar.Document {
		var entries strings.Builder
		for n := last; n > last-1000; n-- {
			fmt.Fprintf(&entries, "<item><guid>%d</guid><title>Notice %[1]d</title><description>%s</description></item>",
				n, strings.Repeat("&lt;p&gt;The north gate is shut until further notice.&lt;/p&gt;", 16))
		}
		return document("text/xml", "<rss><channel>"+entries.String()+"</channel></rss>")
	}
	x, next := mustCompile(b, readsFeed), feedUpTo(1001)
	first := x.After(Earlier{}).Extract(feedUpTo(1000), now)
	for name, x := range map[string]*Extractor{"unknown": x, "known": x.After(Earlier{Items: first.Snapshot.Items, Prints: first.Prints})} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if got := x.Extract(next, now); len(got.Snapshot.Items) != 1000 {
					b.Fatal(got.Defect.EN)
				}
			}
		})
	}
}
