package extract

import (
	"net/url"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/clue"
)

// pageRules say which of a page's visible text is watched.
type pageRules struct {
	region      *selector
	exclude     []*selector
	ignoreLines []linePattern
	filters     []filter
	allowEmpty  bool
}

// linePattern is one of `ignore_lines`.
type linePattern struct {
	*regexp.Regexp
	// clues is empty for a pattern that starts with a word, which regexp looks for by itself.
	clues clue.Clues
}

func newLinePattern(re *regexp.Regexp) linePattern {
	parsed, err := syntax.Parse(re.String(), syntax.Perl)
	if start, _ := re.LiteralPrefix(); err != nil || start != "" {
		return linePattern{Regexp: re}
	}
	return linePattern{re, clue.Of(parsed)}
}

func (p *pageRules) extract(r *reply) (Result, error) {
	if p.filters != nil {
		return p.filtered(r)
	}
	var result Result
	var err error
	if p.region != nil || !r.plain() {
		if result.Parsed, err = parseMarkup(r); err != nil {
			return Result{}, err
		}
	}
	text, err := p.text(r, result.Parsed)
	if err != nil {
		return Result{}, err
	}
	var why radar.Phrase
	_, isXML := r.xmlRoot(r.utf8)
	kept := p.keptLines(text, isXML, r.budget)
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

// text reads a reply as plain text unless it was parsed.
func (p *pageRules) text(r *reply, parsed *Parsed) (string, error) {
	if parsed == nil {
		text, err := r.text()
		w := textWriter{blockGap: lineGap, preformatted: true, sight: &sight{}}
		w.write(text)
		return string(w.text), err
	}
	t := parsed.in.tree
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
	base := sync.OnceValue(func() *url.URL { return t.base(r.address()) })
	if p.region == nil {
		text := seenText(t.root, skip, base)
		// A logo alone is the shell of a page that a script draws.
		if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") && visibleText(t.root, skip) == "" {
			return "", nil
		}
		return text, nil
	}
	regions, err := p.region.nodes(t)
	var parts []string
	for _, region := range regions {
		if within(region, skip) {
			continue
		}
		if text := seenText(region, skip, base); text != "" {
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

func (p *pageRules) keptLines(text string, isXML bool, b *budget) string {
	if len(p.ignoreLines) == 0 {
		return text
	}
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool {
		if p.ignores(line, b) {
			return true
		}
		words := bareWords(line, isXML)
		return words != line && p.ignores(words, b)
	}), "\n")
}

func (p *pageRules) ignores(line string, b *budget) bool {
	var caseless string
	for _, pattern := range p.ignoreLines {
		if len(pattern.clues) > 0 && caseless == "" {
			caseless = clue.Caseless(line)
		}
		if pattern.clues.Allow(caseless) && b.find(pattern.Regexp, line) != nil {
			return true
		}
	}
	return false
}

// visibleText is the words alone, with one line for each block.
func visibleText(n *html.Node, skip map[*html.Node]bool) string {
	w := textWriter{blockGap: lineGap, enter: func(n *html.Node) bool { return !skip[n] && !page.Hidden(n) }}
	w.node(n)
	return string(w.text)
}
