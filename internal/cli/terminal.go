package cli

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"unicode"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"plfm-radar/internal/signal/diff"
)

// terminal writes text for people, in colour if they are watching.
type terminal struct {
	*os.File
	interactive, coloured bool
}

func newTerminal(file *os.File) *terminal {
	interactive := term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
	// The classic Windows console prints colour codes as text; Windows Terminal sets WT_SESSION.
	knowsColour := runtime.GOOS != "windows" || os.Getenv("WT_SESSION") != ""
	return &terminal{file, interactive, interactive && knowsColour && os.Getenv("NO_COLOR") == ""}
}

// span is text in one style, which is the number of an ANSI attribute.
type span struct{ text, style string }

func plain(text string) span  { return span{text: text} }
func bold(text string) span   { return span{text, "1"} }
func dim(text string) span    { return span{text, "2"} }
func red(text string) span    { return span{text, "31"} }
func green(text string) span  { return span{text, "32"} }
func yellow(text string) span { return span{text, "33"} }

// harmless keeps fetched text from moving the cursor, recolouring the screen or reversing the line.
func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			return ' '
		}
		return r
	}, text)
}

func (t *terminal) render(s span) string {
	if !t.coloured || s.style == "" || s.text == "" {
		return harmless(s.text)
	}
	return "\x1b[" + s.style + "m" + harmless(s.text) + "\x1b[0m"
}

func (t *terminal) line(spans ...span) {
	var line strings.Builder
	for _, s := range spans {
		line.WriteString(t.render(s))
	}
	fmt.Fprintln(t, strings.TrimRight(line.String(), " "))
}

// block writes text of several lines.
func (t *terminal) block(text string) {
	for line := range strings.Lines(text) {
		t.line(plain(line))
	}
}

// padded widens a span to a number of columns; a Chinese character takes two.
func padded(s span, columns int) []span {
	return []span{s, plain(strings.Repeat(" ", max(columns-width(s.text), 0)+2))}
}

func width(text string) int { return uniseg.StringWidth(harmless(text)) }

// table aligns rows in columns.
func (t *terminal) table(rows [][]span) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], width(cell.text))
		}
	}
	for _, row := range rows {
		var spans []span
		for i, cell := range row {
			spans = append(spans, padded(cell, widths[i])...)
		}
		t.line(spans...)
	}
}

func heading(titles ...string) (row []span) {
	for _, title := range titles {
		row = append(row, dim(title))
	}
	return row
}

// marked shows the changed words of a passage: in colour, or between [-…-] and {+…+}.
func (t *terminal) marked(passage []diff.Piece) (spans []span) {
	for i, piece := range passage {
		// Many terminals cannot strike through, and a copy loses the colours.
		if t.coloured && piece.Op == diff.Inserted && i > 0 && passage[i-1].Op == diff.Deleted {
			spans = append(spans, dim("→"))
		}
		switch {
		case piece.Op == diff.Kept:
			spans = append(spans, plain(piece.Text))
		case t.coloured && piece.Op == diff.Deleted:
			spans = append(spans, span{piece.Text, "31;9"})
		case t.coloured:
			spans = append(spans, span{piece.Text, "32;1"})
		case piece.Op == diff.Deleted:
			spans = append(spans, plain("[-"+piece.Text+"-]"))
		default:
			spans = append(spans, plain("{+"+piece.Text+"+}"))
		}
	}
	return spans
}
