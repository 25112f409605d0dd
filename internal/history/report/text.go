package report

import (
	"fmt"
	"hash/crc32"
	"strings"
	"unicode"
)

// highMark goes before a high event where there is no colour.
const highMark = "❗ "

// relatedMark goes before another headline on the topic of the line above.
const relatedMark = "↳ "

func (r *Report) more(count int) string {
	return r.words.Say("… and %d more", "……还有 %d 条", count)
}

func (r *Report) nothing() string {
	return r.words.Say("Nothing to report.", "没有需要报告的内容。")
}

func (r *Report) whole() string { return r.words.Say("Full report", "完整报告") }

func (r *Report) heading(s Section) string {
	return r.words.Say("%s (%d)", "%s（%d）", s.Heading, s.total())
}

// anchor names a section on the report's page.
func (s Section) anchor() string {
	if s.Kind != Matches {
		return string(s.Kind)
	}
	return fmt.Sprintf("k%x", crc32.ChecksumIEEE([]byte(s.Keyword)))
}

// linkTo leads to all of a section, if anything does.
func (r *Report) linkTo(s Section) string {
	if r.Link == "" {
		return ""
	}
	return r.Link + "#" + s.anchor()
}

// rest tells the reader of a printed section what it lacks.
func (r *Report) rest(s Section) string {
	if len(s.Lines) == 0 {
		return r.words.Say("Listed in the full report", "详见完整报告")
	}
	return r.more(s.More)
}

func marked(line Line) string {
	if line.High {
		return highMark + line.Text
	}
	return line.Text
}

// under returns the rows beneath a line.
func (l Line) under() []string {
	if l.Note == "" {
		return l.Details
	}
	return append([]string{l.Note}, l.Details...)
}

// sentence puts a line and its note together.
func (r *Report) sentence(line Line) string {
	text := marked(line)
	if line.Note == "" {
		return text
	}
	return r.words.Say("%s (%s)", "%s（%s）", text, line.Note)
}

// oneLine keeps fetched text from starting a line, steering a terminal or reversing what follows it.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return ' '
		}
		return r
	}, text)
}

// Text returns the report as plain text that is safe to print in a terminal.
func (r *Report) Text() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s\n%s\n", oneLine(r.Title), oneLine(r.Lead))
	if r.IsEmpty() {
		fmt.Fprintf(&b, "\n%s\n", r.nothing())
	}
	for _, s := range r.Sections {
		fmt.Fprintf(&b, "\n%s\n", oneLine(r.heading(s)))
		for _, line := range s.Lines {
			r.writeText(&b, "• ", line)
		}
		if s.More > 0 {
			r.writeText(&b, "", Line{Text: r.rest(s), Link: r.linkTo(s)})
		}
	}
	return b.String()
}

func (r *Report) writeText(b *strings.Builder, mark string, line Line) {
	fmt.Fprintf(b, "%s%s\n", mark, oneLine(marked(line)))
	for _, row := range line.under() {
		fmt.Fprintf(b, "  %s\n", oneLine(row))
	}
	if line.Link != "" {
		fmt.Fprintf(b, "  %s\n", oneLine(line.Link))
	}
	for _, related := range line.Related {
		r.writeText(b, "  "+relatedMark, Line{Text: r.sentence(related), Link: related.Link})
	}
}

// escape spells text so that CommonMark, and its usual extensions, show it as it is.
func escape(text string) string {
	text = strings.TrimSpace(oneLine(text))
	// A number and a dot at the start would open a list.
	number := len(text) - len(strings.TrimLeft(text, "0123456789"))
	var b strings.Builder
	for i, r := range text {
		opensList := i == number && strings.ContainsRune(".)", r) || i == 0 && strings.ContainsRune("+-=", r)
		if strings.ContainsRune("\\`*_[]<>&!|~#$@", r) || opensList ||
			r == ':' && strings.HasPrefix(text[i:], "://") || r == '.' && strings.HasSuffix(text[:i], "www") {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

var linkEscapes = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "`", "%60", `"`, "%22")

// Markdown returns the report as CommonMark.
func (r *Report) Markdown() string {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\n%s\n", escape(r.Title), escape(r.Lead))
	if r.IsEmpty() {
		fmt.Fprintf(&b, "\n%s\n", r.nothing())
	}
	for _, s := range r.Sections {
		fmt.Fprintf(&b, "\n## %s\n\n", escape(r.heading(s)))
		for _, line := range s.Lines {
			r.writeMarkdown(&b, "- ", line)
		}
		if s.More > 0 {
			r.writeMarkdown(&b, "- ", Line{Text: r.rest(s), Link: r.linkTo(s)})
		}
	}
	return b.String()
}

func (r *Report) writeMarkdown(b *strings.Builder, mark string, line Line) {
	line.Text, line.Note = escape(line.Text), escape(line.Note)
	if line.Link != "" {
		line.Text = "[" + line.Text + "](" + linkEscapes.Replace(oneLine(line.Link)) + ")"
	}
	fmt.Fprintf(b, "%s%s\n", mark, r.sentence(line))
	for _, detail := range line.Details {
		fmt.Fprintf(b, "  > %s\n", escape(detail))
	}
	for _, related := range line.Related {
		r.writeMarkdown(b, "  - ", related)
	}
}
