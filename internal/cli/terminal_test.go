package cli

import (
	"testing"

	"plfm-radar/internal/signal/diff"
)

func TestChangedWordsAreToldApartWithoutTheirColours(t *testing.T) {
	for coloured, want := range map[bool]string{true: "only 3→2 left", false: "only [-3-]{+2+} left"} {
		var got string
		for _, s := range (&terminal{coloured: coloured}).marked(diff.Words("only 3 left", "only 2 left")) {
			got += s.text
		}
		if got != want {
			t.Errorf("coloured %v: got %q, want %q", coloured, got, want)
		}
	}
}
