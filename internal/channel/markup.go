package channel

import "html"

// markup is how a service spells the pieces of a message. Every function but
// escape is given text that is already escaped.
type markup struct {
	escape func(text string) string
	link   func(label, url string) string
	// title is nil where the service has a field of its own for it.
	title                 func(text string) string
	heading, line, detail func(text string) string
	// newline comes between rows, and blank between sections.
	newline, blank string
}

// highMark goes before the title where a service has no colour or priority.
const highMark = "🔴 "

func around(before, after string) func(string) string {
	return func(s string) string { return before + s + after }
}

func unchanged(s string) string { return s }

func plainText() markup {
	return markup{
		escape:  unchanged,
		link:    func(label, url string) string { return label + " " + url },
		heading: unchanged, line: around("• ", ""), detail: around("  ", ""),
		newline: "\n", blank: "\n\n",
	}
}

// markdown starts every row with a character of ours, so that fetched text
// cannot open a heading, list, quote or rule.
func markdown() markup {
	return markup{
		escape:  disarm,
		link:    func(label, url string) string { return "[" + bracketTwins.Replace(label) + "](" + url + ")" },
		heading: around("**", "**"), line: around("• ", ""), detail: around("│ ", ""),
		newline: "\n", blank: "\n\n",
	}
}

func htmlLink(label, url string) string {
	return `<a href="` + html.EscapeString(url) + `">` + label + "</a>"
}
