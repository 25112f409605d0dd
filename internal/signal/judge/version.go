package judge

import (
	"slices"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
	"plfm-radar/internal/signal/diff"
)

var dotted = lazy.Regexp(`\b[vV]?\d+(?:\.\d+)+(?:-(?:alpha|beta|rc|dev|pre)[.\d]*)?(?:\+[0-9A-Za-z.]+)?\b`)

func onlyVersionMoved(e radar.Event) bool {
	if e.Old.Kind() != radar.TextValue || e.New.Kind() != radar.TextValue {
		return false
	}
	mask := func(line string) string {
		return dotted().ReplaceAllStringFunc(line, func(token string) string {
			if isVersion(token) {
				return "\x00"
			}
			return token
		})
	}
	old, fresh := diff.News(e)
	// Line by line, since masking a whole page is slow and most changes fail at their first line.
	return slices.EqualFunc(strings.Split(old, "\n"), strings.Split(fresh, "\n"), func(was, now string) bool {
		return was == now || mask(was) == mask(now)
	})
}

// isVersion tells 1.2.3 from what else is written with dots: 1.5, 2026.3.5, 05.03.26, 1.299.000 and 10.0.0.1.
func isVersion(token string) bool {
	if token[0] == 'v' || token[0] == 'V' {
		return true
	}
	core, _, _ := strings.Cut(strings.ReplaceAll(token, "+", "-"), "-")
	parts := strings.Split(core, ".")
	if len(parts) != 3 {
		return false
	}
	for _, part := range parts {
		if len(part) > 3 || len(part) > 1 && part[0] == '0' {
			return false
		}
	}
	return len(parts[1]) < 3 || len(parts[2]) < 3
}
