package channel

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

const (
	everyone    = "all"
	maxMentions = 50
)

var mobileNumber = lazy.Regexp(`^(1\d{10}|\+\d[\d-]{5,18})$`)

// naming is how a service identifies the people that it can notify.
type naming struct {
	pattern func() *regexp.Regexp
	// hint completes "use ...".
	hint radar.Phrase
}

func bareName(name string) string { return strings.TrimPrefix(strings.TrimSpace(name), "@") }

// check reports the names in a channel's own settings that its service cannot know.
func (n naming) check(s Settings, problems *radar.Problems) {
	for i, name := range s.Mentions {
		if !n.pattern().MatchString(bareName(name)) {
			problems.Add(radar.At("mentions", strconv.Itoa(i)), "%s cannot mention %s: use %s", "%s 无法 @ %s，请改用%s", s.Type, quoteName(name), n.hint)
		}
	}
}

// people returns each name once that the service can know. A group's mentions
// go to all of its channels, so the others are no mistake.
func (n naming) people(m radar.Message) []string {
	var names []string
	for _, name := range m.Mentions {
		name = bareName(name)
		if len(names) < maxMentions && n.pattern().MatchString(name) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
