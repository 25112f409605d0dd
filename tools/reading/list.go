package main

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/list"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/rank"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/radar"
	"plfm-radar/tools/reading/fit"
)

var (
	linkPart = &part{
		name: "link", model: list.LinkModel, table: "internal/extract/list/link.weights",
		penalty: 1, signed: 1, ask: askEachRow(askLinks),
	}
	titlePart = &part{
		name: "title", model: list.TitleModel, table: "internal/extract/list/title.weights",
		penalty: 1, signed: 1, ask: askEachRow(askTitles),
	}
	listPart = &part{
		name: "list", model: list.Model, table: "internal/extract/list/list.weights",
		penalty: 0.5, signed: 0.5, ask: askList,
	}
	kindPart = &part{
		name: "kind", model: suggest.KindModel, table: "internal/extract/suggest/kind.weights",
		penalty: 0.3, signed: 0.5, ask: askKind,
	}
)

// rowsAsked is how many rows of a list are asked about, since they are much alike.
const rowsAsked = 3

// moment is when pages are taken to have been fetched.
var moment = time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)

// listPage is a parsed page with what is known of its main list.
type listPage struct {
	*mainList
	doc    radar.Document
	parsed *extract.Parsed
	finder *list.Finder
}

func openList(l *labelled) (*listPage, error) {
	doc, err := l.document()
	if err != nil {
		return nil, err
	}
	parsed, err := extract.ParseMarkup(doc, "")
	if err != nil {
		return nil, err
	}
	main, err := readMainList(l, parsed.Base())
	return &listPage{main, doc, parsed, list.NewFinder(parsed, extract.Rules{}, moment)}, err
}

func (p *listPage) links(rows []*page.Block) []string {
	return seq.Map(rows, func(row *page.Block) string {
		if link := p.finder.MainLink(row); link != nil {
			return link.Attr("href")
		}
		return ""
	})
}

// labelledRows returns a few of the largest blocks that hold the link of one labelled row and of no other.
func (p *listPage) labelledRows() []*page.Block {
	sets := p.finder.Repeats(func([]*page.Block) bool { return true })
	if len(p.Links) == 0 {
		// Only the first title is known, so only that row can be asked about.
		for _, rows := range sets {
			if p.isRight(p.links(rows), []string{extract.Text(rows[0].Node)}) {
				return rows[:1]
			}
		}
	}
	var best []*page.Block
	most := 0
	for _, rows := range sets {
		rows = seq.Filter(rows, func(row *page.Block) bool { return len(p.labelledIn(row)) == 1 })
		if len(rows) > most {
			best, most = rows, len(rows)
		}
	}
	return seq.Sample(best, rowsAsked)
}

func (p *listPage) labelledIn(row *page.Block) []string {
	links := seq.Filter(row.Parts(row.End), func(b *page.Block) bool { return p.isLabelled(b.Href()) })
	return seq.Distinct(seq.Map(links, func(b *page.Block) string { return p.address(b.Href()) }))
}

// askEachRow gathers the questions about the labelled rows of a list page.
func askEachRow(ask func(*listPage, *page.Block) []question) func(*labelled) ([]question, error) {
	return func(l *labelled) (questions []question, err error) {
		if kindOf(l) != "lists" {
			return nil, nil
		}
		p, err := openList(l)
		if err != nil {
			return nil, err
		}
		for _, row := range p.labelledRows() {
			questions = append(questions, ask(p, row)...)
		}
		return questions, nil
	}
}

func askLinks(p *listPage, row *page.Block) []question {
	links, candidates := p.finder.LinkOptions(row)
	isRight := seq.Map(links, func(link *page.Block) bool {
		titled := p.FirstTitle != "" && strings.Contains(extract.Text(link.Node), p.FirstTitle)
		return titled || p.isLabelled(link.Href()) && !strings.Contains(link.Href(), "#")
	})
	// Of several links to the right place, one with words is the better.
	worded := seq.Map(seq.Indexes(links), func(i int) bool { return isRight[i] && links[i].Width > 0 })
	if slices.Contains(worded, true) {
		isRight = worded
	}
	return choiceAmong(links, candidates, isRight)
}

// choiceAmong returns a question about the parts of a row, unless it has no right answer or no wrong one.
func choiceAmong(blocks []*page.Block, candidates []rank.Candidate, isRight []bool) []question {
	if !slices.Contains(isRight, true) || !slices.Contains(isRight, false) {
		return nil
	}
	names := seq.Map(blocks, func(b *page.Block) string {
		return fmt.Sprintf("%s %.80q %s", b.Step(), extract.Text(b.Node), b.Href())
	})
	return []question{{
		Example:  fit.Example{Candidates: candidates, Right: isRight},
		describe: func(i int) string { return names[i] },
	}}
}

// askTitles needs no labels of titles. A row often names itself twice: a text that its link's
// title attribute, its picture's alt text or its address repeats is taken for the right one.
func askTitles(p *listPage, row *page.Block) []question {
	link := p.finder.MainLink(row)
	if link == nil {
		return nil
	}
	echoes := []string{p.FirstTitle, link.Attr("title"), path.Base(link.Href())}
	for _, b := range row.Parts(row.End) {
		echoes = append(echoes, b.Attr("alt"))
	}
	echoes = seq.Map(echoes, letters)
	texts, candidates := p.finder.TitleOptions(row, link)
	isRight := seq.Map(texts, func(b *page.Block) bool {
		text := letters(extract.Text(b.Node))
		repeats := func(echo string) bool { return strings.Contains(echo, text) && 3*len(text) >= 2*len(echo) }
		return len(text) > 5 && slices.ContainsFunc(echoes, repeats)
	})
	return choiceAmong(texts, candidates, isRight)
}

func titleAttributes(row *page.Block) string {
	return strings.Join(seq.Map(row.Parts(row.End), func(b *page.Block) string { return b.Attr("title") }), "")
}

func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// kindOf is the group that a page's labels put it in; "" if they say nothing of its kind.
func kindOf(l *labelled) string {
	switch {
	case l.has("links"), l.has("first_title"):
		return "lists"
	case l.has("price") && !l.Written, string(l.keys["kind"]) == `"product"`:
		return "products"
	case l.has("kind"):
		return "other pages"
	default:
		return ""
	}
}

func askList(l *labelled) ([]question, error) {
	if kindOf(l) == "" || kindOf(l) == "products" {
		return nil, nil
	}
	p, err := openList(l)
	if err != nil {
		return nil, err
	}
	sets := p.finder.Repeats(func([]*page.Block) bool { return true })
	q := question{group: kindOf(l)}
	q.Candidates = p.finder.Candidates(sets)
	var names []string
	for _, rows := range sets {
		titles := seq.Map(seq.Head(rows, 3), func(row *page.Block) string { return extract.Text(row.Node) + titleAttributes(row) })
		q.Right = append(q.Right, p.isRight(p.links(rows), titles))
		precision, recall := p.agreement(p.links(rows))
		first := fmt.Sprintf("%s > %s %.50q", rows[0].Parent.Step(), rows[0].Step(), titles[0])
		names = append(names, fmt.Sprintf("%d × %s (%.2f %.2f)", len(rows), first, precision, recall))
	}
	q.unoffered = q.group == "lists" && !slices.Contains(q.Right, true)
	q.describe = func(i int) string { return names[i] }
	return []question{q}, nil
}

// askKind judges the whole reader: a list is right only if its rules, applied to the page, give the labelled rows.
func askKind(l *labelled) ([]question, error) {
	if kindOf(l) == "" {
		return nil, nil
	}
	p, err := openList(l)
	if err != nil {
		return nil, err
	}
	q := p.kindQuestion(l)
	if q.group != "products" || l.Written {
		return []question{q}, nil
	}
	// Nearly all shops have markup, so the weights would learn nothing else from them.
	if p.parsed, err = extract.ParseMarkup(p.doc, ""); err != nil {
		return nil, err
	}
	removeMarkup(p.parsed.Root())
	bare := p.kindQuestion(l)
	bare.drill = true
	if bare.unoffered {
		return []question{q}, nil
	}
	return []question{q, bare}, nil
}

func (p *listPage) kindQuestion(l *labelled) question {
	choices, candidates := suggest.Kinds(p.parsed, moment)
	q := question{group: kindOf(l)}
	q.Candidates = candidates
	var names []string
	for _, choice := range choices {
		if choice.Rules.Kind == radar.KindProduct {
			q.Right = append(q.Right, q.group == "products")
			names = append(names, choice.Why.EN)
			continue
		}
		links, titles := p.read(choice.Rules)
		precision, recall := p.agreement(links)
		q.Right = append(q.Right, p.isRight(links, titles))
		rules := fmt.Sprintf("%s %v", choice.Why.EN, *choice.Rules.Items)
		names = append(names, fmt.Sprintf("%s %.50q (%.2f %.2f)", rules, seq.Head(titles, 2), precision, recall))
	}
	q.weak = func(ranking rank.Ranking) bool {
		choice := suggest.Choice{Confidence: ranking.None}
		if best, ok := ranking.Best(); ok {
			choice.Confidence = best.Confidence * choices[best.Index].Confidence
		}
		return choice.Weak()
	}
	q.unoffered = q.group != "other pages" && !slices.Contains(q.Right, true)
	q.describe = func(i int) string { return names[i] }
	return q
}

func (p *listPage) read(rules extract.Rules) (links, titles []string) {
	x, _ := extract.Compile(rules) // the rules of a choice always compile
	for _, item := range x.Extract(p.doc, moment).Snapshot.Items {
		links = append(links, item.Fields.Get(radar.FieldURL).String())
		titles = append(titles, cmp.Or(item.Fields.Get(radar.FieldTitle).String(), item.Key))
	}
	return links, titles
}
