package editor

import (
	"regexp"
	"strings"
	"unicode"
)

var (
	webAddress  = regexp.MustCompile(`(?i)https?://[^\s"<>“”「」，。]+`)
	bareAddress = regexp.MustCompile(`^[\w-]+(\.[\w-]+)+(:\d+)?([/?]\S*)?$`)
)

// addressesIn finds the addresses in what was pasted, which may be an app's "share" text or lack its https://.
// Text that starts with its only address is all address, unless a tab marks it as a spreadsheet's row.
func addressesIn(text string) []string {
	text = strings.TrimSpace(text)
	found := webAddress.FindAllString(text, -1)
	switch {
	case bareAddress.MatchString(text):
		return []string{"https://" + text}
	case len(found) > 0 && strings.HasPrefix(text, found[0]) && !strings.Contains(text, "\t") && (len(found) == 1 || !strings.ContainsFunc(text, unicode.IsSpace)):
		return []string{text}
	default:
		return found
	}
}
