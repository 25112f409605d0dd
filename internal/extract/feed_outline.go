package extract

import (
	"bytes"
	"slices"
	"sync"
	"unicode/utf8"

	"plfm-radar/internal/radar"
)

// Relevant returns the parts of a reply that the rules read. Extract sees no others, so replies
// with the same parts give the same result. Most feeds differ at every fetch in a build date or a comment.
func (x *Extractor) Relevant(body []byte) [][]byte {
	isFeed := x.items != nil && x.items.rows == nil
	entriesOnly := isFeed && len(x.fields.fields) == 0 && !x.readsJSON && !x.readsMarkup
	if !entriesOnly {
		return [][]byte{body}
	}
	if json := bytes.Trim(body, " \t\r\n"); bytes.HasPrefix(json, []byte("{")) {
		return [][]byte{json}
	}
	if outline, ok := outlineFeed(body); ok {
		return outline.parts(outline.entries)
	}
	return [][]byte{body}
}

func (x *Extractor) relevantOf(doc radar.Document) radar.Document {
	if parts := x.Relevant(doc.Body); len(parts) == 1 {
		doc.Body = parts[0]
	} else {
		doc.Body = slices.Concat(parts...)
	}
	return doc
}

// feedOutline is an XML feed cut at its entries, which are not looked into.
type feedOutline struct {
	root xmlTag
	// frame is what the entries' reading rests on: the tags around them, and the ttl.
	frame   []byte
	entries []outlinedEntry
	isUTF8  func() bool
}

type outlinedEntry struct {
	source []byte
	// at is its place in the frame.
	at int
}

// parts make a feed of some of the entries, which must be in their order.
func (o *feedOutline) parts(entries []outlinedEntry) (parts [][]byte) {
	done := 0
	for _, e := range entries {
		parts = append(parts, o.frame[done:e.at], e.source)
		done = e.at
	}
	return append(parts, o.frame[done:])
}

// with returns the feed with only the entries of some rising numbers.
func (o *feedOutline) with(numbers ...int) []byte {
	entries := make([]outlinedEntry, len(numbers))
	for i, number := range numbers {
		entries[i] = o.entries[number]
	}
	return slices.Concat(o.parts(entries)...)
}

// outlineFeed works on bytes of any encoding in which a < is never part of another character.
// ok is false for any other, and for a feed whose tags around the entries do not pair.
func outlineFeed(body []byte) (o *feedOutline, ok bool) {
	const escape = 0x1b // as in ISO-2022-JP
	declaration, feed, found := findFeed(body)
	if !found || bytes.IndexByte(body, escape) >= 0 {
		return nil, false
	}
	o = &feedOutline{root: tagAt(feed), isUTF8: sync.OnceValue(func() bool { return utf8.Valid(body) })}
	if prolog := body[:len(body)-len(feed)]; onlyASCII(prolog) {
		o.keep(declaration)
	} else {
		o.keep(prolog) // it may have a byte order mark
	}
	rest, ok := o.enter(feed, true)
	o.leaveOut(rest)
	return o, ok
}

func (o *feedOutline) keep(part []byte) { o.frame = append(o.frame, part...) }

// leaveOut still keeps what helps to detect an encoding.
func (o *feedOutline) leaveOut(part []byte) {
	if !onlyASCII(part) && !o.isUTF8() {
		o.keep(part)
	}
}

func onlyASCII(text []byte) bool {
	return !slices.ContainsFunc(text, func(c byte) bool { return c >= utf8.RuneSelf })
}

// enter sorts the children of the root or the channel that text starts with, and returns what follows it.
func (o *feedOutline) enter(text []byte, isRoot bool) (rest []byte, ok bool) {
	start := tagAt(text)
	o.keep(text[:start.length])
	rest = text[start.length:]
	if start.nesting != opens {
		return rest, start.length > 0
	}
	for {
		gap := bytes.IndexByte(rest, '<')
		if gap < 0 {
			return nil, false
		}
		o.leaveOut(rest[:gap])
		rest = rest[gap:]
		switch child := tagAt(rest); {
		case child.nesting == closes:
			o.keep(rest[:child.length])
			return rest[child.length:], bytes.Equal(child.name, start.name)
		case isRoot && child.is("channel") && len(o.entries) > 0:
			return nil, false // gofeed would give the entries in another order
		case isRoot && child.is("channel"):
			rest, ok = o.enter(rest, false)
		default:
			rest, ok = o.sort(child, rest)
		}
		if !ok {
			return nil, false
		}
	}
}

func (o *feedOutline) sort(child xmlTag, text []byte) (rest []byte, ok bool) {
	length := elementLength(child, text)
	switch element := text[:length]; {
	case child.is("item"), child.is("entry"):
		o.entries = append(o.entries, outlinedEntry{element, len(o.frame)})
	case child.is("ttl"):
		o.keep(element)
	default:
		o.leaveOut(element)
	}
	return text[length:], length > 0
}

// xmlTag is a tag or, without a name, a comment, a CDATA section or an instruction. Its length is 0 if it is none of them.
type xmlTag struct {
	name    []byte
	length  int
	nesting int
}

// What a tag does to the depth.
const (
	opens  = 1
	closes = -1
)

func (t xmlTag) is(localName string) bool {
	return bytes.EqualFold(t.name[bytes.IndexByte(t.name, ':')+1:], []byte(localName))
}

func tagAt(text []byte) xmlTag {
	for _, marks := range [...][2]string{{"<![CDATA[", "]]>"}, {"<!--", "-->"}, {"<?", "?>"}} {
		if inside, found := bytes.CutPrefix(text, []byte(marks[0])); found {
			if _, after, ended := bytes.Cut(inside, []byte(marks[1])); ended {
				return xmlTag{length: len(text) - len(after)}
			}
			return xmlTag{}
		}
	}
	inside, isEnd := bytes.CutPrefix(text[1:], []byte("/"))
	nameLength := bytes.IndexAny(inside, " \t\r\n/<>")
	length := tagLength(text)
	if nameLength <= 0 || length == 0 {
		return xmlTag{}
	}
	tag := xmlTag{name: inside[:nameLength], length: length}
	if isEnd {
		tag.nesting = closes
	} else if text[length-2] != '/' {
		tag.nesting = opens
	}
	return tag
}

func tagLength(text []byte) int {
	var quote byte
	for i := 1; i < len(text) && text[i] != '<'; i++ {
		switch c := text[i]; {
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '>':
			return i + 1
		}
	}
	return 0
}

// elementLength measures the element that text starts with; 0 if it never ends. Tags of other names need not pair.
func elementLength(start xmlTag, text []byte) int {
	end := start.length
	for depth := start.nesting; depth > 0; {
		gap := bytes.IndexByte(text[end:], '<')
		if gap < 0 {
			return 0
		}
		end += gap
		inside := bytes.TrimPrefix(text[end+1:], []byte("/"))
		mayMatter := len(inside) > 0 && (inside[0] == '!' || inside[0] == '?' || bytes.HasPrefix(inside, start.name))
		if !mayMatter {
			end++
			continue
		}
		tag := tagAt(text[end:])
		if tag.length == 0 {
			return 0
		}
		if bytes.Equal(tag.name, start.name) {
			depth += tag.nesting
		}
		end += tag.length
	}
	return end
}
