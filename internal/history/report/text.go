package report

import (
	"fmt"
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

// sentence puts a line and its note together.
func (r *Report) sentence(line Line) string {
	text := line.Text
	if line.High {
		text = highMark + text
	}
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
	fmt.Fprintf(&b, "%s\n%s\n", oneLine(r.Title), r.Lead)
	if r.IsEmpty() {
		fmt.Fprintf(&b, "\n%s\n", r.nothing())
	}
	for _, s := range r.Sections {
		fmt.Fprintf(&b, "\n%s\n", s.Heading)
		for _, line := range s.Lines {
			r.writeText(&b, "• ", line)
		}
		if s.More > 0 {
			fmt.Fprintln(&b, r.more(s.More))
		}
	}
	return b.String()
}

func (r *Report) writeText(b *strings.Builder, mark string, line Line) {
	fmt.Fprintf(b, "%s%s\n", mark, oneLine(r.sentence(line)))
	if line.Link != "" {
		fmt.Fprintf(b, "  %s\n", oneLine(line.Link))
	}
	for _, related := range line.Related {
		r.writeText(b, "  "+relatedMark, related)
	}
}

// escape spells text so that CommonMark, and its usual extensions, show it as it is.
func escape(text string) string {
	text = strings.TrimSpace(oneLine(text))
	// A number and a dot at the start would open a list.
	number := len(text) - len(strings.TrimLeft(text, "0123456789"))
	var b strings.Builder
	for i, r := range text {
		if strings.ContainsRune("\\`*_[]<>&!|~#$@", r) || i == number && strings.ContainsRune(".)+-=", r) ||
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
	fmt.Fprintf(&b, "# %s\n\n%s\n", escape(r.Title), r.Lead)
	if r.IsEmpty() {
		fmt.Fprintf(&b, "\n%s\n", r.nothing())
	}
	for _, s := range r.Sections {
		fmt.Fprintf(&b, "\n## %s\n\n", s.Heading)
		for _, line := range s.Lines {
			r.writeMarkdown(&b, "- ", line)
		}
		if s.More > 0 {
			fmt.Fprintf(&b, "- %s\n", r.more(s.More))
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
	for _, related := range line.Related {
		r.writeMarkdown(b, "  - ", related)
	}
}
