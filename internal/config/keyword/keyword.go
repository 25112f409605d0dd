// Package keyword reads keywords as people type them into a box, and writes them so that they read back the same.
package keyword

import (
	"fmt"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
)

// And joins the parts of a keyword that must all occur, as the configuration spells it.
const And = " + "

// Keyword is one that was typed. Word is spelled as in the configuration, and Weight is empty if it has none.
type Keyword struct{ Word, Weight string }

// Parts returns the words, phrases and patterns that must all occur.
func (k Keyword) Parts() []string {
	if isPattern(k.Word) && !strings.Contains(k.Word, "/"+And) {
		return []string{k.Word}
	}
	return strings.Split(k.Word, And)
}

func isPattern(word string) bool { return len(word) > 2 && word[0] == '/' && word[len(word)-1] == '/' }

// Reading is what a text was understood to say.
type Reading struct {
	Wanted []Keyword
	// Excluded are the words after a minus or NOT.
	Excluded []string
}

// Words returns the wanted keywords without their weights.
func (r Reading) Words() (words []string) {
	for _, k := range r.Wanted {
		words = append(words, k.Word)
	}
	return words
}

// Read understands a text, or says what it cannot.
func Read(text string) (Reading, error) {
	var r reader
	for line := range strings.Lines(text) {
		r.readLine(line)
	}
	if r.grouped {
		return Reading{}, radar.Say("Brackets cannot group keywords. Write each combination out, as in “tax + 2027, vat + 2027”.",
			"不能用括号组合关键词。请把每种组合分别写出，如“个税 + 新规、社保 + 新规”。").Err()
	}
	return r.Reading, nil
}

// Write spells a keyword for a box, in quotes where it would otherwise be read as something else.
func Write(k Keyword) string {
	written := spell(k, `%s`, `"%s"`, "「%s」")
	if !ReadsAs(written, k.Word) { // parts that are plain alone can join into something else, as /a and b/ do
		written = spell(k, `"%s"`, "「%s」")
	}
	if k.Weight == "" {
		return written
	}
	return written + ": " + k.Weight
}

// spell writes each part in the first form that reads back.
func spell(k Keyword, forms ...string) string {
	parts := k.Parts()
	for i, part := range parts {
		for _, form := range forms {
			if text := fmt.Sprintf(form, part); ReadsAs(text, part) {
				parts[i] = text
				break
			}
		}
	}
	return strings.Join(parts, And)
}

// ReadsAs reports whether a text is understood as one keyword and nothing more.
func ReadsAs(text, word string) bool {
	r, err := Read(text)
	return err == nil && len(r.Excluded) == 0 && slices.Equal(r.Wanted, []Keyword{{Word: word}})
}
