package editor

import (
	"context"
	"slices"
	"strconv"
	"time"

	"golang.org/x/net/html"

	"plfm-radar/internal/config"
	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
)

// picker is a page to click on: in a frame, or for JSON as a tree.
type picker struct {
	Tree *branch
	page reply
}

// Token names the page in its frame's address.
func (p *picker) Token() string { return p.page.token }

// Plainer reports whether the frame lacks some of the page's styles.
func (p *picker) Plainer() bool { return p.page.plainer }

func (ed *editor) picker(ctx context.Context, page reply, t *config.Target) *picker {
	if parsed, isJSON := extract.ParseJSON(page.doc, t.Rules.Encoding); isJSON {
		return &picker{Tree: treeOf(parsed.JSON())}
	}
	if page.styles == nil || page.encoding != t.Rules.Encoding {
		page.encoding = t.Rules.Encoding
		page.styles, page.plainer = ed.stylesheets(ctx, page, t.Request)
		ed.replies.keep(page)
	}
	return &picker{page: page}
}

var (
	// pickedKeys are what a click decides.
	pickedKeys = []string{"kind", "fields", "items", "unwrap", "jq"}
	// wholePageKeys apply only while a target watches the text of a whole page, and listKeys while it has rows.
	wholePageKeys = manage.WholePageKeys
	listKeys      = []string{"next", "pages", "full_text", "allow_empty"}
)

// pick turns a click into settings, and reports whether it did. If not, Picked says why.
func (p *targetPage) pick(ctx context.Context, t *config.Target, action, place string) bool {
	page, err := p.ed.fetch(ctx, t.Request, replyLife)
	if err != nil {
		return false // the preview, which comes next, says why
	}
	var rules extract.Rules
	if action == "element" {
		rules, err = pickElement(page.doc, t.Rules, place, p.Values.Get("mode"))
	} else {
		rules, err = pickJSON(page.doc, t.Rules, place, action == "rows")
	}
	if err != nil {
		p.Picked, p.Outdated = &outcome{Tone: "warn", Text: radar.Explain(err)}, radar.Explain(err) == pageChanged
		return false
	}
	replaced := slices.Concat(wholePageKeys, pickedKeys)
	if rules.Items == nil {
		replaced = append(replaced, listKeys...)
	}
	if !p.replace(ctx, p.settings, config.Spell(rules), replaced) {
		return false
	}
	p.Values.Del("chosen")
	p.Picked = &outcome{Tone: "ok"}
	return true
}

func pickElement(doc radar.Document, rules extract.Rules, mark, mode string) (extract.Rules, error) {
	root, err := suggest.Tree(doc, rules.Encoding)
	if err != nil {
		return rules, err
	}
	var element *html.Node
	for n, own := range marks(root) {
		if own == mark {
			element = n
		}
	}
	switch {
	case element == nil:
		return rules, pageChanged.Err()
	case mode == "list":
		items, found := suggest.ListAt(root, element, time.Now())
		if !found {
			return rules, radar.Say("Nothing repeats around that place. Click on one row of a list.", "那里没有重复的结构，请点击列表中的某一行。").Err()
		}
		return withRows(rules, items), nil
	case mode == "column" && rules.Items == nil:
		return rules, radar.Say("Pick a list first, by one of its rows.", "请先点选一个列表。").Err()
	case mode == "column":
		return pickColumn(root, element, rules)
	default:
		f := suggest.FieldAt(root, element)
		if f.Select == "" {
			return rules, radar.Say("There is nothing to read there. Click on the text itself.", "那里没有可读取的内容，请直接点击文字。").Err()
		}
		return withField(rules, f), nil
	}
}

func pickColumn(root, element *html.Node, rules extract.Rules) (extract.Rules, error) {
	rows := extract.OfTree(root).Rows(rules.Items.Select)
	for row := range element.Ancestors() {
		if !slices.Contains(rows, row) {
			continue
		}
		// Alone in a document, the row is all that the selector can lean on.
		row.Parent.RemoveChild(row)
		alone := &html.Node{Type: html.DocumentNode}
		alone.AppendChild(row)
		f := suggest.FieldAt(alone, element)
		if f.Select == "" || extract.Finder(f.Select)(row) != element {
			f.Select = stepsTo(row, element)
		}
		return withColumn(rules, f), nil
	}
	return rules, radar.Say("That is outside the list. Click on a value within one of its rows.", "那里不在列表内，请点击某一行里的内容。").Err()
}

// stepsTo is the XPath from a row to an element within it, by position.
func stepsTo(row, element *html.Node) string {
	if element == row {
		return "."
	}
	position := 1
	for n := element.PrevSibling; n != nil; n = n.PrevSibling {
		if n.Type == html.ElementNode {
			position++
		}
	}
	return stepsTo(row, element.Parent) + "/*[" + strconv.Itoa(position) + "]"
}

// withField watches one more value of the page, and no rows.
func withField(rules extract.Rules, f extract.Field) extract.Rules {
	next := extract.Rules{Kind: radar.KindPage, Fields: adding(rules.Fields, f)}
	switch {
	case f.Select[0] == '$':
		next.Kind = radar.KindJSON
	case f.Name == radar.FieldPrice || rules.Kind == radar.KindProduct:
		next.Kind = radar.KindProduct
	}
	return next
}

func withRows(rules extract.Rules, items extract.Items) extract.Rules {
	next := extract.Rules{Kind: radar.KindList, Items: &items}
	if rules.Kind == radar.KindRank || slices.ContainsFunc(items.Fields, func(f extract.Field) bool { return f.Name == radar.FieldRank }) {
		next.Kind = radar.KindRank
	}
	return next
}

func withColumn(rules extract.Rules, f extract.Field) extract.Rules {
	items := *rules.Items
	items.Fields = adding(items.Fields, f)
	return extract.Rules{Kind: rules.Kind, Fields: rules.Fields, Items: &items}
}

// adding gives a field a name of its own; but a second price or stock state corrects the first.
func adding(fields []extract.Field, f extract.Field) []extract.Field {
	if slices.ContainsFunc(fields, func(old extract.Field) bool { return old.Select == f.Select }) {
		return fields
	}
	base := f.Name
	if base == "" || base == "key" {
		base = "value"
	}
	f.Name = base
	named := func(old extract.Field) bool { return old.Name == f.Name }
	if f.Name == radar.FieldPrice || f.Name == radar.FieldInStock {
		fields, f.Type = slices.DeleteFunc(slices.Clone(fields), named), ""
	}
	for n := 2; slices.ContainsFunc(fields, named); n++ {
		f.Name = base + "_" + strconv.Itoa(n)
	}
	return append(slices.Clip(fields), f)
}
