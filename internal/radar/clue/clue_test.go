package clue

import (
	"testing"
	"unicode"
)

func TestLettersThatAPatternTakesAsAlikeHaveOneCaselessForm(t *testing.T) {
	for r := range unicode.MaxRune {
		other, lower := unicode.SimpleFold(r), unicode.ToLower(r)
		if other == r && lower == r {
			continue
		}
		if form := Caseless(string(r)); form != Caseless(string(other)) || form != Caseless(string(lower)) {
			t.Errorf("%U and %U differ", r, other)
		}
	}
}
