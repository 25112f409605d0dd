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
	"plfm-radar/internal/fetch"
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
	var tree *branch
	err := page.inTurn(ctx, func() error {
		if parsed, isJSON := extract.ParseJSON(page.doc, t.Rules.Encoding); isJSON {
			tree = treeOf(parsed.JSON())
		}
		return nil
	})
	if err != nil || tree != nil { // after an error, its reader has gone
		return &picker{Tree: tree}
	}
	if page.styles == nil || page.encoding != t.Rules.Encoding {
		page.encoding = t.Rules.Encoding
		page.styles, page.plainer = ed.stylesheets(ctx, page, t.Request)
		ed.replies.keep(page)
	}
	return &picker{page: page}
}

// inTurn does work that parses the page, taking turns with the scans of large ones. The work must not fetch.
func (r reply) inTurn(ctx context.Context, work func() error) error {
	end, err := fetch.AwaitTurn(ctx, r.doc.Body)
	if err != nil {
		return err
	}
	defer end()
	return work()
}

var (
	// pickedKeys are what a click decides.
	pickedKeys = []string{"kind", "fields", "items", "unwrap", "jq"}
	// wholePageKeys apply only while a target watches the text of a whole page, and listKeys while it has rows.
	wholePageKeys = manage.WholePageKeys
	listKeys      = []string{"next", "pages", "full_text", "allow_empty"}
)

// pick turns a click into settings, and reports whether it did. If not, Picked says why.
func (p *targetPage) pick(ctx context.Context, t *config.Target, action, place string, meaning suggest.Meaning) bool {
	page, err := p.ed.fetch(ctx, t.Request, replyLife)
	if err != nil {
		return false // the preview, which comes next, says why
	}
	var rules extract.Rules
	mode := p.Values.Get("mode")
	err = page.inTurn(ctx, func() (err error) {
		if action == "element" {
			rules, err = pickElement(page.doc, t.Rules, place, mode, meaning)
		} else {
			rules, err = pickJSON(page.doc, t.Rules, place, action == "rows", meaning)
		}
		return err
	})
	if err != nil {
		p.Picked, p.Outdated = &outcome{Tone: "warn", Text: radar.Explain(err)}, radar.Explain(err) == pageChanged
		return false
	}
	if action == "value" || action == "element" && mode != "list" {
		p.Click = &lastClick{Action: action + ":" + place, Before: yamlOf(readingOf(p.settings)), Meaning: meaning}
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

func pickElement(doc radar.Document, rules extract.Rules, mark, mode string, meaning suggest.Meaning) (extract.Rules, error) {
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
		return pickColumn(root, element, rules, meaning)
	}
	picked, err := suggest.FieldAt(root, element, meaning, rules, time.Now())
	if err != nil {
		return rules, err
	}
	rules = withField(rules, picked.Field, meaning)
	if picked.Unaided {
		rules.Fields = slices.DeleteFunc(rules.Fields, func(f extract.Field) bool { return f.Name == radar.FieldPrice })
	}
	return rules, nil
}

func pickColumn(root, element *html.Node, rules extract.Rules, meaning suggest.Meaning) (extract.Rules, error) {
	rows := extract.OfTree(root).Rows(rules.Items.Select)
	for row := range element.Ancestors() {
		if !slices.Contains(rows, row) {
			continue
		}
		// Alone in a document, the row is all that the selector can lean on.
		row.Parent.RemoveChild(row)
		alone := &html.Node{Type: html.DocumentNode}
		alone.AppendChild(row)
		picked, err := suggest.FieldAt(alone, element, meaning, rules, time.Now())
		if err != nil {
			return rules, err
		}
		if extract.Finder(picked.Select)(row) != picked.Element {
			picked.Select = stepsTo(row, picked.Element)
		}
		return withColumn(rules, picked.Field, meaning), nil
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
func withField(rules extract.Rules, f extract.Field, meaning suggest.Meaning) extract.Rules {
	next := extract.Rules{Kind: radar.KindPage, Fields: adding(rules.Fields, f, meaning)}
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

func withColumn(rules extract.Rules, f extract.Field, meaning suggest.Meaning) extract.Rules {
	items := *rules.Items
	items.Fields = adding(items.Fields, f, meaning)
	return extract.Rules{Kind: rules.Kind, Fields: rules.Fields, Items: &items}
}

// adding gives a field a name of its own; but a second price, stock state or declared title corrects the first.
func adding(fields []extract.Field, f extract.Field, meaning suggest.Meaning) []extract.Field {
	samePlace := func(old extract.Field) bool { return old.Select == f.Select }
	if i := slices.IndexFunc(fields, samePlace); i >= 0 && meaning == "" && (f.Name != radar.FieldPrice || fields[i].Name == f.Name) {
		return fields
	}
	// A link's address and its text may come from one element.
	fields = slices.DeleteFunc(slices.Clone(fields), func(old extract.Field) bool { return samePlace(old) && old.Name != radar.FieldURL })
	base := f.Name
	if base == "" || base == "key" {
		base = "value"
	}
	f.Name = base
	named := func(old extract.Field) bool { return old.Name == f.Name }
	if f.Name == radar.FieldPrice || f.Name == radar.FieldInStock || meaning == suggest.AsTitle {
		fields, f.Type = slices.DeleteFunc(fields, named), ""
	}
	for n := 2; slices.ContainsFunc(fields, named); n++ {
		f.Name = base + "_" + strconv.Itoa(n)
	}
	return append(slices.Clip(fields), f)
}
