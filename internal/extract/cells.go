package extract

import (
	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html"

	"plfm-radar/internal/radar/lazy"
)

var (
	// columnSelector is how a field names its column of a sheet.
	columnSelector = lazy.Regexp(`^td\[headers="([^"\\]+)"\]$`)
	anyCell        = cascadia.MustCompile("td[headers]")
)

// columnOf returns the column that some CSS asks for and nothing else; "" for any other.
func columnOf(css string) string {
	if m := columnSelector().FindStringSubmatch(css); m != nil {
		return m[1]
	}
	return ""
}

// cellsOf finds the first cell of each column in one pass, where a search for each would cost the square of their number.
func cellsOf(row *html.Node, b *budget) map[string]*html.Node {
	found := cascadia.QueryAll(row, budgetedMatcher{anyCell, b})
	cells := make(map[string]*html.Node, len(found))
	for _, cell := range found {
		for _, a := range cell.Attr {
			if a.Key == "headers" && cells[a.Val] == nil {
				cells[a.Val] = cell
			}
		}
	}
	return cells
}
