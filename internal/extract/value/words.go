package value

import (
	"slices"
	"strings"
	"sync"
)

// wordList holds words or phrases with | between them. As a constant it costs nothing at start-up.
type wordList string

func (w wordList) has(word string) bool {
	return slices.Contains(w.index().words, word)
}

// starts reports whether s begins with one of the words, whole.
func (w wordList) starts(s string) bool {
	index := w.index()
	return index.empty || index.at(s, 0) >= 0
}

// ends reports whether s ends with one of the words, whole.
func (w wordList) ends(s string) bool {
	for _, word := range w.index().words {
		if strings.HasSuffix(s, word) && !splitsWord(s, len(s)-len(word)) {
			return true
		}
	}
	return false
}

// find returns the first of the words that s holds, and where; -1 if there is none.
func (w wordList) find(s string) (word string, at int) {
	index := w.index()
	best, at := len(index.words), -1
	for i := range len(s) {
		if index.first[s[i]] == 0 || splitsWord(s, i) {
			continue
		}
		if found := index.at(s, i); found >= 0 && found < best {
			best, at = found, i
		}
	}
	if at < 0 {
		return "", -1
	}
	return index.words[best], at
}

// wordIndex chains the words of a list by their first bytes, since lists are long and texts short.
type wordIndex struct {
	words []string
	// first has, for each byte, one more than the place of the first word with it; next goes on from each word.
	first [256]uint16
	next  []uint16
	// empty is true if the empty word is in the list.
	empty bool
}

var wordIndexes sync.Map

func (w wordList) index() *wordIndex {
	if index, built := wordIndexes.Load(w); built {
		return index.(*wordIndex)
	}
	index := &wordIndex{words: strings.Split(string(w), "|")}
	index.next = make([]uint16, len(index.words))
	for i, word := range slices.Backward(index.words) {
		if word == "" {
			index.empty = true
			continue
		}
		index.next[i] = index.first[word[0]]
		index.first[word[0]] = uint16(i + 1)
	}
	wordIndexes.Store(w, index)
	return index
}

// at returns the place of the first word that stands at an offset of s, and ends with a word there; -1 if there is none.
func (x *wordIndex) at(s string, offset int) int {
	if offset == len(s) {
		return -1
	}
	for link := x.first[s[offset]]; link > 0; link = x.next[link-1] {
		word := x.words[link-1]
		end := offset + len(word)
		if end <= len(s) && s[end-1] == word[len(word)-1] && s[offset:end] == word && !splitsWord(s, end) {
			return int(link - 1)
		}
	}
	return -1
}

func (w wordList) in(s string) bool {
	_, at := w.find(s)
	return at >= 0
}

// indexWord is strings.Index for whole words.
func indexWord(s, word string) int {
	for from := 0; word != ""; {
		i := strings.Index(s[from:], word)
		if i < 0 {
			break
		}
		if i += from; !splitsWord(s, i) && !splitsWord(s, i+len(word)) {
			return i
		}
		from = i + 1
	}
	return -1
}
