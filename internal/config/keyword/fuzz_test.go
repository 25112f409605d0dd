package keyword_test

import (
	"testing"
	"unicode/utf8"

	"plfm-radar/internal/config/keyword"
)

// FuzzBox wants what was understood to survive the next edit, for which it is written into the box again.
func FuzzBox(f *testing.F) {
	f.Add("tax + 2027: 8, \"a, b\" OR /v\\d+/ -sale\n- 个税+新规、「甲 乙」 1,599 C++ #a #b")
	f.Add("b /+/e")
	f.Fuzz(func(t *testing.T, typed string) {
		reading, err := keyword.Read(typed)
		if err != nil || !utf8.ValidString(typed) {
			return
		}
		for _, k := range reading.Wanted {
			written := keyword.Write(k)
			again, err := keyword.Read(written)
			if err != nil || len(again.Excluded) > 0 || len(again.Wanted) != 1 || again.Wanted[0] != k {
				t.Errorf("%q is written as %q, which reads as %q, %v", k, written, again, err)
			}
		}
	})
}
