package suggest

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/radar"
)

// studied is how many rows a list's fields are worked out from.
const studied = 40

// listing is a repeated structure with its rules.
type listing struct {
	draft
	rows []*node
	// beside is where each row has its second half: 1 in the next sibling, -1 in the one before, 0 nowhere.
	beside int
	// marks are selectors for what rows hold and other elements may lack.
	marks         []string
	table, linked bool
	titleWidth    int
}

// describe works out the rules for a group's rows; nil if they have nothing to tell them apart.
func (o *outline) describe(rows []*node) *listing {
	l := o.tableListing(rows)
	if l == nil {
		l = o.plainListing(rows)
	}
	if l == nil {
		return nil
	}
	l.settle(o.reader(head(l.rows, studied)))
	var keys []*extract.Probe
	for _, f := range l.items.Fields {
		if slices.Contains([]string{l.items.Key, radar.FieldID, radar.FieldURL, radar.FieldTitle}, f.Name) {
			if probe := o.parsed.Probe(f, o.base, o.now); probe != nil {
				keys = append(keys, probe)
			}
		}
	}
	l.items.Select = o.rowSelector(l.rows, func(n *node) bool {
		return keys == nil || slices.ContainsFunc(keys, func(p *extract.Probe) bool { return !p.Markup(n.Node).IsNull() })
	}, l.marks)
	return l
}

func (o *outline) reader(rows []*node) reader {
	return func(f extract.Field) []radar.Value {
		probe := o.parsed.Probe(f, o.base, o.now)
		if probe == nil {
			return make([]radar.Value, len(rows))
		}
		return mapped(rows, func(row *node) radar.Value { return probe.Markup(row.Node) })
	}
}

func (o *outline) plainListing(rows []*node) *listing {
	l := &listing{}
	l.rows, l.linked = o.entries(rows)
	if len(l.rows) < 2 {
		return nil
	}
	l.beside = besideOf(l.rows)
	rank := o.rankOf(l)
	rows = sample(l.rows, studied)

	link, links := "", make([]*node, len(rows))
	if l.linked {
		link, _ = o.locate(rows, mapped(rows, o.mainLink), true)
		links = o.findAll(link, rows)
	}
	titles := mapped(indexes(rows), func(i int) *node {
		if link := links[i]; link != nil && link.width > 0 && !o.wordless(link) {
			return o.titleIn(link)
		}
		return o.titleIn(rows[i])
	})
	title, _ := o.locate(rows, titles, false)
	if title == "" {
		return nil
	}
	titles = o.findAll(title, rows)
	for _, n := range distinct(titles) {
		l.titleWidth += n.width
	}
	l.titleWidth /= len(rows)
	l.add(extract.Field{Name: radar.FieldTitle, Select: title})
	if f, ok := o.scriptedLink(rows, titles, links); ok {
		l.add(f)
	} else if link != "" {
		l.add(extract.Field{Name: radar.FieldURL, Select: withAttribute(link, "href")})
	}
	if rank != "" {
		l.add(extract.Field{Name: radar.FieldRank, Select: rank})
		l.marks = append(l.marks, rank)
	}
	o.addFigures(l, rows, titles)
	o.trimTitle(l, rows, titles)
	for _, holder := range []struct {
		selector string
		nodes    []*node
	}{{title, titles}, {link, links}} {
		if fullerTitles(holder.nodes, titles) {
			l.items.Fields[0] = extract.Field{Name: radar.FieldTitle, Select: withAttribute(holder.selector, "title")}
			break
		}
	}
	l.marks = append(l.marks, title, link, linkMark(links))
	return l
}

func withAttribute(selector, name string) string {
	if selector == "." {
		return "@" + name
	}
	return selector + "@" + name
}

func (o *outline) findAll(selector string, rows []*node) []*node {
	find := extract.Finder(selector)
	return mapped(rows, func(row *node) *node { return o.of[find(row.Node)] })
}

// entries drops the headers, pagers and captions among a group's rows.
func (o *outline) entries(rows []*node) (kept []*node, linked bool) {
	linked = 2*count(rows, func(row *node) bool { return row.headline > 0 }) >= len(rows) ||
		most(count(sample(rows, studied), func(row *node) bool { return o.mainLink(row) != nil }), min(len(rows), studied))
	rows = firstHalves(rows)
	size := func(row *node) int { return max(row.headline, row.widest/2) }
	sizes := mapped(rows, size)
	slices.Sort(sizes)
	usual := sizes[len(sizes)*3/4]
	strong := filter(sample(rows, studied), func(row *node) bool { return 2*size(row) >= usual })
	shape := commonest(strong, o.shape)
	dated := func(row *node) bool {
		return slices.ContainsFunc(o.parts(row), func(n *node) bool { return n.is(dateFigure) })
	}
	allDated := most(count(strong, dated), len(strong))
	return filter(rows, func(row *node) bool {
		switch {
		case linked && row.headline == 0 && o.mainLink(row) == nil:
			return false
		case linked && row.width <= 4 && row.headline == row.width && o.wordless(cmp.Or(o.mainLink(row), row)):
			return false
		case size(row) < 2*headlineWidth && row.headlines == 0 && slices.ContainsFunc(o.parts(row), (*node).pagerWord):
			return false
		case o.shape(row) == shape && (!allDated || 2*size(row) >= usual):
			return true
		case allDated && !dated(row):
			return size(row) >= max(headlineWidth, usual*2/3) && row.headlines < 3
		default:
			return o.shape(row) == shape || 2*size(row) >= usual || size(row) >= 12 && o.mainLink(row) != nil && len(row.kids) >= shape.kids && row.DataAtom != atom.Tr
		}
	}), linked
}

// firstHalves keeps every other row where a headline and its byline take turns.
func firstHalves(rows []*node) []*node {
	leads := func(i int) bool {
		return i+1 < len(rows) && rows[i+1].headline > 0 && 2*rows[i].headline > 3*rows[i+1].headline && rows[i].sibling(1) == rows[i+1]
	}
	for parity := range 2 {
		half := filter(indexes(rows), func(i int) bool { return i%2 == parity })
		if len(half) >= 4 && 10*count(half, leads) >= 9*(len(half)-parity) {
			return mapped(half, func(i int) *node { return rows[i] })
		}
	}
	return rows
}

// rowShape is what the rows of one list have in common, whatever their text.
type rowShape struct{ kids, linkDepth int }

func (o *outline) shape(row *node) rowShape {
	s := rowShape{kids: count(row.kids, func(n *node) bool { return n.width > 0 })}
	for n := row; n != nil && n.headline > 0 && n.link != n; s.linkDepth++ {
		i := slices.IndexFunc(n.kids, func(kid *node) bool { return kid.headline == n.headline })
		n = n.kids[i]
	}
	return s
}

// besideOf finds rows that continue in a sibling, as a <dt> does in its <dd>.
func besideOf(rows []*node) int {
	isRow := map[*node]bool{}
	for _, row := range rows {
		isRow[row] = true
	}
	halves := func(distance int) int {
		return count(rows, func(row *node) bool {
			n := row.sibling(distance)
			return n != nil && n.width > 0 && !isRow[n] && n.DataAtom != atom.Td
		})
	}
	switch after, before := halves(1), halves(-1); {
	case before > after && most(before, len(rows)):
		return -1
	case most(after, len(rows)):
		return 1
	default:
		return 0
	}
}

// mainLink returns the link that a row is about; nil if it has none.
func (o *outline) mainLink(row *node) (best *node) {
	top := 0
	for _, n := range o.parts(row) {
		if n.link != n || n.hidden != row.hidden {
			continue
		}
		score := 20 + min(n.width, 50)
		if o.wordless(n) {
			score = 10
		}
		for at, level := n, 0; level < 3 && row.holds(at) && score > 10; at, level = at.up, level+1 {
			if at.heading() || at.DataAtom == atom.Dt || at != row && at.says(titleWords) && !at.says(minorWords) {
				score += 60 - 25*level
				break
			}
			if at != row && at.says(minorWords) {
				score = max(11, score/2)
				break
			}
		}
		// Of two long links the first is the headline, and the second its summary.
		if best == nil || score > top && (top < 40 || n.width < 100 || score > 70) {
			best, top = n, score
		}
	}
	return best
}

var linkLabel = regexp.MustCompile(`(?i)^[\pP\pS ]*(?:(?:点击|立即)?(?:查看|阅读|了解)?(?:更多|详情|详细|全文|下载|查看)|(?:read|learn|see) more|more|details|view|download|pdf)?[\pP\pS ]*$`)

// wordless is true for a link that says nothing about where it leads.
func (o *outline) wordless(link *node) bool {
	if len(link.kids) == 0 {
		return link.isFigure() || link.width <= 14 && linkLabel.MatchString(link.own)
	}
	return link.width <= 14 && linkLabel.MatchString(extract.Text(link.Node))
}

// titleIn narrows a link, or a row without one, to the element with its headline.
func (o *outline) titleIn(n *node) *node {
	parts := o.parts(n)
	texts := filter(parts, func(p *node) bool { return p.own != "" && !p.isFigure() && p.hidden == n.hidden })
	if len(parts) == 1 || len(texts) == 0 {
		return n
	}
	for _, named := range []func(*node) bool{(*node).heading, func(p *node) bool { return p.says(titleWords) && !p.says(minorWords) }} {
		for _, p := range parts[1:] {
			if p.width >= 4 && named(p) && slices.ContainsFunc(texts, p.holds) {
				return o.titleIn(p)
			}
		}
	}
	best := slices.MaxFunc(texts, func(a, b *node) int { return cmp.Compare(min(width(a.own), 20), min(width(b.own), 20)) })
	// Emphasis inside a headline is part of it.
	for best != n && best.inline() && (best.up.own != "" && !best.up.isFigure() && best.link != best || best.up.width == best.width) {
		best = best.up
	}
	return best
}

// fullerTitles reports whether title attributes hold the headlines that the page cuts short.
func fullerTitles(holders, titles []*node) bool {
	agree, cut := 0, 0
	for i, n := range holders {
		if n == nil || titles[i] == nil {
			continue
		}
		full, shown := extract.Fold(attr(n.Node, "title")), extract.Text(titles[i].Node)
		if start := strings.TrimRight(shown, ".…。 "); full != "" && strings.HasPrefix(full, start) {
			if agree++; len(full) > len(start) && (strings.HasSuffix(shown, "..") || strings.HasSuffix(shown, "…")) {
				cut++
			}
		}
	}
	titled := count(holders, func(n *node) bool { return n != nil && attr(n.Node, "title") != "" })
	return cut > 0 && most(agree, len(holders)) && titled == len(distinct(holders))
}

var linkFolder = regexp.MustCompile(`[A-Za-z_]{3,20}[/?]|[A-Za-z_]{2,20}=`)

// linkMark selects links like these by their addresses, for pages that have no classes to go by.
func linkMark(links []*node) string {
	links = distinct(links)
	if len(links) == 0 {
		return ""
	}
	parts := linkFolder.FindAllString(attr(links[0].Node, "href"), 8)
	for _, part := range slices.Backward(parts) {
		if count(links, func(n *node) bool { return strings.Contains(attr(n.Node, "href"), part) }) == len(links) {
			return `a[href*="` + part + `"]`
		}
	}
	return ""
}
