package dom

import (
	"strings"

	"github.com/tdewolff/parse/v2"
	lex "github.com/tdewolff/parse/v2/html"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

type token struct {
	html.Token
	trait
	// selfClosing goes with StartTagToken.
	selfClosing bool
}

// impliedTag is a tag that the page left out.
func impliedTag(kind html.TokenType, tag atom.Atom) *token {
	return &token{Token: html.Token{Type: kind, DataAtom: tag, Data: tag.String()}, trait: traitsOf(tag)}
}

func (t *token) starts(tag atom.Atom) bool { return t.Type == html.StartTagToken && t.DataAtom == tag }
func (t *token) ends(tag atom.Atom) bool   { return t.Type == html.EndTagToken && t.DataAtom == tag }

// lexer gives the tokens that html.Tokenizer gives. A quicker library reads the plainly written ones, and is moved
// past the long stretches that one search crosses: text, scripts and quoted values. It strays from the
// standard on odd tokens, such as <a/b> or <!-->, so html.Tokenizer is asked about each of those.
type lexer struct {
	page string
	// window is a copy of the page from the offset base on, which the quick lexer reads and writes to.
	window []byte
	base   int
	input  parse.Input
	quick  lex.Lexer
	// token is the one at hand, which begins at start.
	token      token
	start      int
	memory     *Memory
	attributes []html.Attribute
	// allowance is what is left, in bytes, for work that a page could otherwise make quadratic.
	allowance int
	declined  bool
}

// windowSize is small, so that what is leapt over is never copied.
var windowSize = 4 << 10

func newLexer(page string) *lexer {
	l := &lexer{page: page, memory: newMemory(), allowance: 4*len(page) + 1<<20}
	l.window = make([]byte, 0, min(len(page), windowSize)+1) // the library wants room for an end mark
	l.seek(0)
	return l
}

func (l *lexer) declineIf(unknown bool) bool {
	l.declined = l.declined || unknown
	return unknown
}

func (l *lexer) spend(bytes int) {
	l.allowance -= bytes
	l.declineIf(l.allowance < 0)
}

// expected is a guess at how many nodes, or attributes, the page has.
func (l *lexer) expected() int { return 8 + len(l.page)/32 }

func (l *lexer) offset() int { return l.base + l.input.Offset() }

// seek makes the quick lexer start afresh at an offset.
func (l *lexer) seek(offset int) {
	l.input.Move(offset - l.offset())
	l.quick = *lex.NewLexer(&l.input)
}

// prepare moves the window on, unless enough of it is ahead.
func (l *lexer) prepare() {
	offset := l.offset()
	if l.base+len(l.window) < min(offset+windowSize/4, len(l.page)) {
		l.base = offset
		l.window = append(l.window[:0], l.page[offset:min(offset+windowSize, len(l.page))]...)
		l.input = *parse.NewInputBytes(l.window)
	}
}

// quickNext gives an ErrorToken for one that reaches the window's end, as it may be cut short.
func (l *lexer) quickNext() lex.TokenType {
	kind, _ := l.quick.Next()
	if l.input.Offset() >= len(l.window) {
		return lex.ErrorToken
	}
	return kind
}

// next returns a token that is valid until the next call; an ErrorToken is the page's end.
func (l *lexer) next(inSVG bool) *token {
	t := &l.token
	*t = token{}
	l.start = l.offset()
	if l.start < len(l.page) && !l.readPlain(t) {
		l.readOdd(t, inSVG)
	}
	if t.DataAtom != 0 {
		t.trait = traitsOf(t.DataAtom)
	}
	if t.is(raw | unknown) {
		l.seek(l.offset()) // whether raw text follows is for the builder to say
	}
	return t
}

// readPlain reports whether the two libraries are sure to agree on the token.
func (l *lexer) readPlain(t *token) bool {
	rest := l.page[l.start:]
	if rest[0] != '<' {
		return l.skipText(t, rest)
	}
	l.prepare()
	l.input.Skip()
	// The quick lexer takes all of an element with one of these names for one token, so it is shown another name.
	if hasName(rest[1:], "svg") || hasName(rest[1:], "math") || hasName(rest[1:], "xml") {
		l.window[l.start-l.base+2] = '_'
	}
	kind := l.quickNext()
	source := l.page[l.start:l.offset()]
	switch kind {
	case lex.StartTagToken:
		t.Type = html.StartTagToken
		return t.setName(source[len("<"):]) && l.readAttributes(t)
	case lex.EndTagToken:
		t.Type = html.EndTagToken
		name, closed := strings.CutSuffix(source[len("</"):], ">")
		return closed && t.setName(name)
	case lex.CommentToken:
		text, opened := strings.CutPrefix(source, "<!--")
		abrupt := strings.HasPrefix(text, ">") || strings.HasPrefix(text, "->")
		text, closed := strings.CutSuffix(text, "-->")
		t.Type, t.Data = html.CommentToken, unescape(text, false)
		return opened && closed && !abrupt
	default:
		return false
	}
}

// skipText leaps to the next tag, which spares a tenth of a parse. A < that may start none is odd.
func (l *lexer) skipText(t *token, rest string) (plain bool) {
	end := strings.IndexByte(rest, '<')
	if end < 0 || end+len("</>") > len(rest) {
		return false
	}
	t.Type, t.Data = html.TextToken, unescape(rest[:end], false)
	l.input.Move(end)
	next := rest[end+1]
	return isLetter(next) || next == '/' || next == '!'
}

func (t *token) setName(written string) (plain bool) {
	t.Data, plain = plainName(written)
	t.DataAtom = atom.Lookup([]byte(t.Data))
	return plain
}

// plainName puts the name of a tag or an attribute in lower case.
func plainName(written string) (name string, plain bool) {
	upper := false
	for i := range len(written) {
		switch c := written[i]; {
		case c >= 'a' && c <= 'z':
		case c <= ' ' || c == '/' || c > '~':
			return "", false
		case c >= 'A' && c <= 'Z':
			upper = true
		}
	}
	if upper {
		return strings.ToLower(written), true
	}
	return written, written != ""
}

func (l *lexer) readAttributes(t *token) (plain bool) {
	const most = 32
	if cap(l.attributes) < most {
		l.attributes = l.memory.attributes.More(most + l.expected())[:0]
	}
	found := l.attributes
	for len(found) < most {
		a, plain := l.skipQuoted()
		if !plain {
			l.prepare()
			start := l.offset()
			kind := l.quickNext()
			if kind != lex.AttributeToken {
				l.keepAttributes(t, found)
				t.selfClosing = kind == lex.StartTagVoidToken
				return t.selfClosing || kind == lex.StartTagCloseToken
			}
			a, plain = l.attribute(start)
		}
		for i := range found {
			plain = plain && found[i].Key != a.Key
		}
		if !plain {
			return false
		}
		found = append(found, a)
	}
	return false
}

func (l *lexer) keepAttributes(t *token, found []html.Attribute) {
	if count := len(found); count > 0 {
		t.Attr, l.attributes = found[:count:count], found[count:]
	}
}

// skipQuoted leaps over ` name="value"`, which the quick lexer would read a byte at a time. It spares a third of a parse.
func (l *lexer) skipQuoted() (a html.Attribute, ok bool) {
	rest, spaced := strings.CutPrefix(l.page[l.offset():], " ")
	length := 0
	for length < len(rest) && (rest[length] >= 'a' && rest[length] <= 'z' || rest[length] == '-') {
		length++
	}
	value, quoted := strings.CutPrefix(rest[length:], `="`)
	if !spaced || length == 0 || !quoted {
		return a, false
	}
	end := strings.IndexByte(value, '"')
	if end < 0 {
		return a, false
	}
	l.input.Move(len(` =""`) + length + end)
	return html.Attribute{Key: rest[:length], Val: unescape(value[:end], true)}, true
}

// attribute takes from the page what the quick lexer has just read from its copy.
func (l *lexer) attribute(start int) (a html.Attribute, plain bool) {
	end := l.offset()
	for start < end && isSpace(l.page[start]) {
		start++
	}
	a.Key, plain = plainName(l.page[start : start+len(l.quick.AttrKey())])
	value := l.page[end-len(l.quick.AttrVal()) : end]
	if len(value) >= 2 && (value[0] == '"' || value[0] == '\'') {
		value = value[1 : len(value)-1]
	}
	a.Val = unescape(value, true)
	return a, plain
}

func (l *lexer) readOdd(t *token, inSVG bool) {
	const setUp = 256
	l.spend(setUp + l.offset() - l.start)
	l.window = l.window[:0] // it may have been written to
	l.base, l.input = l.start, parse.Input{}

	exact := html.NewTokenizer(strings.NewReader(l.page[l.start:]))
	exact.AllowCDATA(inSVG)
	exact.Next()
	l.seek(l.start + len(exact.Raw()))
	*t = token{Token: exact.Token()}
	if t.Type == html.SelfClosingTagToken {
		t.Type, t.selfClosing = html.StartTagToken, true
	}
}

// rawText reads from the start tag at hand through its end tag, and returns what is between them.
// The token at hand is then the end tag.
func (l *lexer) rawText() string {
	start := l.offset()
	length, sure := rawLength(l.page[start:], l.token.Data)
	if !sure {
		exact := html.NewTokenizer(strings.NewReader(l.page[l.start:]))
		exact.Next()
		exact.Next()
		length = len(exact.Raw())
	}
	l.seek(start + length)
	l.next(false)
	return l.page[start : start+length]
}

// rawLength finds an end tag many times faster than either library, which halves a parse: half of a page is scripts and styles.
func rawLength(text, name string) (length int, sure bool) {
	commented := false
	for rest := text; ; {
		i := strings.IndexByte(rest, '<')
		if i < 0 {
			return len(text), true
		}
		rest = rest[i+1:]
		switch {
		case strings.HasPrefix(rest, "/") && hasName(rest[1:], name):
			return len(text) - len(rest) - len("<"), true
		case strings.HasPrefix(rest, "!--"):
			commented = true
		case commented && hasName(rest, name):
			return 0, false // the next end tag may be this inner one's
		}
	}
}

// hasName reports whether the rest of a tag starts with a name, which is given in lower case.
func hasName(rest, name string) bool {
	if len(rest) <= len(name) || rest[0]|0x20 != name[0] {
		return false
	}
	after := rest[len(name)]
	return (after == '>' || after == '/' || isSpace(after)) && strings.EqualFold(rest[:len(name)], name)
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' || c == '\f' }
