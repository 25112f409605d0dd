package importer

import (
	"strings"
	"testing"
)

func TestOPMLThatIsNotQuiteXML(t *testing.T) {
	for outline, name := range map[string]string{
		`<outline text="The "Best" blog" xmlUrl="URL"/>`:                                        `The "Best" blog`,
		`<outline text="12" vinyl" xmlUrl="URL" />`:                                             `12" vinyl`,
		`<outline xmlUrl="URL" text="Say "hi""/>`:                                               `Say "hi"`,
		`<outline text="No end xmlUrl="URL"/>`:                                                  "No end",
		`<outline text='Ann's' xmlUrl='URL'></outline>`:                                         "Ann's",
		`<outline text="Q&A &amp; <b>more</b> &eacute;" xmlUrl="URL"/>`:                         "Q&A & <b>more</b> é",
		`<outline text="a='1' b=2" xmlUrl="URL"/>`:                                              "a='1' b=2",
		`<outline text="A" description="<a href="x" rel="y"><img src="z"/></a>" xmlUrl="URL"/>`: "A",
		"<outline\ntext = “A”\nxmlUrl=URL>":                                                     "A",
		`<outline text="A"xmlUrl="URL"/><!-- <outline xmlUrl="https://old.example/"/> -->`:      "A",
		`<outline title="" text="A" xmlUrl="URL"/> stray words`:                                 "A",
	} {
		const address = "https://a.example/rss?x=1&copy=2"
		file := `<opml><body><outline text="F">` + strings.Replace(outline, "URL", address, 1) +
			`</outline><outline text="B" xmlUrl="https://b.example/"/></body></opml>`
		found, err := read(fileOf(file), Options{})
		if err != nil || len(found.drafts) != 2 {
			t.Errorf("%s: %+v, %v", outline, found, err)
			continue
		}
		a, b := found.drafts[0], found.drafts[1]
		if a.Name != name || a.get("url") != address || strings.Join(a.folders, "/") != "F" || len(b.folders) > 0 {
			t.Errorf("%s: read as %q at %q in %q, before one in %q", outline, a.Name, a.get("url"), a.folders, b.folders)
		}
	}
}

func TestTheSurestColumnHoldsTheAddresses(t *testing.T) {
	for _, header := range []string{
		"Website,URL", "地址,网址", "Address,Link", "Website,Product URL", "门店地址,商品链接", "Image URL,Website", "Link,URL", "Address,Website",
	} {
		found, err := read(fileOf(header+"\nhttps://wrong.example/,https://right.example/\n"), Options{})
		if err != nil || found.drafts[0].get("url") != "https://right.example/" {
			t.Errorf("%s: %+v, %v", header, found, err)
		}
	}
}
