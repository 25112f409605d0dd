package feeds

import (
	"html"
	"net/url"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

const (
	maxTitle    = 200
	maxPassages = 10
)

type entry struct {
	ID         string     `xml:"id"`
	Title      content    `xml:"title"`
	Updated    time.Time  `xml:"updated"`
	Links      []link     `xml:"link"`
	Categories []category `xml:"category"`
	Content    content    `xml:"content"`
}

type content struct {
	Type string `xml:"type,attr"`
	Body string `xml:",chardata"`
}

type category struct {
	Term string `xml:"term,attr"`
}

// entryOf words an event. It links to the item, else to the watched page, else to page, which is the target's in the dashboard.
func entryOf(plan *config.Plan, words describe.Reader, e radar.Event, page string) entry {
	change := words.Event(e, maxPassages)
	out := entry{
		Title:   content{"text", describe.Clip(plan.Name(e.Target)+" · "+change.Line(), maxTitle)},
		Updated: e.At, Links: []link{{"alternate", page}, {"related", page}}, Content: content{"html", paragraphs(words, e, change)},
	}
	if u, err := url.Parse(change.Link); err == nil && radar.IsWeb(u) {
		out.Links[0].Href = u.String()
	} else if t := plan.Target(e.Target); t != nil && t.Link != "" {
		out.Links[0].Href = t.Link
	}
	for _, term := range append([]string{e.Level.String(), string(e.Type)}, e.Tags...) {
		out.Categories = append(out.Categories, category{term})
	}
	return out
}

// paragraphs is HTML only because readers fold the lines of plain text into one. All the words in it are escaped.
func paragraphs(words describe.Reader, e radar.Event, change describe.Change) string {
	lines := []string{change.Line(), change.Summary}
	for i, passage := range change.Passages {
		if i > 0 { // the first is in the line
			lines = append(lines, describe.Plain(passage))
		}
	}
	if change.More > 0 {
		lines = append(lines, words.Say("… and %d more", "……还有 %d 处", change.More))
	}
	if !e.Type.IsHealth() { // whose reason is its line
		lines = append(lines, e.Reason.In(words.Language))
	}
	var out strings.Builder
	for _, line := range lines {
		if line != "" {
			out.WriteString("<p>" + html.EscapeString(line) + "</p>")
		}
	}
	return out.String()
}
