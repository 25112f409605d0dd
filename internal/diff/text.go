package diff

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sergi/go-diff/diffmatchpatch"
)

// Op says what happened to a piece of text.
type Op int8

// The operations of a text diff.
const (
	Deleted  = Op(diffmatchpatch.DiffDelete)
	Kept     = Op(diffmatchpatch.DiffEqual)
	Inserted = Op(diffmatchpatch.DiffInsert)
)

// Piece is a run of text that was kept, deleted or inserted.
type Piece struct {
	Op   Op
	Text string
}

// Hunk is a run of changed lines; one side is empty for a pure insertion or deletion.
type Hunk struct{ Old, New []string }

// Words marks the changed words. A Chinese character is a word, and so is a whole number.
func Words(old, fresh string) []Piece {
	var pieces []Piece
	compareTokens(words(old), words(fresh), true, func(op Op, tokens []string) {
		pieces = append(pieces, Piece{op, strings.Join(tokens, "")})
	})
	return pieces
}

// Lines returns the changed lines of two texts.
func Lines(old, fresh string) []Hunk {
	var hunks []Hunk
	open := false
	split := func(s string) []string { return strings.FieldsFunc(s, func(r rune) bool { return r == '\n' }) }
	compareTokens(split(old), split(fresh), false, func(op Op, lines []string) {
		if op != Kept && !open {
			hunks = append(hunks, Hunk{})
		}
		open = op != Kept
		switch last := len(hunks) - 1; op {
		case Deleted:
			hunks[last].Old = append(hunks[last].Old, lines...)
		case Inserted:
			hunks[last].New = append(hunks[last].New, lines...)
		}
	})
	return hunks
}

// compareTokens diffs by giving each distinct token a character of its own.
func compareTokens(old, fresh []string, tidy bool, visit func(Op, []string)) {
	const firstCode, codes = 0x10000, unicode.MaxRune - 0x10000
	if len(old)+len(fresh) > codes {
		visit(Deleted, old)
		visit(Inserted, fresh)
		return
	}
	var table []string
	byToken := map[string]rune{}
	encode := func(tokens []string) []rune {
		encoded := make([]rune, len(tokens))
		for i, token := range tokens {
			if byToken[token] == 0 {
				byToken[token] = firstCode + rune(len(table))
				table = append(table, token)
			}
			encoded[i] = byToken[token]
		}
		return encoded
	}
	differ := diffmatchpatch.New()
	runs := differ.DiffMainRunes(encode(old), encode(fresh), false)
	if tidy {
		runs = absorbCoincidences(differ, runs)
	}
	for _, run := range runs {
		var tokens []string
		for _, code := range run.Text {
			tokens = append(tokens, table[code-firstCode])
		}
		if len(tokens) > 0 {
			visit(Op(run.Type), tokens)
		}
	}
}

// absorbCoincidences folds a lone kept token, such as a space, into the changes around it.
func absorbCoincidences(differ *diffmatchpatch.DiffMatchPatch, runs []diffmatchpatch.Diff) []diffmatchpatch.Diff {
	var out []diffmatchpatch.Diff
	for i, run := range runs {
		if Op(run.Type) == Kept && i > 0 && i < len(runs)-1 && utf8.RuneCountInString(run.Text) == 1 {
			out = append(out, diffmatchpatch.Diff{Type: diffmatchpatch.DiffDelete, Text: run.Text})
			run.Type = diffmatchpatch.DiffInsert
		}
		out = append(out, run)
	}
	return differ.DiffCleanupMerge(out)
}

func words(s string) []string {
	var tokens []string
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
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}
