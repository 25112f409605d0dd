package suggest

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/list"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

// study advises on markup. It works on a copy of the adviser, since work that passes the time limit is left behind.
func (a *adviser) study(advise func(*adviser, *extract.Parsed)) {
	own := *a
	own.Choices = slices.Clone(a.Choices)
	done, err := extract.Study(a.doc, a.base.Encoding, func(parsed *extract.Parsed) adviser {
		advise(&own, parsed)
		return own
	})
	if err != nil {
		a.Warning = radar.Explain(err)
		return
	}
	*a = done
}

func (a *adviser) advise(parsed *extract.Parsed) {
	if a.sitemap(parsed) {
		return
	}
	p, wall := parsed.Page(), obstacle(a.doc, parsed)
	if parsed.Plain() && len(p.Tagged("a")) == 0 {
		a.obstructed(wall)
		a.offerText()
		return
	}
	a.Name = cmp.Or(a.Name, shortName(p.Title()))
	if headings := p.Tagged("h1"); a.Name == "" && len(headings) > 0 {
		a.Name = shortName(extract.Text(headings[0].Node))
	}
	found := a.find(parsed)
	main, textConfidence := found.choose(a.kind)
	if a.kind == "" && main != nil && main == found.product && isPricingPage(p) {
		main, textConfidence = nil, main.Confidence
	}
	if !wall.IsZero() {
		main, textConfidence = nil, 0
	}
	others := slices.Concat(advertisedFeeds(parsed), found.others(main))
	if main != nil {
		a.Name = cmp.Or(main.name, a.Name)
		a.offer(main.Choice)
	}
	isArticle := main == nil && list.Prose(p) >= list.ArticleWidth
	if isArticle {
		a.offer(mainText(p, textConfidence)...)
	} else if len(a.Choices) == 0 && wall.IsZero() && len(others) > 0 && others[0].URL != "" {
		a.offer(others[0])
		others = others[1:]
	}
	if len(a.Choices) == 0 && a.kind == "" {
		a.Warning = radar.Say("no product, list, table or feed was found as the page's main content, so the whole page is offered",
			"页面的主体内容不是商品、列表、表格或订阅源，因此建议监控整个页面")
	}
	var whole []Choice
	// XML may have all its data in attributes.
	isData := slices.ContainsFunc(p.Blocks, func(b *page.Block) bool { return page.IsXML(b.Node) && len(b.Node.Attr) > 0 })
	if p.Root().Width > 0 || isData {
		whole = []Choice{{Rules: wholePage.Rules, Why: wholePage.Why, Confidence: textConfidence}}
	}
	if len(a.Choices) == 0 || isArticle {
		a.offer(whole...)
		whole = nil
	}
	a.offer(seq.Head(others, maxChoices-len(a.Choices)-len(whole))...)
	a.offer(whole...)

	switch {
	case !wall.IsZero():
		a.obstructed(wall)
	case main == nil && isShell(p):
		a.obstructed(emptyShell)
	case p.Root().Width == 0 && len(a.Choices) == 0:
		a.Warning = radar.Say("the page has no visible text; check the address", "页面没有可见文字；请检查地址")
	}
}

// mainText offers the part that a page marks as its content, so that its sidebars make no events.
func mainText(p *page.Page, confidence float64) []Choice {
	for _, tag := range []string{"article", "main"} {
		found := p.Tagged(tag)
		if len(found) != 1 || found[0].Hidden || found[0].Width == p.Root().Width || !seq.Most(found[0].Prose, list.Prose(p)) {
			continue
		}
		rules := extract.Rules{Kind: radar.KindPage, Select: tag}
		return []Choice{{Rules: rules, Why: radar.Say("the page's main text", "页面的正文"), Confidence: confidence}}
	}
	return nil
}

var emptyShell = extract.Defect{Code: "shell", Phrase: radar.Say(
	"the page is an empty shell that JavaScript fills in; watch the API that the page calls "+
		"(see the browser's Network tab), or set `browser: true`",
	"页面是由 JavaScript 填充的空壳；请监控页面调用的 API（见浏览器的“网络”面板），或设置 `browser: true`")}

// isShell reports whether a page has scripts, and next to nothing to read without them.
func isShell(p *page.Page) bool {
	if p.Root().Width > 200 {
		return false
	}
	return p.HasScripts() && (p.HasEmptyMount() || page.IsWaiting(extract.VisibleText(p.Root().Node)))
}

var feedTypes = seq.Set("application/rss+xml application/atom+xml application/feed+json")

// advertisedFeeds returns the first feed that a page points to, other than one of comments.
func advertisedFeeds(parsed *extract.Parsed) []Choice {
	for n := range parsed.Root().Descendants() {
		isFeedLink := n.DataAtom == atom.Link && feedTypes[strings.ToLower(page.Attr(n, "type"))]
		if !isFeedLink || !strings.Contains(strings.ToLower(page.Attr(n, "rel")), "alternate") {
			continue
		}
		address, ok := value.URL(page.Attr(n, "href"), parsed.Base(), nil)
		label := strings.ToLower(page.Attr(n, "title") + page.Attr(n, "href"))
		if ok && isWebAddress(address) && !strings.Contains(label, "comments") && !strings.Contains(label, "评论") {
			why := radar.Say("the feed that the page advertises", "页面提供的订阅源")
			return []Choice{{Rules: extract.Rules{Kind: radar.KindFeed}, URL: address, Why: why, Confidence: 1}}
		}
	}
	return nil
}
