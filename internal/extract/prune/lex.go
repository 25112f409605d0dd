package prune

import "bytes"

// These functions find the ends of tokens where html.Tokenizer does, without
// its copying and decoding. Each returns -1 for a token that it cannot be sure of.

// tag is a start or end tag. Its parts point into the page.
type tag struct {
	// name is in lower case.
	name        []byte
	attributes  []rawAttribute
	selfClosing bool
}

type rawAttribute struct{ name, value []byte }

// Classes of bytes.
const (
	space = 1 << iota
	slash
	closeAngle
	equals
	upper
	nonASCII
)

var byteClass = func() (class [256]uint8) {
	for _, c := range " \t\n\r\f" {
		class[c] = space
	}
	for c := 'A'; c <= 'Z'; c++ {
		class[c] = upper
	}
	for c := 0x80; c < len(class); c++ {
		class[c] = nonASCII
	}
	class['/'], class['>'], class['='] = slash, closeAngle, equals
	return class
}()

func skipWhile(page []byte, i int, class uint8) int {
	for i < len(page) && byteClass[page[i]]&class != 0 {
		i++
	}
	return i
}

func skipUntil(page []byte, i int, class uint8) int {
	for i < len(page) && byteClass[page[i]]&class == 0 {
		i++
	}
	return i
}

// after returns the offset after the next c.
func after(page []byte, i int, c byte) int {
	if n := bytes.IndexByte(page[i:], c); n >= 0 {
		return i + n + 1
	}
	return -1
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// read fills the tag whose name starts at i, and returns its end.
func (t *tag) read(page []byte, i int) int {
	const nameEnd = space | slash | closeAngle
	start := i
	i = skipUntil(page, i, nameEnd|upper|nonASCII)
	t.name, t.attributes = page[start:i], t.attributes[:0]
	if i < len(page) && byteClass[page[i]]&nameEnd == 0 {
		if i = skipUntil(page, i, nameEnd|nonASCII); i < len(page) && byteClass[page[i]] == nonASCII {
			return -1
		}
		t.name = bytes.ToLower(page[start:i])
	}
	for i >= 0 {
		start = skipWhile(page, i, space|slash)
		if start == len(page) {
			break
		}
		if page[start] == '>' {
			t.selfClosing = start > i && page[start-1] == '/'
			return start + 1
		}
		i = skipUntil(page, start+1, nameEnd|equals)
		a := rawAttribute{name: page[start:i]}
		if sign := skipWhile(page, i, space); sign < len(page) && page[sign] == '=' {
			a.value, i = readValue(page, skipWhile(page, sign+1, space))
		}
		t.attributes = append(t.attributes, a)
	}
	return -1
}

// readValue returns an attribute's value, with any quotes.
func readValue(page []byte, start int) (value []byte, end int) {
	if start < len(page) && (page[start] == '"' || page[start] == '\'') {
		end = after(page, start+1, page[start])
	} else {
		end = skipUntil(page, start, space|closeAngle)
	}
	return page[start:max(start, end)], end
}

// commentEnd takes the offset of "<!", "<?" or a "</" that starts no tag.
func commentEnd(page []byte, start int) int {
	if !bytes.HasPrefix(page[start:], []byte("<!--")) {
		return after(page, start, '>')
	}
	start += len("<!--")
	end := after(page, start, '>')
	for ; end >= 0; end = after(page, end, '>') {
		text := page[start:end]
		if string(text) == ">" || string(text) == "->" || bytes.HasSuffix(text, []byte("-->")) || bytes.HasSuffix(text, []byte("--!>")) {
			break
		}
	}
	return end
}

// rawTextEnd returns the offset of the end tag of an element, such as a script, that holds no tags.
func rawTextEnd(page []byte, i int, name []byte) int {
	commented := false
	for i = after(page, i, '<'); i >= 0 && i < len(page); i = after(page, i, '<') {
		switch {
		case page[i] == '/' && startsWithName(page[i+1:], name):
			return i - 1
		case page[i] == '!':
			commented = true
		case commented && startsWithName(page[i:], name):
			return -1 // after "<!--", a script may hold the tags of another
		}
	}
	return -1
}

func startsWithName(text, name []byte) bool {
	return len(text) > len(name) && bytes.EqualFold(text[:len(name)], name) && byteClass[text[len(name)]]&(space|slash|closeAngle) != 0
}
