package channel

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"plfm-radar/internal/radar"
)

// layout arranges a message in a service's markup, and splits it to fit the service's limit.
type layout struct {
	markup
	// limit bounds a part's title and body together, as size counts them.
	limit int
	size  func(string) int
	// maxTitle bounds the title in UTF-16 units, if the service allows less than maxHeading.
	maxTitle int
	// mark goes before the title of a high alert.
	mark string
	// mentions are in the service's syntax, and end the first part.
	mentions []string
}

// part is one message of a split alert.
type part struct {
	// title is plain text; body is markup.
	title, body string
	first       bool
}

const (
	productName = "PLFM_RADAR"
	unlimited   = math.MaxInt32
	// maxHeading bounds titles, headings and labels, in UTF-16 units.
	maxHeading    = 120
	widestCounter = " (99999/99999)"
	// A link may take a quarter of a part, a heading with its link three eighths,
	// and the title and mentions an eighth each. That leaves room for a linked line.
	linkEighths, headingEighths, titleEighths, mentionEighths = 2, 3, 1, 1
)

var openLabel = radar.Say("Open", "查看")

func (l layout) eighths(n int) int { return l.limit / 8 * n }

// split returns at least one part. Every line of the message is in one of them.
func (l layout) split(m radar.Message) []part {
	maxTitle := cmp.Or(l.maxTitle, maxHeading)
	whole := cmp.Or(clean(m.Title), productName)
	mark := ""
	if m.Level == radar.High {
		mark = l.mark
	}
	title := l.shorten(clip(mark+whole, maxTitle), l.eighths(titleEighths), l.escape)
	mentions := l.mentionRow()

	// The room kept for mentions in the first part is left unused in the others, so a row that fits one fits all.
	p := packer{layout: l, room: l.limit - l.size(l.titleRow(title+widestCounter)+l.blank+l.blank+mentions)}
	if title != mark+whole {
		p.section(radar.Section{Lines: []radar.Line{{Text: whole}}}, m.Language)
	}
	for _, s := range m.Sections {
		if len(m.Sections) == 1 && strings.Contains(title, clean(s.Heading)) {
			s.Heading = ""
		}
		p.section(s, m.Language)
	}
	if p.used == 0 && l.title == nil {
		// Services refuse a message with nothing under its title.
		p.section(radar.Section{Lines: []radar.Line{{Text: whole}}}, m.Language)
	}
	p.flush()

	parts := make([]part, len(p.bodies))
	for i, body := range p.bodies {
		numbered := title
		if len(parts) > 1 {
			counter := fmt.Sprintf(" (%d/%d)", i+1, len(parts))
			numbered = clip(title, maxTitle-len(counter)) + counter
		}
		pieces := []string{"", body, ""}
		if l.title != nil {
			pieces[0] = l.titleRow(numbered)
		}
		if i == 0 {
			pieces[2] = mentions
		}
		pieces = slices.DeleteFunc(pieces, func(s string) bool { return s == "" })
		parts[i] = part{numbered, strings.Join(pieces, l.blank), i == 0}
	}
	return parts
}

func (l layout) titleRow(title string) string {
	if l.title == nil {
		return title
	}
	return l.title(l.escape(title))
}

func (l layout) mentionRow() string {
	people := l.mentions
	for l.size(strings.Join(people, " ")) > l.eighths(mentionEighths) {
		people = people[:len(people)-1]
	}
	return strings.Join(people, " ")
}

// usable returns the link as it can be shown, or nothing.
func (l layout) usable(link string) string {
	if link = safeLink(link); l.size(l.link("", link)) > l.eighths(linkEighths) {
		return ""
	}
	return link
}

// shorten cuts text between characters until, once rendered, it fits the room.
// Cutting before escaping means that no escape or tag is ever left half written.
func (l layout) shorten(text string, room int, render func(string) string) string {
	// No character is smaller than its UTF-16 units, so this spares measuring a huge text.
	text = clip(text, room)
	if l.size(render(text)) <= room {
		return text
	}
	over := sort.Search(utf16Size(text), func(n int) bool { return l.size(render(clip(text, n))) > room })
	return clip(text, over-1)
}

// row renders clean text, linked if there is a link, in a style and within the room.
func (l layout) row(style func(string) string, text, link string, room int) string {
	render := func(s string) string {
		if link == "" {
			return style(l.escape(s))
		}
		return style(l.link(l.escape(s), link))
	}
	return render(l.shorten(text, room, render))
}

// rows renders a line with its details and actions, each row within the room.
func (l layout) rows(line radar.Line, room int) []string {
	var rows []string
	if text := cmp.Or(clean(line.Text), line.Link); text != "" {
		rows = append(rows, l.row(l.line, text, line.Link, room))
	}
	for _, detail := range line.Details {
		if detail = clean(detail); detail != "" {
			rows = append(rows, l.row(l.detail, detail, "", room))
		}
	}
	var actions, apart []string
	for _, action := range line.Actions {
		if link := l.usable(action.Link); link != "" {
			label := clip(cmp.Or(clean(action.Label), link), maxHeading)
			actions = append(actions, l.link(l.escape(label), link))
			apart = append(apart, l.row(l.detail, label, link, room))
		}
	}
	style := l.detail
	if line.Text == "" {
		style = unchanged
	}
	if together := style(strings.Join(actions, " · ")); len(actions) > 0 && l.size(together) <= room {
		apart = []string{together}
	}
	rows = append(rows, apart...)
	if line.Text == "" {
		// There is no line for them to be indented under.
		for i := range rows {
			rows[i] = strings.TrimLeft(rows[i], " ")
		}
	}
	return rows
}

// packer fills the bodies of parts with rows.
type packer struct {
	layout
	room, used int
	body       strings.Builder
	bodies     []string
}

func (p *packer) section(s radar.Section, language radar.Language) {
	link := p.usable(s.Link)
	heading, room := "", p.room
	if text := clip(clean(s.Heading), maxHeading); text != "" {
		heading = p.row(p.heading, text, link, p.eighths(headingEighths))
		room -= p.size(heading + p.newline)
	}

	// A block is rows that are kept in one part.
	var blocks []string
	linkShown := heading != ""
	for _, line := range s.Lines {
		if line.Link = p.usable(line.Link); line.Link == link {
			if linkShown {
				line.Link = ""
			}
			linkShown = true
		}
		linkShown = linkShown || slices.ContainsFunc(line.Actions, func(a radar.Action) bool { return a.Link == s.Link })
		rows := p.rows(line, room)
		if block := strings.Join(rows, p.newline); block != "" && p.size(block) <= room {
			rows = []string{block}
		}
		blocks = append(blocks, rows...)
	}
	if link != "" && !linkShown {
		blocks = append(blocks, p.row(unchanged, openLabel.In(language), link, room))
	}
	if len(blocks) == 0 && heading != "" {
		blocks, heading = []string{heading}, ""
	}

	if heading != "" {
		heading += p.newline
	}
	for i, block := range blocks {
		next := p.newline + block
		if i == 0 {
			next = p.blank + heading + block
		}
		if p.used > 0 && p.used+p.size(next) > p.room {
			p.flush()
		}
		if p.used == 0 {
			next = heading + block
		}
		p.body.WriteString(next)
		p.used += p.size(next)
	}
}

func (p *packer) flush() {
	p.bodies = append(p.bodies, p.body.String())
	p.body.Reset()
	p.used = 0
}

// tapLink is where tapping a notification leads: to the message's one item or one target, if it has just one.
func (l layout) tapLink(m radar.Message) string {
	if len(m.Sections) != 1 {
		return ""
	}
	s := m.Sections[0]
	if len(s.Lines) == 1 {
		return cmp.Or(l.usable(s.Lines[0].Link), l.usable(s.Link))
	}
	return l.usable(s.Link)
}
