package cli

import (
	"strings"

	"plfm-radar/internal/history/matches"
)

// printMatches lists what keywords already match, if any apply.
func (a *app) printMatches(found *matches.Matches) {
	if found == nil {
		return
	}
	a.out.line(plain(found.Summary().In(a.language)))
	for _, match := range found.First {
		a.out.line(plain("  "+match.Title+" "), dim("("+strings.Join(match.Keywords, ", ")+") "+match.URL))
	}
	if more := found.More(); more > 0 {
		a.out.line(dim(a.say("  … and %d more", "  ……另有 %d 条", more)))
	}
}
