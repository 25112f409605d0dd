package alert

import (
	"slices"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/timing/batch"
)

const namesPerLine = 10

func targetOf(e radar.Event) string { return e.Target }

// health words an alert about targets that cannot be watched, or can again. How to mend them is on the events' pages.
func (l *letter) health() radar.Message {
	targets := radar.GroupBy(l.events, targetOf)
	m := l.Message(l.now, describe.Clip(l.healthTitle(targets), maxTitle))
	switch {
	case len(l.events) == 1:
		m.Sections = []radar.Section{l.oneTrouble(l.events[0])}
	case len(targets) > detailedUpTo:
		m.Sections = l.massOutage()
	default:
		m.Sections = []radar.Section{{}}
		for _, e := range l.events {
			line := radar.Line{Text: l.about(e.Target, l.healthLabel(e)), Link: l.link(e), Details: l.News(e).Details}
			if l.isLate(e) {
				line.Text = l.Time(e.At, l.now) + " " + line.Text
			}
			m.Sections[0].Lines = append(m.Sections[0].Lines, line)
		}
	}
	return m
}

func (l *letter) healthTitle(targets [][]radar.Event) string {
	if last := l.events[len(l.events)-1]; len(targets) == 1 {
		return l.about(last.Target, l.healthLabel(last))
	}
	var counts []string
	for _, same := range radar.GroupBy(l.events, l.healthLabel) {
		count := radar.Count(len(radar.GroupBy(same, targetOf)), "target", "targets", "个目标")
		counts = append(counts, l.Say("%s %s", "%s%s", count, l.healthLabel(same[0])))
	}
	return strings.Join(counts, l.Say(", ", "，"))
}

func (l *letter) healthLabel(e radar.Event) string {
	if l.reminder[e.ID] {
		return l.Say("still %s", "仍然%s", l.News(e).Headline)
	}
	return l.News(e).Headline
}

func (l *letter) oneTrouble(e radar.Event) radar.Section {
	details := l.News(e).Details
	if batch.IsOutage(radar.Delivery{Type: e.Type}) {
		details = append(details, l.Say("Noticed at %s. Its changes cannot be seen until it works again, and you will be told when it does.",
			"发现于 %s。恢复之前看不到它的变化，恢复后会再通知。", l.Time(e.At, l.now)))
	}
	return radar.Section{Link: l.link(e), Lines: []radar.Line{{Details: details}}}
}

// massOutage names the targets several to a line, under what happened to them and one example of why.
func (l *letter) massOutage() (sections []radar.Section) {
	const maxNames = 5 * maxLines
	for _, same := range radar.GroupBy(l.events, l.healthLabel) {
		example := radar.Line{Text: l.plan.Name(same[0].Target), Details: l.News(same[0]).Details}
		section := radar.Section{Heading: l.healthLabel(same[0]), Link: l.plan.PublicURL, Lines: []radar.Line{example}}
		for events := range slices.Chunk(same[1:min(len(same), maxNames)], namesPerLine) {
			var names []string
			for _, e := range events {
				names = append(names, describe.Clip(l.plan.Name(e.Target), maxListedName))
			}
			section.Lines = append(section.Lines, radar.Line{Text: l.list(names)})
		}
		section.Lines = append(section.Lines, l.rest(len(same)-maxNames)...)
		sections = append(sections, section)
	}
	return sections
}
