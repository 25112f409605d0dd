package extract

import (
	"iter"
	"regexp"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// maxMarkers bounds the places where JSON is looked for, as each try may read to the end of the reply.
const maxMarkers = 100

// unwrapper finds JSON inside a page. Much text is both a valid selector and a
// marker, such as window.state, so the page decides which one it is.
type unwrapper struct {
	text string
	// script is nil if the text is not CSS, and marker if it can be nothing else.
	script cascadia.Matcher
	marker *regexp.Regexp
}

var plainlyCSS = lazy.Regexp(`^(?:#|script(?:$|[#.\[:]))`)

func compileUnwrap(text string) (*unwrapper, error) {
	u := &unwrapper{text: strings.TrimSpace(text)}
	script, err := cascadia.ParseGroup(u.text)
	if err == nil {
		u.script = script
	}
	if plainlyCSS().MatchString(u.text) {
		if err != nil {
			return nil, radar.Say("%q is not valid CSS (%v); name the script, as in script#__NEXT_DATA__",
				"%q 不是有效的 CSS 选择器（%v）；请写明是哪个脚本，如 script#__NEXT_DATA__", u.text, err).Err()
		}
		return u, nil
	}
	words := strings.Fields(strings.TrimSuffix(strings.ToValidUTF8(u.text, "\ufffd"), "="))
	if len(words) == 0 || strings.HasPrefix(u.text, "//script") || strings.HasPrefix(u.text, "$.") {
		return nil, radar.Say("`unwrap` takes CSS for a script, such as script#__NEXT_DATA__, or the text before the JSON, such as window.__INITIAL_STATE__ =",
			"`unwrap` 应填脚本的 CSS 选择器（如 script#__NEXT_DATA__），或 JSON 前面的文字（如 window.__INITIAL_STATE__ =）").Err()
	}
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	// Minifiers add and remove white space.
	u.marker, err = regexp.Compile(strings.Join(words, `\s*`) + `\s*[=:(]?`)
	return u, err
}

func (u *unwrapper) json(r *reply) (any, error) {
	text, err := r.text()
	if err != nil {
		return nil, err
	}
	var failure error
	tries := 0
	for rest := range u.starts(r, text) {
		root, _, err := decodeJSON(rest)
		if err == nil {
			return root, nil
		}
		if failure == nil {
			failure = radar.Say("what `unwrap` finds at %q is not valid JSON (%s); it starts %q",
				"`unwrap` 在 %q 处找到的不是有效的 JSON（%s）；其开头是 %q", u.text, decoderFault(err), excerpt(rest)).Err()
		}
		if tries++; tries == maxMarkers {
			break
		}
	}
	if failure == nil {
		failure = radar.Say("`unwrap` finds no script or comment with %q; the reply is %s",
			"`unwrap` 未找到含 %q 的脚本或注释；响应是%s", u.text, r.describe()).Err()
	}
	return nil, failure
}

// starts yields the text from each place where the JSON may start.
func (u *unwrapper) starts(r *reply, text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, script := range u.scripts(text, r.budget) {
			script = strings.TrimPrefix(strings.TrimSpace(script), "<!--")
			if !yield(script[len(jsonWrapper().FindString(script)):]) {
				return
			}
		}
		if u.marker == nil {
			return
		}
		for start, end := range codeSpans(text, r.plain()) {
			for _, m := range u.marker.FindAllStringIndex(text[start:end], maxMarkers) {
				// Reading goes past the span, since a string in the JSON may hold "-->".
				if !yield(text[start+m[1]:]) {
					return
				}
			}
		}
	}
}

// scripts returns the text of the script elements that the selector matches.
func (u *unwrapper) scripts(text string, b *budget) (scripts []string) {
	if u.script == nil {
		return nil
	}
	t, err := readHTML(text, b)
	if err != nil {
		return nil
	}
	for n := range t.elements(atom.Script) {
		if n.FirstChild != nil && u.script.Match(n) {
			scripts = append(scripts, n.FirstChild.Data)
		}
	}
	return scripts
}

// codeSpans yields the offsets of each script and comment. A reply that is not markup is one script.
func codeSpans(text string, plain bool) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		if plain && !yield(0, len(text)) {
			return
		}
		tokens := html.NewTokenizer(strings.NewReader(text))
		for start, end := 0, 0; !plain; start = end {
			kind := tokens.Next()
			end += len(tokens.Raw())
			name, _ := tokens.TagName()
			isScript := kind == html.StartTagToken && string(name) == "script"
			if isScript {
				tokens.Next()
				end += len(tokens.Raw())
			}
			if kind == html.ErrorToken || (isScript || kind == html.CommentToken) && !yield(start, end) {
				return
			}
		}
	}
}
