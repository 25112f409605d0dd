package report

import (
	"sort"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

const (
	// A report may take more messages where no link can lead to the rest.
	maxParts, maxUnlinkedParts = 3, 6
	// maxRelated bounds the other headlines under a line.
	maxRelated = 3
)

// message words the report for a channel, with as many lines as fit. It has no sections if the report is empty.
func (r *Report) message(ch *config.Channel) radar.Message {
	m := radar.Message{ID: store.NewAlertID(), At: r.Until, Level: radar.Normal, Language: r.Language, Title: r.Title}
	if r.IsEmpty() {
		return m
	}
	allowed := maxParts
	if r.Link == "" {
		allowed = maxUnlinkedParts
	}
	sizes, total := make([]int, len(r.Sections)), 0
	for i, s := range r.Sections {
		sizes[i] = len(s.Lines)
		total += len(s.Lines)
	}
	fits := func(lines int) bool {
		m.Sections = r.chatSections(share(sizes, lines))
		parts, _ := ch.Render(m) // an error comes up again at sending, which records it
		return len(parts) <= allowed
	}
	if !fits(total) {
		most := sort.Search(total, func(lines int) bool { return !fits(lines) }) - 1
		m.Sections = r.chatSections(share(sizes, most))
	}
	return m
}

// chatSections shows so many lines of each section. Those that get none are named at the end.
func (r *Report) chatSections(shown []int) []radar.Section {
	sections := []radar.Section{{Lines: []radar.Line{{Details: []string{r.Lead}}}}}
	var unlisted []string
	cut := false
	for i, s := range r.Sections {
		// Minor changes are not missed, unless they are all that there is.
		cut = cut || s.total() > shown[i] && (s.Kind != Low || len(r.Sections) == 1)
		if shown[i] == 0 {
			unlisted = append(unlisted, r.heading(s))
			continue
		}
		section := radar.Section{Heading: r.heading(s)}
		for _, line := range s.Lines[:shown[i]] {
			section.Lines = append(section.Lines, r.chatLines(line)...)
		}
		if more := s.total() - shown[i]; more > 0 {
			section.Lines = append(section.Lines, radar.Line{Text: r.more(more), Link: r.linkTo(s)})
		}
		sections = append(sections, section)
	}
	var end radar.Line
	if len(unlisted) > 0 {
		names := describe.Clip(strings.Join(unlisted, r.words.Say(", ", "、")), maxText)
		end.Details = []string{r.words.Say("Not listed here: %s", "未列出：%s", names)}
	}
	if r.Link != "" {
		end.Actions = []radar.Action{{Label: r.whole(), Link: r.Link}}
	} else if cut {
		end.Details = append(end.Details, r.words.Say("The rest is in the radar's dashboard, under Reports.", "其余内容见雷达网页的“报告”页。"))
	}
	if len(end.Details)+len(end.Actions) == 0 {
		return sections
	}
	return append(sections, radar.Section{Lines: []radar.Line{end}})
}

func (r *Report) chatLines(line Line) []radar.Line {
	lines := []radar.Line{{Text: marked(line), Link: line.Link, Details: line.under()}}
	for _, related := range line.Related[:min(len(line.Related), maxRelated)] {
		lines = append(lines, radar.Line{Text: relatedMark + r.sentence(related), Link: related.Link})
	}
	if more := len(line.Related) - maxRelated; more > 0 {
		lines = append(lines, radar.Line{Text: relatedMark + r.more(more), Link: r.Link})
	}
	return lines
}
