package pasted

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/publicsuffix"

	"plfm-radar/internal/radar/lazy"
)

const (
	separators = ",;\t|，；"
	// stops is the punctuation of Chinese prose, and what encloses a pasted address.
	stops = `<>"“”‘’「」『』【】《》（），；。、！？｜` + "`"
)

var (
	schemeStart = lazy.Regexp(`(?i)https?://|\b[a-z][a-z0-9+]*://`)
	bareAddress = lazy.Regexp(`^(?:(?:[\pL\pN][\pL\pN-]*\.)+[A-Za-z]{2,}|\d{1,3}(?:\.\d{1,3}){3})(?::\d+)?(?:[/?#]\S*)?$`)
	// bareStart leaves out other scripts, since Chinese puts no space between a name and its address.
	bareStart    = lazy.Regexp(`(?i)(?:^|[^\w@./-])((?:[a-z0-9][a-z0-9-]*\.)+[a-z0-9]+)`)
	nameThenHost = lazy.Regexp(`^\p{Han}+[A-Za-z0-9]`)
	// nextEntry follows a separator that ends an address: another address, or a name.
	nextEntry = lazy.Regexp(`^(?:(?i:https?://|www\.)|(?:[a-z0-9-]+\.)+[a-z]{2,}/)`)
	nameStart = lazy.Regexp(`^(?:\p{Lu}\p{Ll}+(?:\s|$)|\p{Han})`)
	// pageFile ends a path, so Chinese that touches it is a name.
	pageFile = lazy.Regexp(`(?i)\.(?:s?html?|php|aspx?|jsp|xml|json|rss|atom)$`)
	// shareWords follow a short link without a space.
	shareWords = lazy.Regexp(`^(?:复制|点击|打开)(?:此|本条|这条|链接|后)`)
)

// IsBare reports whether a text is an address without its scheme.
func IsBare(text string) bool { return bareAddress().MatchString(text) }

// addressSpans finds the addresses with a scheme, and then those without one between them.
func addressSpans(line string) (spans []span) {
	hosts := map[string]bool{}
	for at := 0; ; {
		start := schemeStart().FindStringIndex(line[at:])
		if start == nil {
			break
		}
		s := span{at + start[0], endOf(line, at+start[0], at+start[1])}
		for host := strings.ToLower(hostOf(line[at+start[1] : s.to])); host != ""; _, host, _ = strings.Cut(host, ".") {
			hosts[host] = true
		}
		spans, at = append(spans, s), s.to
	}
	if word := strings.Trim(line, separators+`"' `); spans == nil && isAllAddress(word) {
		from := strings.Index(line, word)
		return []span{{from, from + len(word)}}
	}
	var bare []span
	at := 0
	for _, s := range append(spans, span{len(line), len(line)}) {
		bare, at = append(bare, bareSpans(line[:s.from], at, hosts)...), s.to
	}
	return slices.SortedFunc(slices.Values(append(spans, bare...)), func(a, b span) int { return cmp.Compare(a.from, b.from) })
}

// isAllAddress is true for a lone word that is an address, in any script and under any ending.
func isAllAddress(word string) bool {
	return IsBare(word) && !strings.ContainsAny(word, separators+stops) && !nameThenHost().MatchString(word)
}

func hostOf(address string) string {
	if i := strings.IndexAny(address, "/?#:"); i >= 0 {
		return address[:i]
	}
	return address
}

// bareSpans finds addresses without a scheme among words. Hosts are those of the line's whole addresses.
func bareSpans(text string, at int, hosts map[string]bool) (spans []span) {
	for {
		start := bareStart().FindStringSubmatchIndex(text[at:])
		if start == nil {
			return spans
		}
		s := span{at + start[2], endOf(text, at+start[2], at+start[2])}
		if isMeantAsAddress(text[s.from:s.to], hosts) {
			spans = append(spans, s)
		}
		at = max(s.to, at+start[3])
	}
}

// isMeantAsAddress tells example.com from names such as Node.js, and from Example.com beside its own address.
func isMeantAsAddress(word string, hosts map[string]bool) bool {
	host := hostOf(word)
	lower := strings.ToLower(host)
	_, isPublic := publicsuffix.PublicSuffix(lower)
	switch {
	case !IsBare(word):
		return false
	case len(hosts) > 0 && host != lower:
		return false
	case host != word:
		return true
	default:
		return (isPublic || strings.HasPrefix(lower, "www.")) && !hosts[lower]
	}
}

// endOf finds the end of the address that starts at from, and whose host starts at host.
func endOf(line string, from, host int) int {
	var e ending
	// What opens the address closes it too.
	if before, _ := utf8.DecodeLastRuneInString(line[:from]); strings.ContainsRune(",;|'", before) {
		e.opener = before
	}
	end := len(line)
	for i, r := range line[host:] {
		followsFile := !e.inQuery && e.afterLatin && unicode.Is(unicode.Han, r) && pageFile().MatchString(line[max(host, host+i-8):host+i])
		if followsFile || e.at(r, line[host+i:]) {
			end = host + i
			break
		}
	}
	return host + len(strings.TrimRight(line[host:end], separators+".!:*"))
}

// ending follows an address from its host on.
type ending struct {
	opener          rune
	brackets        int
	inPath, inQuery bool
	// afterLatin is false where a label of a host in Chinese may begin or go on.
	afterLatin bool
	// nests is true once the query holds an address of its own, and so may hold a list of them.
	nests bool
}

// at reports whether the address ends before r, with which rest begins.
func (e *ending) at(r rune, rest string) bool {
	switch r {
	case e.opener:
		return true
	case '(', '[':
		e.brackets++
	case ')', ']':
		e.brackets--
	case '/':
		e.inPath = true
	case '?', '#':
		e.inPath, e.inQuery = true, true
	case '=':
		e.nests = e.nests || e.inQuery && strings.HasPrefix(rest, "=http")
	case ',', ';', '|':
		next := rest[1:min(len(rest), 100)]
		if !e.inPath {
			return true
		}
		return !e.nests && nextEntry().MatchString(next) || !e.inQuery && nameStart().MatchString(next)
	}
	if unicode.Is(unicode.Han, r) {
		followsHost := !e.inPath && e.afterLatin
		e.afterLatin = false
		return followsHost || shareWords().MatchString(rest[:min(len(rest), 20)])
	}
	e.afterLatin = r != '.' && r != '-'
	return e.brackets < 0 || unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune(stops, r)
}
