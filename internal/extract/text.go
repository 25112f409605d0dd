package extract

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// gap is what separates the last character written from the next.
type gap uint8

const (
	noGap gap = iota
	spaceGap
	lineGap
)

// textWriter gathers text with its white space folded.
type textWriter struct {
	text    []byte
	pending gap
	// blockGap goes between blocks: a space within a field, a line break on a whole page.
	blockGap gap
	// enter, if set, is asked about each node below the first; false leaves the node out.
	enter func(*html.Node) bool
	// cellStart is true until a table cell's first character, so that a block there starts no line.
	cellStart    bool
	preformatted bool
	// sight, if set, adds what a reader sees beside the words.
	sight *sight
	// hosts are the elements whose shadow trees are being written, the innermost last.
	hosts []slotted
}

func (w *textWriter) separate(g gap) {
	if w.cellStart {
		g = min(g, spaceGap)
	}
	w.pending = max(w.pending, g)
}

func (w *textWriter) write(text string) {
	for text != "" {
		if length := plainLength(text, w.preformatted); length > 0 {
			w.put(rune(text[0]))
			w.text = append(w.text, text[1:length]...)
			text = text[length:]
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		text = text[size:]
		switch {
		case (r == ' ' || r == '\n') && !w.preformatted:
			w.separate(spaceGap)
			text = strings.TrimLeft(text, " ")
		case w.preformatted && (r == '\n' || r == '\r'):
			w.separate(w.blockGap)
			if w.sight != nil {
				w.sight.spacing = w.sight.spacing[:0]
			}
		case w.preformatted && w.sight != nil && unicode.IsSpace(r):
			w.sight.space(r)
		case unicode.IsSpace(r):
			w.separate(spaceGap)
		case r == 0:
			w.put(utf8.RuneError)
		case r == '\u200c' || r == '\u200d':
			// Joiners shape emoji and some scripts; elsewhere they are padding.
			if w.pending == noGap && len(w.text) > 0 && w.text[len(w.text)-1] >= utf8.RuneSelf {
				w.put(r)
			}
		case r == '\u200b', r == '\u200e', r == '\u200f', r == '\u2060', r == '\ufeff', r == '\u00ad':
		default:
			w.put(r)
		}
	}
}

// plainLength measures the ASCII words that a text starts with, which need no folding.
func plainLength(text string, preformatted bool) (length int) {
	for i := range len(text) {
		switch c := text[i]; {
		case c > ' ' && c < unicode.MaxASCII:
			length = i + 1
		case c != ' ' || preformatted || length == 0 || length < i:
			return length
		}
	}
	return length
}

func (w *textWriter) put(r rune) {
	if w.pending != noGap && len(w.text) > 0 {
		separator := byte(' ')
		if w.pending == lineGap {
			separator = '\n'
			w.endStrike()
		}
		w.text = append(w.text, separator)
	}
	if w.sight != nil {
		w.text = w.sight.lead(w.text)
	}
	w.pending, w.cellStart = noGap, false
	w.text = utf8.AppendRune(w.text, r)
}

func (w *textWriter) node(n *html.Node) {
	switch {
	case n.Type == html.TextNode:
		w.write(n.Data)
	case w.sight != nil:
		w.see(n)
	default:
		w.element(n)
	}
}

func (w *textWriter) element(n *html.Node) {
	switch {
	case n.DataAtom == atom.Slot && len(w.hosts) > 0:
		w.slot(n)
	case n.DataAtom == atom.Td || n.DataAtom == atom.Th:
		w.cell(n)
	case isBlock(n):
		outside := w.preformatted
		w.preformatted = outside || n.DataAtom == atom.Pre || n.DataAtom == atom.Textarea
		w.separate(w.blockGap)
		w.children(n)
		w.separate(w.blockGap)
		w.preformatted = outside
		if w.sight != nil {
			w.sight.spacing = w.sight.spacing[:0]
		}
	default:
		w.children(n)
	}
}

// cell joins a cell to its neighbours. Breaks in the middle of it stay, or a
// page laid out with a table would be a single line.
func (w *textWriter) cell(n *html.Node) {
	w.separate(spaceGap)
	length, outer := len(w.text), w.cellStart
	w.cellStart = true
	w.children(n)
	if len(w.text) > length {
		w.pending = spaceGap
	} else {
		w.cellStart = outer
	}
}

func (w *textWriter) children(n *html.Node) {
	if root := shadowRoot(n); root != nil {
		w.shadow(n, root)
		return
	}
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		w.child(child)
	}
}

func (w *textWriter) child(n *html.Node) {
	// A frame's own text is never shown, but it may show a file.
	shown := !page.NeverShown(n) || w.sight != nil && n.DataAtom == atom.Iframe
	if shown && (w.enter == nil || w.enter(n)) {
		w.node(n)
	}
}

func isBlock(n *html.Node) bool { return page.BreaksLine(n) || isFrameContent(n) }

// matchText is the text of a matched node on one line. exclude may be nil.
func matchText(n *html.Node, exclude cascadia.Matcher) string {
	w := textWriter{blockGap: spaceGap}
	if exclude != nil {
		w.enter = func(n *html.Node) bool { return !excludes(exclude, n) }
	}
	w.node(n)
	return string(w.text)
}

func excludes(exclude cascadia.Matcher, n *html.Node) bool {
	return exclude != nil && n.Type == html.ElementNode && exclude.Match(n)
}

func fold(text string) string {
	if plainLength(text, false) == len(text) {
		return text
	}
	w := textWriter{text: make([]byte, 0, len(text))}
	w.write(text)
	if string(w.text) == text {
		return text
	}
	return string(w.text)
}

// textValue folds text; nothing but white space is null.
func textValue(text string) radar.Value { return nonEmpty(fold(text)) }

func nonEmpty(text string) radar.Value {
	if text == "" {
		return radar.Value{}
	}
	return radar.Text(text)
}

// htmlSign is a tag that prose would not hold, unlike the <T> of "Vec<T>".
var htmlSign = lazy.Regexp(`(?i)</[a-z][a-z0-9:]*\s*>|<(?:br|hr|p)\s*/?>|<[a-z][a-z0-9]*\s+[a-z-]+\s*=|<!--`)

// plainText reads text that may or may not be HTML, as feeds carry it.
func plainText(text string) string {
	if strings.Contains(text, "<") && htmlSign().MatchString(text) {
		if t, err := parseHTML(text); err == nil {
			return matchText(t.root, nil)
		}
	}
	return fold(unescape(text))
}

var entity = lazy.Regexp(`&#?\w+;`)

// unescape wants the semicolon, so that "?a=1&copy=2" stays as it is.
func unescape(text string) string {
	if !strings.Contains(text, "&") {
		return text
	}
	return entity().ReplaceAllStringFunc(text, html.UnescapeString)
}

// withoutNUL replaces the one character that PostgreSQL cannot store.
func withoutNUL(text string) string { return strings.ReplaceAll(text, "\x00", "\ufffd") }

// cutMark ends a text that was cut short.
const cutMark = "…"

func firstRunes(text string, count int) string {
	if len(text) <= count {
		return text
	}
	for i := range text {
		if count--; count < 0 {
			return text[:i]
		}
	}
	return text
}

// firstBytes cuts between characters.
func firstBytes(text string, size int) string {
	if len(text) <= size {
		return text
	}
	for size > 0 && !utf8.RuneStart(text[size]) {
		size--
	}
	return text[:size]
}
