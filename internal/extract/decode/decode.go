// Package decode turns bytes into text, for replies and imported files alike.
package decode

import (
	"bytes"
	"cmp"
	"unicode/utf8"

	"github.com/wlynxg/chardet"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// UTF8 is the name that Text gives the usual encoding.
const UTF8 = "utf-8"

const byteOrderMark = "\ufeff"

var unreadable = []byte("\ufffd")

// Text returns raw as UTF-8, and the name of the encoding that it was read in. That is the one that the user
// stated, else the server's, else the detector's; a byte order mark overrules them all. Bytes that are UTF-8
// are believed over a server, and are returned as they are. ok is false if the result would not be readable.
func Text(raw []byte, stated, served string) (text []byte, name string, ok bool) {
	name, served = standardName(stated), standardName(served)
	// These two are made of ASCII bytes, and so look like UTF-8.
	disguised := served == "iso-2022-jp" || bytes.IndexByte(raw, 0) >= 0 && (served == "utf-16le" || served == "utf-16be")
	if name == "" && !disguised || name == UTF8 {
		if utf8.Valid(raw) {
			return bytes.TrimLeft(raw, byteOrderMark), UTF8, true
		}
		text, good, bad := convert(raw, UTF8)
		if bad <= good || bad == 1 && cmp.Or(name, served) == UTF8 {
			return text, UTF8, true
		}
	}
	if name == "" && served != UTF8 {
		name = served
	}
	if name == "" {
		name = detected(raw)
	}
	if name == "" {
		return nil, "", false
	}
	text, good, bad := convert(raw, name)
	return text, name, bad <= max(good, 1)
}

// Known reports whether a label, such as gbk, names an encoding.
func Known(label string) bool { return standardName(label) != "" }

func standardName(label string) string {
	encoding, err := htmlindex.Get(label)
	if err != nil {
		return ""
	}
	name, _ := htmlindex.Name(encoding) // it knows all that Get gives
	if name == "gbk" {
		return "gb18030" // which it is part of, and which browsers read it as
	}
	return name
}

// detected is "" where the detector has only a guess.
func detected(raw []byte) string {
	const sure = 0.5
	answer := chardet.Detect(sample(raw)) // a detector cannot be kept: after Reset it gives other answers
	switch answer.Charset {
	case "CP932":
		answer.Charset = "shift_jis"
	case "CP949":
		answer.Charset = "euc-kr"
	case "macintosh": // its answer for Western text with accents side by side
		answer.Charset = "windows-1252"
	}
	name := standardName(answer.Charset)
	// Its confidence in Western text is low by design.
	if answer.Confidence < sure && name != "windows-1252" {
		return ""
	}
	return name
}

// sample is what the detector is asked about: the passages beyond ASCII, since it takes scripts and markup for Turkish.
func sample(raw []byte) []byte {
	const enough = 4 << 10
	if bytes.IndexByte(raw, 0) >= 0 {
		return raw // UTF-16 has no such passages
	}
	var passages []byte
	endsPassage := func(r rune) bool { return r == '\n' || r == '<' || r == '>' || r == '"' }
	for passage := range bytes.FieldsFuncSeq(raw, endsPassage) {
		if chardet.HighByteDetector(passage) {
			passages = append(append(passages, passage...), ' ')
		}
		if len(passages) > enough {
			return passages[:enough]
		}
	}
	return bytes.Repeat(passages, 4) // it gives no verdict on Chinese before it has met four common characters
}

// convert also counts the characters beyond ASCII that were read, and those that could not be.
func convert(raw []byte, name string) (text []byte, good, bad int) {
	encoding, _ := htmlindex.Get(name)
	text, _, _ = transform.Bytes(unicode.BOMOverride(encoding.NewDecoder()), raw) // decoders replace what they cannot read
	text = bytes.TrimLeft(text, byteOrderMark)
	if !utf8.Valid(text) {
		text = bytes.ToValidUTF8(text, unreadable)
	}
	const leastFirstByte = 0xc0
	for _, c := range text {
		if c >= leastFirstByte {
			good++
		}
	}
	bad = bytes.Count(text, unreadable)
	return text, good - bad, bad
}
