package suggest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
)

func (a *adviser) markup() {
	parsed, err := extract.ParseMarkup(a.doc, a.base.Encoding)
	if err != nil {
		a.Warning = radar.Explain(err)
		return
	}
	o := newOutline(parsed, a.base, a.now)
	if parsed.Plain() && len(o.byTag["a"]) == 0 {
		a.Warning = obstacle(a.doc, parsed).Phrase
		a.offerText()
		return
	}
	a.Name = cmp.Or(a.Name, shortName(pageTitle(parsed.Root())))
	if headings := o.byTag["h1"]; a.Name == "" && len(headings) > 0 {
		a.Name = shortName(extract.Text(headings[0].Node))
	}
	wall, feeds := obstacle(a.doc, parsed).Phrase, advertisedFeeds(parsed)
	isProduct := wall.IsZero() && a.product(parsed)
	lists, choices := a.lists(o)
	prose := o.proseOutside(lists)
	main := slices.IndexFunc(lists, func(l *listing) bool { return o.isMain(l, prose) })
	unfilled := !isProduct && (main < 0 || !lists[main].dated) && o.rowsInScript()
	if main >= 0 && wall.IsZero() && (!unfilled || a.kind != "") {
		a.offer(choices[main])
		choices = slices.Delete(choices, main, main+1)
	}
	isArticle := len(a.Choices) == 0 && prose >= articleWidth
	// The front page of a blog has as much prose as an article, but in several.
	if len(a.Choices) == 0 && wall.IsZero() && (!isArticle || len(o.byTag["article"]) > 2) {
		a.offer(feeds...)
		feeds = nil
	}
	if isArticle && a.wants(radar.KindPage) {
		a.offer(o.mainText()...)
	}
	if len(a.Choices) == 0 && a.kind == "" {
		a.Warning = radar.Say("no product, list, table or feed was found as the page's main content, so the whole page is offered",
			"页面的主体内容不是商品、列表、表格或订阅源，因此建议监控整个页面")
	}
	var whole []Choice
	if o.root().width > 0 {
		whole = []Choice{wholePage}
	}
	if len(a.Choices) == 0 || isArticle {
		a.offer(whole...)
		whole = nil
	}
	a.offer(head(slices.Concat(feeds, choices), maxChoices-len(a.Choices)-len(whole))...)
	a.offer(whole...)

	switch {
	case !wall.IsZero():
		a.Warning = wall
	case unfilled:
		a.Warning = radar.Say("the page's list is filled in by JavaScript; set `browser: true`, or watch the address that the page calls (see the browser's Network tab)",
			"页面的列表由 JavaScript 填充；请设置 `browser: true`，或监控页面调用的地址（见浏览器的“网络”面板）")
	case !isProduct && main < 0 && o.isShell():
		a.Warning = radar.Say("the page is an empty shell that JavaScript fills in; watch the API that the page calls (see the browser's Network tab), or set `browser: true`",
			"页面是由 JavaScript 填充的空壳；请监控页面调用的 API（见浏览器的“网络”面板），或设置 `browser: true`")
	case o.root().width == 0 && len(a.Choices) == 0:
		a.Warning = radar.Say("the page has no visible text; check the address", "页面没有可见文字；请检查地址")
	}
}

func (a *adviser) product(parsed *extract.Parsed) bool {
	if a.kind != radar.KindProduct && (a.kind != "" || !parsed.IsProduct()) {
		return false
	}
	fields, ok := parsed.Product(a.base, a.now)
	if !ok {
		return false
	}
	why := radar.Say("a product with its stock state", "商品及其库存状态")
	if price := fields.Get(radar.FieldPrice); !price.IsNull() {
		why = radar.Say("a product at %s", "售价 %s 的商品", strings.TrimSpace(price.String()+" "+fields.Get(radar.FieldCurrency).String()))
	}
	a.Name = cmp.Or(shortName(fields.Get(radar.FieldTitle).String()), a.Name)
	a.offer(Choice{Rules: extract.Rules{Kind: radar.KindProduct}, Why: why})
	return true
}

// lists returns the page's best lists that do not overlap, each with its choice.
func (a *adviser) lists(o *outline) (lists []*listing, choices []Choice) {
	if a.kind == radar.KindProduct {
		return nil, nil
	}
	taken, tries := make([]bool, len(o.nodes)), 0
	for _, g := range o.groups() {
		if a.tooMany(len(g.rows)) || o.isLayout(g.rows) || slices.ContainsFunc(g.rows, func(row *node) bool { return taken[row.order] }) {
			continue
		}
		if tries++; tries > 2*maxLists || len(lists) == maxLists {
			break
		}
		l := o.describe(g.rows)
		// Asked for a list, even a menu is better than none.
		if l == nil || !o.isContent(l) && (a.kind == "" || len(lists) > 0) {
			continue
		}
		choice, items := a.rowsChoice(o.parsed, &l.draft)
		if 2*items < len(l.rows) || items == 0 {
			continue
		}
		if l.table {
			choice.Why = radar.Say("a table with %s", "有 %s的表格", radar.Count(items, "row", "rows", "行"))
		}
		lists, choices = append(lists, l), append(choices, choice)
		for _, row := range l.rows {
			for n := row.up; n != nil && !taken[n.order]; n = n.up {
				taken[n.order] = true
			}
			for _, n := range []*node{row, cmp.Or(row.sibling(l.beside), row)} {
				for i := n.order; i < n.end; i++ {
					taken[i] = true
				}
			}
		}
	}
	return lists, choices
}

var (
	waitingText = regexp.MustCompile(`(?i)^[\pP ]*$|loading|加载中|正在加载|(?:enable|requires?|needs?|启用|开启) ?javascript`)
	mountPoints = wordSet("app root __next __nuxt react-root app-root application")
)

// isShell reports whether a page has scripts, and next to nothing to read without them.
func (o *outline) isShell() bool {
	if o.root().width > 200 {
		return false
	}
	scripted, mount := false, false
	for n := range o.parsed.Root().Descendants() {
		scripted = scripted || n.DataAtom == atom.Script
		if e := o.of[n]; e != nil && e.width == 0 && (mountPoints[attr(n, "id")] || n.Data == "app-root") {
			mount = true
		}
	}
	return scripted && (mount || waitingText.MatchString(extract.VisibleText(o.parsed.Root())))
}

func pageTitle(root *html.Node) string {
	for n := range root.Descendants() {
		if n.DataAtom == atom.Title && n.Namespace == "" {
			return extract.Text(n)
		}
	}
	return ""
}

var feedTypes = wordSet("application/rss+xml application/atom+xml application/feed+json")

// advertisedFeeds returns the first feed that a page points to, other than one of comments.
func advertisedFeeds(parsed *extract.Parsed) []Choice {
	for n := range parsed.Root().Descendants() {
		if n.DataAtom != atom.Link || !feedTypes[strings.ToLower(attr(n, "type"))] || !strings.Contains(strings.ToLower(attr(n, "rel")), "alternate") {
			continue
		}
		address, ok := value.URL(attr(n, "href"), parsed.Base(), nil)
		web := strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
		if ok && web && !containsAny(strings.ToLower(attr(n, "title")+attr(n, "href")), "comments", "评论") {
			return []Choice{{Rules: extract.Rules{Kind: radar.KindFeed}, URL: address, Why: radar.Say("the feed that the page advertises", "页面提供的订阅源")}}
		}
	}
	return nil
}
