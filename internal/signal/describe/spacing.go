package describe

import (
	"slices"
	"strings"
)

// withVisibleSpacing draws the white space of two lines that differ in nothing else, since messages and pages fold it.
func withVisibleSpacing(old, fresh string) (string, string) {
	if !slices.Equal(strings.Fields(old), strings.Fields(fresh)) {
		return old, fresh
	}
	visible := strings.NewReplacer(" ", "·", "\t", "⇥")
	return visible.Replace(old), visible.Replace(fresh)
}
