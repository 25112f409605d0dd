package extract

import (
	"io"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"plfm-radar/internal/radar"
)

const (
	maxFieldBytes = 8 << 20
	// maxTextBytes is for all fields together: rows inside rows read the same text many times.
	maxTextBytes = 256 << 20
	// maxJSONValues is for what one step of a JSONPath selects.
	maxJSONValues = 5_000_000
)

// budget holds one extraction to its limits. Once it is spent, parsers and
// selectors find nothing more, and their result is thrown away. A nil budget has no limits.
type budget struct {
	exceeded  atomic.Pointer[radar.Phrase]
	textBytes int
}

// err returns the first limit that was passed, if any.
func (b *budget) err() error {
	if limit := b.exceeded.Load(); limit != nil {
		return limit.Err()
	}
	return nil
}

func (b *budget) exceed(limit radar.Phrase) {
	if b != nil {
		b.exceeded.CompareAndSwap(nil, &limit)
	}
}

func (b *budget) spent() bool { return b != nil && b.exceeded.Load() != nil }

// admit counts a field's text, and returns null in place of one that is past a limit.
func (b *budget) admit(name string, v radar.Value) radar.Value {
	if b == nil || v.Kind() != radar.TextValue {
		return v
	}
	size := len(v.String())
	switch b.textBytes += size; {
	case size > maxFieldBytes:
		b.exceed(radar.Say("a field is longer than the limit of %d MiB; select less of the reply for %q",
			"字段的长度超过 %d MiB 的上限；请缩小 %q 的选择范围", maxFieldBytes>>20, excerpt(name)))
	case b.textBytes > maxTextBytes:
		b.exceed(radar.Say("the fields together are longer than the limit of %d MiB; select less of the reply",
			"所有字段的总长度超过 %d MiB 的上限；请缩小选择范围", maxTextBytes>>20))
	default:
		return v
	}
	return radar.Value{}
}

type budgetedMatcher struct {
	cascadia.Matcher
	budget *budget
}

func (m budgetedMatcher) Match(n *html.Node) bool { return !m.budget.spent() && m.Matcher.Match(n) }

type budgetedReader struct {
	io.Reader
	budget *budget
}

func (r budgetedReader) Read(p []byte) (int, error) {
	if r.budget.spent() {
		return 0, io.EOF
	}
	return r.Reader.Read(p)
}

// exclusion holds a field's exclude, which may be nil, to the budget.
func (b *budget) exclusion(m cascadia.Matcher) cascadia.Matcher {
	if m == nil {
		return nil
	}
	return budgetedMatcher{m, b}
}

// find is FindStringSubmatchIndex. A long text is fed by the character, which is slower but can be stopped.
func (b *budget) find(re *regexp.Regexp, text string) []int {
	const short = 64 << 10
	switch {
	case b.spent():
		return nil
	case len(text) <= short:
		return re.FindStringSubmatchIndex(text)
	default:
		return re.FindReaderSubmatchIndex(budgetedRunes{strings.NewReader(text), b})
	}
}

type budgetedRunes struct {
	io.RuneReader
	budget *budget
}

func (r budgetedRunes) ReadRune() (rune, int, error) {
	if r.budget.spent() {
		return 0, 0, io.EOF
	}
	return r.RuneReader.ReadRune()
}
