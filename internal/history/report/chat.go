package report

import (
	"slices"
	"sort"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

const (
	maxParts = 3
	// fewLines of every section are shown before any but Withheld gets more.
	fewLines = 3
)

// message words the report for a channel, with as many lines as fit in maxParts.
// It has no sections if the report holds nothing that the channel has not heard.
func (r *Report) message(ch *config.Channel, dashboard string) radar.Message {
	sections := slices.DeleteFunc(slices.Clone(r.Sections), func(s Section) bool { return s.Kind == Low || s.Kind == Alerted })
	m := radar.Message{ID: store.NewAlertID(), At: r.Until, Level: radar.Normal, Language: r.Language, Title: r.Title}
	if len(sections) == 0 {
		return m
	}
	total := 0
	for _, s := range sections {
		total += len(s.Lines)
	}
	within := func(lines int) radar.Message {
		m.Sections = []radar.Section{{Lines: []radar.Line{{Text: r.Lead, Link: dashboard}}}}
		for i, shown := range allot(sections, lines) {
			m.Sections = append(m.Sections, r.chatSection(sections[i], shown))
		}
		return m
	}
	fits := func(lines int) bool {
		parts, _ := ch.Render(within(lines)) // an error comes up again at sending, which records it
		return len(parts) <= maxParts
	}
	if fits(total) {
		return within(total)
	}
	return within(max(sort.Search(total, func(lines int) bool { return !fits(lines) })-1, 0))
}

// allot shares a number of lines among the sections.
func allot(sections []Section, lines int) []int {
	shown := make([]int, len(sections))
	for _, few := range []bool{true, false} {
		for i, s := range sections {
			wanted := len(s.Lines)
			if few && s.Kind != Withheld {
				wanted = min(wanted, fewLines)
			}
			given := min(wanted-shown[i], lines)
			shown[i], lines = shown[i]+given, lines-given
		}
	}
	return shown
}

func (r *Report) chatSection(s Section, shown int) radar.Section {
	section := radar.Section{Heading: s.Heading}
	for _, line := range s.Lines[:shown] {
		section.Lines = append(section.Lines, radar.Line{Text: r.sentence(line), Link: line.Link})
		for _, related := range line.Related {
			section.Lines = append(section.Lines, radar.Line{Text: relatedMark + r.sentence(related), Link: related.Link})
		}
	}
	if more := s.More + len(s.Lines) - shown; more > 0 {
		section.Lines = append(section.Lines, radar.Line{Text: r.more(more)})
	}
	return section
}
