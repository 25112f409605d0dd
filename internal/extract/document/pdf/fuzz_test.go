package pdf

import (
	"slices"
	"strings"
	"testing"
)

// FuzzLayout draws any text with any jumps between its letters. Wherever a word lands, no layout loses it.
func FuzzLayout(f *testing.F) {
	f.Add("Report 1\nA non\x02EU rule that\nwraps\n1. Fee\t12\fReport 2\nFee\t12\n中文ﬁ\n第 2 页", []byte{0, 0, 0, 40, 0, 200}, uint8(20))
	f.Add("a b c\nPage 1", []byte{17}, uint8(3))
	f.Fuzz(func(t *testing.T, text string, jumps []byte, place uint8) {
		const mark = 'Ж'
		letters := []rune(strings.ReplaceAll(text, string(mark), ""))
		letters = slices.Insert(letters, min(int(place), len(letters)), mark)
		var pages []page
		var maker lineMaker
		var x, y, size float32 = 0, 800, 10
		for i, letter := range append(letters, '\f') {
			if len(jumps) > 0 {
				jump := int8(jumps[i%len(jumps)])
				x, y, size = x+float32(jump/4), y+float32(jump%4), float32(10-jump%11)
			}
			switch letter {
			case '\f':
				maker.endLine()
				pages = append(pages, maker.page)
				maker, x, y = lineMaker{}, 0, 800
			case '\n':
				x, y = 0, y-12
			}
			maker.add(letter, box{Left: x, Right: x + size/2, Top: y + size, Bottom: y})
			x += size / 2
		}
		got := textOf(pages)
		all := strings.Join(slices.Concat(got.Header, slices.Concat(got.Body...), got.Footer), "\n")
		if strings.Count(all, string(mark)) != 1 {
			t.Errorf("the text is %q", all)
		}
	})
}
