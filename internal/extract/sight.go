package extract

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// These marks stand in a page's text, and so in alerts. They are signs, since that text has no language of ours.
const (
	strikeMark   = "~~"
	disabledMark = "🚫"
	emptyCell    = "–"
	ticked       = "☑"
	unticked     = "☐"
)

// maxAltLength parts a picture that stands for words, such as "Sold out", from one that is described.
const maxAltLength = 40

// sight is the state of writing what a reader sees beside the words: files, controls, strokes and layout.
type sight struct {
	base func() *url.URL
	top  *html.Node
	// struck is true inside what is struck out, and striking once its opening mark is written.
	struck, striking bool
	// illustrated is true where pictures only go with words that are there.
	illustrated bool
	// tabular is true in a table with headings, where a value's column is part of its meaning.
	tabular bool
	// spacing is the white space of preformatted text since its last character.
	spacing []byte
}

// seenText is the text that a whole page is watched by, with one line for each block.
func seenText(n *html.Node, skip map[*html.Node]bool, base func() *url.URL) string {
	w := textWriter{blockGap: lineGap, sight: &sight{base: base, top: n}}
	w.enter = func(n *html.Node) bool { return !skip[n] && (!page.Hidden(n) || folded(n)) }
	w.node(n)
	return string(w.text)
}

// folded is true of hidden content that is one click away, as behind a tab.
func folded(n *html.Node) bool {
	return attribute(n, "role") == "tabpanel" || attribute(n, "hidden") == "until-found"
}

var marks = lazy.Regexp(` ?\[[^\]]*\]| ?` + disabledMark + `|` + strikeMark)

// bareWords is a line without its marks and layout, as people write patterns for it.
func bareWords(line string, isXML bool) string {
	if _, text, named := strings.Cut(line, ": "); named && isXML {
		return text
	}
	if strings.Contains(line, "[") || strings.Contains(line, strikeMark) || strings.Contains(line, disabledMark) {
		line = marks().ReplaceAllString(line, "")
	}
	return fold(line)
}

func (s *sight) space(r rune) {
	if r != '\t' {
		r = ' '
	}
	s.spacing = append(s.spacing, byte(r))
}

// lead appends what must come before the next character.
func (s *sight) lead(text []byte) []byte {
	if len(s.spacing) > 0 {
		text = append(text, s.spacing...)
		s.spacing = s.spacing[:0]
	}
	if s.struck && !s.striking {
		s.striking = true
		text = append(text, strikeMark...)
	}
	return text
}

func (w *textWriter) endStrike() {
	if w.sight != nil && w.sight.striking {
		w.sight.striking = false
		w.text = append(w.text, strikeMark...)
	}
}

// see writes an element with its marks.
func (w *textWriter) see(n *html.Node) {
	s := w.sight
	if page.IsXML(n) {
		w.datum(n)
		return
	}
	struck, illustrated, tabular := s.struck, s.illustrated, s.tabular
	s.struck = struck || strikes(n)
	switch n.DataAtom {
	case atom.A:
		s.illustrated = illustrated || hasWords(n)
	case atom.Figure, atom.Picture:
		s.illustrated = true
	case atom.Table:
		s.tabular = hasHeadings(n)
	default:
	}
	w.marked(n)
	if s.struck && !struck {
		w.endStrike()
	}
	s.struck, s.illustrated, s.tabular = struck, illustrated, tabular
}

func (w *textWriter) marked(n *html.Node) {
	length := len(w.text)
	switch n.DataAtom {
	case atom.Img:
		w.picture(n)
	case atom.Input:
		w.word(inputText(n))
	case atom.Iframe, atom.Embed:
		w.aside(fileAt(attribute(n, "src"), false, w.sight.base))
	case atom.Object:
		w.aside(fileAt(attribute(n, "data"), false, w.sight.base))
		w.element(n)
	case atom.Optgroup:
		w.separate(w.blockGap)
		w.write(attribute(n, "label"))
		w.element(n)
		return
	default:
		w.element(n)
	}
	silent := len(w.text) == length
	switch {
	case n.DataAtom == atom.A:
		offered := page.HasAttr(n, "download") || radar.NamesFile(string(w.text[max(length, len(w.text)-radar.MaxExtension):]))
		w.aside(fileAt(attribute(n, "href"), offered, w.sight.base))
	case n.DataAtom == atom.Button && silent:
		w.aside(fold(attribute(n, "aria-label")))
	case n.DataAtom == atom.Td && silent && w.sight.tabular:
		w.word(emptyCell)
	case !silent && disabled(n):
		after := w.pending
		w.pending = noGap
		w.word(disabledMark)
		w.separate(after)
	}
}

// word writes text that is set apart from its neighbours.
func (w *textWriter) word(text string) {
	if text != "" {
		w.separate(spaceGap)
		w.write(text)
		w.separate(spaceGap)
	}
}

// aside writes what is not among the page's own words.
func (w *textWriter) aside(text string) {
	if text != "" {
		w.separate(spaceGap)
		w.write("[" + text + "]")
	}
}

func (w *textWriter) picture(n *html.Node) {
	if w.sight.illustrated {
		return
	}
	alt := fold(attribute(n, "alt"))
	isFileName := strings.Contains(alt, ".") && !strings.Contains(alt, " ") && !strings.ContainsAny(alt[len(alt)-1:], ".0123456789")
	if !isFileName && utf8.RuneCountInString(alt) <= maxAltLength {
		w.aside(alt)
	}
}

// inputText leaves out the fields that a visitor fills in, which sites preset with dates and tokens.
func inputText(n *html.Node) string {
	fixed := page.HasAttr(n, "disabled") || page.HasAttr(n, "readonly")
	switch kind := strings.ToLower(attribute(n, "type")); {
	case kind == "submit", kind == "button", kind == "reset":
		return attribute(n, "value")
	case kind == "image":
		return cmp.Or(attribute(n, "alt"), attribute(n, "value"))
	case !fixed:
		return ""
	case kind == "checkbox" && page.HasAttr(n, "checked"):
		return ticked
	case kind == "checkbox":
		return unticked
	case kind == "radio":
		return disabledMark
	case kind == "", kind == "text", kind == "number":
		return attribute(n, "value")
	default:
		return ""
	}
}

// disabled is true of a button or a choice that cannot be used.
func disabled(n *html.Node) bool {
	switch n.DataAtom {
	case atom.Input:
		if !slices.Contains([]string{"submit", "button", "image"}, strings.ToLower(attribute(n, "type"))) {
			return false
		}
	case atom.Button, atom.Option:
	default:
		return false
	}
	return page.HasAttr(n, "disabled") || attribute(n, "aria-disabled") == "true"
}

func strikes(n *html.Node) bool { return struckOut(n) || strikingClass(attribute(n, "class")) }

// struckWhole reports whether all the words of an element are struck out, by it, within it or around it.
func struckWhole(n *html.Node) bool {
	found := false
	for inner := range n.Descendants() {
		if inner.Type != html.TextNode || strings.TrimSpace(inner.Data) == "" {
			continue
		}
		around := inner.Parent
		for around != nil && !strikes(around) {
			around = around.Parent
		}
		if around == nil {
			return false
		}
		found = true
	}
	return found
}

// strikingClass knows the names that style sheets commonly give a stroke.
func strikingClass(classes string) bool {
	if !strings.Contains(classes, "through") && !strings.Contains(classes, "strike") {
		return false
	}
	names := []string{"line-through", "text-decoration-line-through", "strike", "strikethrough", "strike-through", "strikeout"}
	return slices.ContainsFunc(strings.Fields(classes), func(class string) bool { return slices.Contains(names, class) })
}

func hasWords(n *html.Node) bool {
	for inner := range n.Descendants() {
		if inner.Type == html.TextNode && !page.NeverShown(inner.Parent) && strings.TrimSpace(inner.Data) != "" {
			return true
		}
	}
	return false
}

// hasHeadings reports whether a table's first row heads its columns.
func hasHeadings(table *html.Node) bool {
	for n := range table.Descendants() {
		if n.DataAtom != atom.Tr {
			continue
		}
		for cell := range n.ChildNodes() {
			if cell.DataAtom == atom.Th {
				return true
			}
		}
		break
	}
	return false
}

// datum writes an XML element as `name (attribute=value): text`, since names and attributes are data there.
func (w *textWriter) datum(n *html.Node) {
	var attributes []string
	for _, a := range n.Attr {
		if !strings.HasPrefix(a.Key, "xmlns") && !strings.HasSuffix(a.Key, "schemalocation") {
			attributes = append(attributes, a.Namespace+"="+a.Val)
		}
	}
	slices.Sort(attributes) // their order means nothing
	if n == w.sight.top && len(attributes) == 0 {
		w.element(n) // the user's selector has named it
		return
	}
	w.separate(w.blockGap)
	w.write(n.Namespace)
	if len(attributes) > 0 {
		w.write(" (" + strings.Join(attributes, ", ") + ")")
	}
	if first := n.FirstChild; first != nil && first.Type == html.TextNode && hasOwnWords(first) {
		w.write(": ")
	}
	w.children(n)
	w.separate(w.blockGap)
}

// hasOwnWords looks at a run of text nodes, which CDATA sections divide.
func hasOwnWords(n *html.Node) bool {
	for ; n != nil && n.Type == html.TextNode; n = n.NextSibling {
		if strings.TrimSpace(n.Data) != "" {
			return true
		}
	}
	return false
}
