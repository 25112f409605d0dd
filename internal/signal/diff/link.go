package diff

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"plfm-radar/internal/radar"
)

// maxVarying bounds what is remembered to vary, and maxTried the parts of a link that one scan considers for it.
const (
	maxVarying = 64
	maxTried   = 8
)

const (
	hostPart    = "url@"
	segmentPart = "url/"
)

// linkParts yields a link's parts by name. The scheme and "www." are none, since they never tell pages apart.
func linkParts(link string) iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		more := true
		part := func(name, value string) { more = more && yield(name, value) }
		params := func(mark, list, separator string) {
			for param := range strings.SplitSeq(list, separator) {
				name, value, named := strings.Cut(param, "=")
				if !named {
					name, value = "", param
				}
				if param != "" {
					part(mark+name, value)
				}
			}
		}
		rest, fragment, _ := strings.Cut(link, "#")
		rest, query, _ := strings.Cut(rest, "?")
		if _, address, absolute := strings.Cut(rest, "://"); absolute {
			var host string
			host, rest, _ = strings.Cut(address, "/")
			part(hostPart, strings.TrimPrefix(host, "www."))
		}
		for n, segment := range strings.FieldsFunc(rest, func(r rune) bool { return r == '/' }) {
			segment, matrix, _ := strings.Cut(segment, ";")
			if isParameter(segment) {
				params("url;", segment, ";")
			} else {
				part(segmentPart+strconv.Itoa(n), segment)
			}
			params("url;", matrix, ";")
		}
		params("url?", query, "&")
		if route, query, _ := strings.Cut(fragment, "?"); fragment != "" {
			part("url#", route)
			params("url#?", query, "&")
		}
	}
}

// isParameter is true of a path's segment such as ref=list_3, and not of one that base64 has padded.
func isParameter(segment string) bool {
	name, value, _ := strings.Cut(segment, "=")
	return name != "" && strings.Trim(value, "=") != ""
}

// plain spells a link without the parts that vary, or that are plainly a session's.
func (v varying) plain(link string) string { return v.spell(link, isSession) }

// explains reports whether two links differ only in what has been seen to vary.
func (v varying) explains(was, now string) bool {
	none := func(_, _ string) bool { return false }
	return was == now || v.spell(was, none) == v.spell(now, none)
}

func isSession(name, value string) bool {
	return isToken(value) && strings.Contains(strings.ToLower(name), "sess")
}

func (v varying) spell(link string, dropped func(name, value string) bool) string {
	var kept strings.Builder
	for name, value := range linkParts(link) {
		isSegment := strings.HasPrefix(name, segmentPart)
		switch {
		case isSegment && v.has(name) && (isToken(value) || isNumber(value)):
		case isSegment:
			kept.WriteString("/" + value)
		case v.has(name), dropped(name, value):
		default:
			kept.WriteString(strings.TrimPrefix(name, radar.FieldURL) + "=" + value)
		}
	}
	return kept.String()
}

// linkPair is one row's link before and after, with the row's places in the list.
type linkPair struct {
	was, now string
	from, to int
}

// learn adds the parts that changed in the rows' links, and that the list's links can be told apart without.
// It takes several rows to show that, or one where the part is a token or a position and other links have it too.
func (v varying) learn(pairs []linkPair, list []radar.Item) varying {
	changed := map[string]int{}
	madeAnew := map[string]bool{}
	values := map[string]map[string]bool{}
	for _, pair := range pairs {
		was, now := maps.Collect(linkParts(pair.was)), maps.Collect(linkParts(pair.now))
		both := maps.Clone(was)
		maps.Copy(both, now)
		for name := range both {
			if was[name] == now[name] || v.has(name) || name == hostPart {
				continue
			}
			if isSession(name, was[name]) || isSession(name, now[name]) {
				v = v.with(name)
				continue
			}
			generated := pair.isGenerated(was[name], now[name])
			if !generated && strings.HasPrefix(name, segmentPart) {
				continue
			}
			madeAnew[name] = madeAnew[name] || generated
			if changed[name]++; values[name] == nil {
				values[name] = map[string]bool{}
			}
			values[name][now[name]] = true
		}
	}
	names := slices.SortedFunc(maps.Keys(changed), func(a, b string) int { return cmp.Or(changed[b]-changed[a], cmp.Compare(a, b)) })
	for _, name := range names[:min(len(names), maxTried)] {
		shown := changed[name] > 1 && !isEdition(name, values[name]) || madeAnew[name] && linksWith(name, list) > 1
		if !shown {
			continue
		}
		if wider := v.with(name); wider.distinctLinks(list) == v.distinctLinks(list) {
			v = wider
		}
	}
	return v
}

// isGenerated reports whether both values of a part are tokens, or the row's position.
func (p linkPair) isGenerated(was, now string) bool {
	before, wasErr := strconv.Atoi(was)
	after, nowErr := strconv.Atoi(now)
	offset := before - p.from
	areNumbers := wasErr == nil && nowErr == nil
	isPosition := areNumbers && after-p.to == offset && (offset == 0 || offset == 1)
	return isPosition || isToken(was) && isToken(now)
}

// isEdition reports whether all links came to carry one short number or date, as those of a new issue or version do.
func isEdition(name string, values map[string]bool) bool {
	name = strings.ToLower(name)
	ofAVisit := slices.ContainsFunc([]string{"sess", "sid", "token", "sig", "expir", "nonce", "rand"},
		func(word string) bool { return strings.Contains(name, word) })
	if ofAVisit || len(values) > 1 {
		return false
	}
	for value := range values {
		if value == "" || isToken(value) || strings.Trim(value, "v0123456789.-") != "" {
			return false
		}
	}
	return true
}

// linksWith counts the links in which a part is a token or a number.
func linksWith(part string, list []radar.Item) (count int) {
	for i := range list {
		for name, value := range linkParts(linkOf(&list[i])) {
			if name == part && (isToken(value) || isNumber(value)) {
				count++
			}
		}
	}
	return count
}

func (v varying) distinctLinks(list []radar.Item) int {
	links := make(map[string]bool, len(list))
	for i := range list {
		links[v.plain(linkOf(&list[i]))] = true
	}
	return len(links)
}

// renumbered reports whether two plain links are of one style and differ in their numbers, as two articles' do.
func renumbered(a, b string) bool {
	noDigits := func(s string) []string { return strings.FieldsFunc(s, unicode.IsDigit) }
	return a != b && slices.Equal(noDigits(a), noDigits(b))
}

// corrected reports whether two plain links have the same numbers, and differ by a slip of the keyboard or in the words beside an id.
func corrected(a, b string) bool {
	const slip = 3
	numbers := func(link string) []string {
		_, path, _ := strings.Cut(link, "/")
		return strings.FieldsFunc(path, func(r rune) bool { return !unicode.IsDigit(r) })
	}
	if a == "" || b == "" || !slices.Equal(numbers(a), numbers(b)) {
		return false
	}
	segments := strings.Split(a, "/")
	if slices.ContainsFunc(segments, isNumber) && len(segments) == strings.Count(b, "/")+1 && !otherFile(a, b) {
		return true
	}
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	for end := 1; shared < min(len(a), len(b)) && a[len(a)-end] == b[len(b)-end]; end++ {
		shared++
	}
	return max(len(a), len(b))-shared <= slip
}

// otherFile reports whether a link came to name another file, which is a change of what it leads to.
func otherFile(was, now string) bool {
	file := fileOf(now)
	return file != "" && file != fileOf(was)
}

// fileOf returns the name of the document or download that a link has in its path or in a parameter.
func fileOf(link string) (file string) {
	for name, value := range linkParts(link) {
		if name != hostPart && radar.NamesFile(value) {
			file = value
		}
	}
	return file
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// isToken reports whether text looks made by a machine: a long number, a long unbroken run, or letters and digits jumbled.
func isToken(s string) bool {
	const longNumber, longRun, shortest, fewestTurns = 9, 16, 8, 3
	if isNumber(s) {
		return len(s) >= longNumber
	}
	turns, run, longest := 0, 0, 0
	var last rune
	for _, r := range s {
		switch {
		case r > unicode.MaxASCII || r == ' ' || r == '%':
			return false
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
			run = 0
			continue
		case run > 0 && unicode.IsDigit(r) != unicode.IsDigit(last):
			turns++
		}
		run++
		last, longest = r, max(longest, run)
	}
	return longest >= longRun || len(s) >= shortest && turns >= fewestTurns
}
