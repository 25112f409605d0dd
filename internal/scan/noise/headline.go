package noise

import "strings"

// Headline returns a title without its badges.
func Headline(title string) string {
	l := line{text: title}
	l.dropBadges()
	return strings.TrimSpace(l.text)
}
