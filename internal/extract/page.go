package extract

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/radar"
)

// pageRules say which of a page's visible text is watched.
type pageRules struct {
	region      *selector
	exclude     []*selector
	ignoreLines []*regexp.Regexp
}

func (p *pageRules) extract(r *reply) (Result, error) {
	text, err := p.text(r)
	if err != nil {
		return Result{}, err
	}
	var result Result
	var why radar.Phrase
	kept := p.keptLines(text, r.budget)
	result.Snapshot.Fields = radar.Fields{{Name: radar.FieldText, Value: r.budget.admit(radar.FieldText, nonEmpty(kept))}}
	switch {
	case kept != "":
		return result, nil
	case text != "":
		why = radar.Say("`ignore_lines` drops every line of the page", "`ignore_lines` 去掉了页面的所有行")
	case p.region != nil:
		why = radar.Say("%q matches no visible text; the reply is %s", "%q 未匹配到可见文字；响应是%s", p.region.text, r.describe())
	case len(p.exclude) > 0:
		why = radar.Say("no visible text is left after `exclude`; the reply is %s", "应用 `exclude` 后没有剩下可见文字；响应是%s", r.describe())
	default:
		why = radar.Say("the page has no visible text; if JavaScript draws it, watch the address that it loads its data from",
			"页面没有可见文字；如果它由 JavaScript 生成，请改为监控其加载数据的地址")
	}
	result.Defect = Defect{"no_text", why}
	return result, nil
}

func (p *pageRules) text(r *reply) (string, error) {
	if p.region == nil && r.plain() {
		text, err := r.text()
		w := textWriter{blockGap: lineGap, preformatted: true}
		w.write(text)
		return string(w.text), err
	}
	t, err := r.markup()
	if err != nil {
		return "", err
	}
	skip := map[*html.Node]bool{}
	for _, s := range p.exclude {
		nodes, err := s.nodes(t)
		if err != nil {
			return "", err
		}
		for _, n := range nodes {
			skip[n] = true
		}
	}
	if p.region == nil {
		return visibleText(t.root, skip), nil
	}
	regions, err := p.region.nodes(t)
	var parts []string
	for _, region := range regions {
		if within(region, skip) {
			continue
		}
		if text := visibleText(region, skip); text != "" {
			parts = append(parts, text)
		}
		skip[region] = true // so that regions inside it are not read twice
	}
	return strings.Join(parts, "\n"), err
}

func within(n *html.Node, nodes map[*html.Node]bool) bool {
	for ; n != nil; n = n.Parent {
		if nodes[n] {
			return true
		}
	}
	return false
}

func (p *pageRules) keptLines(text string, b *budget) string {
	if len(p.ignoreLines) == 0 {
		return text
	}
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		return slices.ContainsFunc(p.ignoreLines, func(re *regexp.Regexp) bool { return b.find(re, line) != nil })
	}), "\n")
}

// visibleText has one line for each block.
func visibleText(n *html.Node, skip map[*html.Node]bool) string {
	w := textWriter{blockGap: lineGap, enter: func(n *html.Node) bool { return !skip[n] && !hidden(n) }}
	w.node(n)
	return string(w.text)
}

var hidingStyle = regexp.MustCompile(`(?i)(?:^|[;\s])(?:display\s*:\s*none|visibility\s*:\s*hidden)`)

func hidden(n *html.Node) bool {
	// A hidden body is only waiting for a script to show it.
	if n.DataAtom == atom.Html || n.DataAtom == atom.Body || isXMLElement(n) {
		return false
	}
	for _, a := range n.Attr {
		if a.Key == "hidden" || a.Key == "style" && hidingStyle.MatchString(a.Val) {
			return true
		}
	}
	if n.DataAtom == atom.Dialog {
		_, open := lookUpAttribute(n, "open")
		return !open
	}
	return false
}
