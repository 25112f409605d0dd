package diff

import (
	"hash/fnv"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"plfm-radar/internal/radar"
)

// Op says what happened to a piece of text.
type Op int8

// The operations of a text diff.
const (
	Deleted Op = iota - 1
	Kept
	Inserted
)

// Piece is a run of text that was kept, deleted or inserted.
type Piece struct {
	Op   Op
	Text string
}

// Hunk is a run of changed lines; one side is empty for a pure insertion or deletion.
type Hunk struct{ Old, New []string }

// Words marks the changed words. A Chinese character is a word, and so is a whole number.
func Words(old, fresh string) (pieces []Piece) {
	add := func(op Op, tokens []string) {
		if len(tokens) > 0 {
			pieces = append(pieces, Piece{op, strings.Join(tokens, "")})
		}
	}
	was, now, done := Tokens(old), Tokens(fresh), 0
	// A lone kept token, such as a space, is a coincidence, and joins the changes around it.
	for _, b := range changedBlocks(was, now, 1) {
		add(Kept, was[done:b.oldFrom])
		add(Deleted, was[b.oldFrom:b.oldTo])
		add(Inserted, now[b.newFrom:b.newTo])
		done = b.oldTo
	}
	add(Kept, was[done:])
	return pieces
}

// Lines returns the changed lines of two texts, leaving out empty ones.
func Lines(old, fresh string) (hunks []Hunk) {
	split := func(s string) []string { return strings.FieldsFunc(s, func(r rune) bool { return r == '\n' }) }
	was, now := split(old), split(fresh)
	for _, b := range changedBlocks(was, now, 0) {
		hunks = append(hunks, Hunk{append([]string(nil), was[b.oldFrom:b.oldTo]...), append([]string(nil), now[b.newFrom:b.newTo]...)})
	}
	return hunks
}

// News returns the two texts of an event without the lines that are noise beside its real change.
func News(e radar.Event) (old, fresh string) {
	if len(e.NoisyLines)+len(e.Steadied) == 0 {
		return e.Old.String(), e.New.String()
	}
	isNoise := func(line string) bool {
		_, found := slices.BinarySearch(e.NoisyLines, LineHash(line))
		return found
	}
	was := slices.DeleteFunc(strings.Split(e.Old.String(), "\n"), isNoise)
	now := slices.DeleteFunc(strings.Split(e.New.String(), "\n"), isNoise)
	for i, line := range was {
		if steadied, found := e.Steadied[LineHash(line)]; found {
			was[i] = steadied
		}
	}
	return strings.Join(was, "\n"), strings.Join(now, "\n")
}

// LineHash names a line in an event's NoisyLines. It is stored, so it must not change.
func LineHash(line string) uint32 {
	hash := fnv.New32a()
	hash.Write([]byte(line))
	return hash.Sum32()
}

// Tokens cuts a text into words and the single characters between them.
func Tokens(s string) []string {
	tokens := make([]string, 0, len(s)/3)
	for s != "" {
		first, end := utf8.DecodeRuneInString(s)
		for previous := first; inWord(first) && end < len(s); {
			r, size := utf8.DecodeRuneInString(s[end:])
			next, _ := utf8.DecodeRuneInString(s[end+size:])
			inNumber := (r == '.' || r == ',') && unicode.IsDigit(previous) && unicode.IsDigit(next)
			if !inWord(r) && !inNumber {
				break
			}
			previous, end = r, end+size
		}
		tokens, s = append(tokens, s[:end]), s[end:]
	}
	return tokens
}

// inWord is false for scripts that are written without spaces.
func inWord(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) &&
		(r < utf8.RuneSelf || !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana))
}
