package extract

import (
	"bytes"
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"plfm-radar/internal/radar/lazy"
)

// priceText is the text of a price as a reader takes it: without the old,
// struck-out price, and with raised cents as decimals.
func (c *conventions) priceText(n *html.Node, exclude cascadia.Matcher) string {
	w := textWriter{blockGap: spaceGap}
	struck := false
	w.enter = func(n *html.Node) bool {
		switch {
		case excludes(exclude, n):
			return false
		case struckOut(n):
			struck = true
			w.separate(spaceGap)
			return false
		case n.DataAtom == atom.Sup || centsClass().MatchString(attribute(n, "class")):
			return c.beforeCents(&w, n)
		default:
			return true
		}
	}
	w.node(n)
	// A label such as "Price:" beside a lone struck-out price is not something else.
	if struck && len(bytes.TrimSpace(priceLabel().ReplaceAll(w.text, nil))) == 0 {
		return matchText(n, exclude)
	}
	return string(w.text)
}

var (
	centsClass = lazy.Regexp(`(?i)cents|fraction|decimal`)
	priceLabel = lazy.Regexp(`^\D*[:：]`)
	// wholeAmount is a number without decimals at the end of a text; its group is the thousands mark.
	wholeAmount = lazy.Regexp(`(?:^|[^\d.,]|\D[.,])\d+(?:([.,])\d{3})*$`)
)

func struckOut(n *html.Node) bool {
	return n.DataAtom == atom.Del || n.DataAtom == atom.S || n.DataAtom == atom.Strike ||
		strings.Contains(attribute(n, "style"), "line-through")
}

// beforeCents writes the decimal mark that "68<sup>50</sup>" implies, and
// reports whether n belongs to the price: other raised digits are a footnote.
func (c *conventions) beforeCents(w *textWriter, n *html.Node) bool {
	text := matchText(n, nil)
	digits := len(text) - len(strings.TrimLeft(text, "0123456789"))
	tail := w.text[max(0, len(w.text)-40):]
	if digits == 0 || len(tail) == 0 {
		return true
	}
	if last := tail[len(tail)-1]; last < '0' || last > '9' {
		return true
	}
	whole := wholeAmount().FindSubmatch(tail)
	if digits != 2 || whole == nil {
		return n.DataAtom != atom.Sup
	}
	mark := "."
	if thousands := string(whole[1]); thousands == "." || thousands == "" && c.decimalComma {
		mark = ","
	}
	w.text = append(w.text, mark+text...)
	w.pending = noGap
	return false
}
