package suggest

import (
	"fmt"
	"net/url"
	"path"
	"strings"

	"golang.org/x/net/html"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/document"
	"plfm-radar/internal/extract/list"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
)

// document advises on a file that is converted, and reports whether the reply is one. Its format leaves nothing to guess.
func (a *adviser) document() bool {
	converted, err := document.Convert(a.doc, document.Options{Encoding: a.base.Encoding})
	format := converted.Format
	switch {
	case err != nil && format.IsText:
		a.Warning = radar.Explain(err)
		a.offerText()
		return true
	case err != nil:
		a.obstructed(extract.Unreadable(radar.Explain(err)))
		return true
	case format.Reading == document.AsServed:
		return false
	}
	if address, err := url.Parse(a.doc.URL); err == nil && radar.NamesFile(address.Path) {
		a.Name = shortName(strings.ReplaceAll(path.Base(address.Path), "_", " "))
	}
	whole := wholePage
	whole.Why = radar.Say("the text of %s", "%s的文字", format.Name)
	switch format.Reading {
	case document.Digest:
		whole.Why = radar.Say("the size and digest of %s", "%s的大小和摘要", format.Name)
	case document.Sheets:
		a.study((*adviser).sheets)
	}
	a.offer(whole)
	return true
}

// sheets offers the first sheet, whatever it may come to be called, and the others by name.
func (a *adviser) sheets(parsed *extract.Parsed) {
	finder := list.NewFinder(parsed, a.base, a.now)
	all := parsed.Page().Tagged("section")
	tableIn := func(section *page.Block) *page.Block { return section.Kids[len(section.Kids)-1] }
	// A sheet of one column before the data is a cover or a note.
	isWide := func(section *page.Block) bool { return strings.Contains(tableIn(section).Attr("summary"), ", ") }
	ordered := seq.Distinct(append(seq.Filter(all, isWide), all...))
	for _, section := range seq.Head(ordered, maxChoices-1) {
		name, table := section.Attr("title"), tableIn(section)
		selector := "section:first-of-type"
		if section != all[0] {
			selector = fmt.Sprintf(`section[title="%s"]`, strings.ReplaceAll(name, `"`, `\"`))
		}
		l := finder.Sheet(table, selector+" tbody > tr")
		if l == nil || a.tooMany(len(l.Rows)) {
			continue
		}
		choice, items := a.rowsChoice(parsed, &l.Draft)
		if items == 0 {
			continue
		}
		rows := radar.Count(items, "row", "rows", "行")
		choice.Why = radar.Say("a table with %s", "有 %s的表格", rows)
		if name != "" {
			choice.Why = radar.Say("the sheet “%s”, with %s", "工作表“%s”，有 %s", name, rows)
		}
		// A new column, or a remark over the table, would go unseen.
		choice.Rules.Fields = []extract.Field{
			{Name: "columns", Select: selector + " table@summary"},
			{Name: "notes", Select: selector + " > div"},
		}
		if section.Kids[len(section.Kids)-2].Width == 0 {
			choice.Rules.Fields = choice.Rules.Fields[:1]
		}
		a.offer(choice)
	}
}

// sitemap offers the addresses of a sitemap, or of an index of them, and reports whether the reply is one.
func (a *adviser) sitemap(parsed *extract.Parsed) bool {
	items := extract.Items{Fields: []extract.Field{{Name: radar.FieldURL, Select: "loc"}}}
	root := ""
	for n := range parsed.Root().ChildNodes() {
		if n.Type == html.ElementNode {
			root = n.Data
		}
	}
	switch root {
	case "urlset": // many sites set every date to the time of the request
		items.Select = "urlset > url"
	case "sitemapindex": // here the dates are all that moves
		items.Select = "sitemapindex > sitemap"
		items.Fields = append(items.Fields, extract.Field{Name: "lastmod", Select: "lastmod"})
	default:
		return false
	}
	rules := extract.Rules{Kind: radar.KindList, Items: &items}
	if count := parsed.CountItems(a.with(rules), a.now); count > 0 {
		addresses := radar.Count(count, "address", "addresses", "个网址")
		a.offer(Choice{Rules: rules, Why: radar.Say("a sitemap with %s", "含 %s的站点地图", addresses), Confidence: 1})
	}
	a.offerText()
	return true
}
