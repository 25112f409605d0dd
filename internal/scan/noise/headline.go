package noise

import "strings"

// Headline returns a title without its badges.
func Headline(title string) string {
	l := line{text: title}
	l.dropBadges()
	return strings.TrimSpace(l.text)
}

// differsByBadge reports whether a title only gained or lost a badge at one end.
// With both versions at hand, it knows badges that could not be told from the words of one title.
func differsByBadge(old, fresh string) bool {
	badgeOf := func(with, without string) string {
		badge, found := strings.CutPrefix(with, without)
		if !found {
			badge, found = strings.CutSuffix(with, without)
		}
		if !found || without == "" {
			return ""
		}
		return strings.Join(strings.Fields(strings.ToLower(strings.Trim(badge, " []()（）【】!*·-"))), "_")
	}
	lost, gained := badgeOf(old, fresh), badgeOf(fresh, old)
	return lost != "" && (badgeWords+fadingWords).has(lost) || gained != "" && badgeWords.has(gained)
}
