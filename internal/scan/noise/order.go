package noise

import (
	"slices"
	"strings"

	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/radar"
)

// cardLines is how far a shuffled card may reach beyond the lines that differ.
const cardLines = 8

// shuffle is two orders of the same lines, as keys. look says how the line with a key is dressed.
type shuffle struct {
	old, fresh []string
	look       func(key string) string
}

// stretches returns the shortest runs of places that hold the same lines in another order.
func (s shuffle) stretches() (found [][2]int) {
	balance := map[string]int{}
	count := func(key string, step int) {
		if balance[key] += step; balance[key] == 0 {
			delete(balance, key)
		}
	}
	start := 0
	for i := range s.old {
		if len(balance) == 0 {
			if s.old[i] == s.fresh[i] {
				continue
			}
			start = i
		}
		count(s.old[i], 1)
		count(s.fresh[i], -1)
		if len(balance) == 0 || i == len(s.old)-1 {
			found = append(found, [2]int{start, i + 1})
		}
	}
	return found
}

// isHarmless reports whether whole look-alike cards changed places. It is false
// if a line went under another heading, or two labels swapped their values.
func (s shuffle) isHarmless(from, to int) bool {
	for start := from; start >= max(from-cardLines, 0); start-- {
		opening := s.look(s.fresh[start])
		if opening == "" || opening != s.look(s.old[start]) {
			continue
		}
		for end := to; end <= min(to+cardLines, len(s.old)); end++ {
			was, now := s.cards(s.old[start:end], opening), s.cards(s.fresh[start:end], opening)
			switch {
			case !slices.Equal(was, now):
			case len(now) == end-start:
				return !s.swapsValues(from, to)
			case !slices.ContainsFunc(now, isOneLine):
				return true
			}
		}
	}
	return false
}

func isOneLine(card string) bool { return !strings.Contains(card, "\x00") }

// cards cuts lines before each one that looks like a card's first, and sorts the pieces.
func (s shuffle) cards(keys []string, opening string) (cards []string) {
	start := 0
	for i := 1; i <= len(keys); i++ {
		if i == len(keys) || s.look(keys[i]) == opening {
			cards = append(cards, strings.Join(keys[start:i], "\x00"))
			start = i
		}
	}
	slices.Sort(cards)
	return cards
}

// swapsValues is for lines that all look alike: short ones may be the values of those between them.
func (s shuffle) swapsValues(from, to int) bool {
	const valueWidth = 16
	short, neighbours := false, false
	for i := from; i < to; i++ {
		moved := s.old[i] != s.fresh[i]
		short = short || moved && page.Width(s.fresh[i]) <= valueWidth
		neighbours = neighbours || moved && i > from && s.old[i-1] != s.fresh[i-1]
	}
	return short && !neighbours
}

// isShuffledWithin reports whether a line only has its names or its links in another order.
func (s sight) isShuffledWithin(old, fresh, place string) bool {
	const fewest = 3
	if len(old) != len(fresh) || hasDigit(fresh) || s.layout == nil || (rankingWords + chartWords).in(place+" "+fresh) {
		return false
	}
	words := func(text string) []radar.Value { return entriesOf(radar.Text(strings.ReplaceAll(text, " ", ","))) }
	if isShuffled(words(old), words(fresh)) && s.layout().isLinks(fresh) {
		return true
	}
	// The words that introduce the names are no part of the first.
	shared := 0
	for shared < len(old) && old[shared] == fresh[shared] {
		shared++
	}
	lead := strings.LastIndexAny(old[:shared], " :") + 1
	if colon := strings.LastIndex(old[:shared], "："); colon >= lead {
		lead = colon + len("：")
	}
	names := func(text string) []radar.Value { return entriesOf(radar.Text(strings.TrimRight(text[lead:], ".。"))) }
	return len(entriesOf(radar.Text(fresh))) >= fewest && isShuffled(names(old), names(fresh))
}
