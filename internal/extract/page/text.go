package page

import (
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Text returns what the block says, on one line. Hidden parts are left out, but the block itself may be hidden.
func (b *Block) Text() string { return Text(b.Node) }

// Text is Block.Text for any element, such as the title.
func Text(n *html.Node) string {
	var text strings.Builder
	writeText(&text, n)
	return strings.Join(strings.Fields(text.String()), " ")
}

func writeText(text *strings.Builder, n *html.Node) {
	for child := n.FirstChild; child != nil; child = child.NextSibling {
		switch {
		case child.Type == html.TextNode:
			text.WriteString(child.Data)
		case !isShown(child) || child.DataAtom == atom.Svg || Hidden(child):
		case BreaksLine(child) || child.DataAtom == atom.Td || child.DataAtom == atom.Th:
			text.WriteByte(' ')
			writeText(text, child)
			text.WriteByte(' ')
		default:
			writeText(text, child)
		}
	}
}
