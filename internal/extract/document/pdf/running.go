package pdf

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"plfm-radar/internal/radar/lazy"
)

// edgeLines is how many lines at the top, and at the bottom, of a page may be its header or footer.
const edgeLines = 3

var (
	// pageNumber matches a page's number with the words and dashes around it. The number is in its first group that matched.
	pageNumber = lazy.Regexp(`(?i)(?:共\s*\d+\s*[页頁][\s,，/]*)?第\s*(\d+)\s*[页頁](?:[\s,，/]*共\s*\d+\s*[页頁])?|` +
		`\b(?:page|seite|página|pagina)\s*(\d+)(?:\s*(?:/|of|von|de|sur|di|van)\s*\d+)?|` +
		`(?:^|\s)(?:[-–—－]\s*)?(\d+)(?:\s*(?:/|of)\s*\d+)?\s*[-–—－]?$|^(\d+)\s`)
	romanNumber = lazy.Regexp(`^[ivx]{1,6}$`)
)

// edge is one of a page's first or last lines.
type edge struct {
	page, line int
	atTop      bool
	// depth is 0 for the outermost line.
	depth int
	// height is where it stands, and apart says that a gap parts it from the next line inwards.
	height int
	apart  bool
	// text is without the page's number, and numbered says that it had one.
	text     string
	numbered bool
}

func edgesOf(pages []page) (edges []edge) {
	for p, lines := range pages {
		order := make([]int, len(lines))
		for i := range order {
			order[i] = i
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(lines[b].Top, lines[a].Top) })
		for _, atTop := range []bool{true, false} {
			for depth, i := range order[:min(edgeLines, len(order))] {
				e := edge{page: p, line: i, atTop: atTop, depth: depth, height: int(lines[i].Top / 2), text: lines[i].text(), apart: true}
				if depth+1 < len(order) {
					distance := lines[i].Top - lines[order[depth+1]].Top
					e.apart = max(distance, -distance) > 1.8*lines[i].height()
				}
				edges = append(edges, e)
			}
			slices.Reverse(order)
		}
	}
	return edges
}

// numbersIn yields what may be a page's number in a text, and the text without it.
func numbersIn(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for _, match := range pageNumber().FindAllStringSubmatch(text, 4) {
			number, err := strconv.Atoi(cmp.Or(match[1:]...))
			at := strings.LastIndex(text, match[0])
			rest := strings.Trim(text[:at]+text[at+len(match[0]):], " -–—|·,，")
			if err == nil && !yield(number, rest) {
				return
			}
		}
	}
}

// markNumbers finds the page numbers. They go up with the pages, as the figures in a table's first and last rows do not.
func markNumbers(edges []edge) {
	pagesFrom := map[int]map[int]bool{}
	for _, e := range edges {
		for number := range numbersIn(e.text) {
			first := number - e.page
			if pagesFrom[first] == nil {
				pagesFrom[first] = map[int]bool{}
			}
			pagesFrom[first][e.page] = true
		}
	}
	for i, e := range edges {
		for number, rest := range numbersIn(e.text) {
			first := number - e.page
			// A lone "Price 1" is no page number, and "Page 1" is.
			isEvident := first == 1 && (rest == "" || len(e.text)-len(rest) >= len("Page 1"))
			if len(pagesFrom[first]) > 1 || isEvident {
				edges[i].text, edges[i].numbered = rest, true
			}
		}
		if e.apart && romanNumber().MatchString(e.text) {
			edges[i].text, edges[i].numbered = "", true
		}
	}
}

// takeRunning takes the running headers, footers and page numbers out of the pages. It returns those that most pages have.
func takeRunning(pages []page) (header, footer []string) {
	type spot struct {
		atTop    bool
		height   int
		text     string
		numbered bool
	}
	edges := edgesOf(pages)
	markNumbers(edges)
	same := map[spot]int{}
	for _, e := range edges {
		same[spot{e.atTop, e.height, e.text, e.numbered}]++
	}
	outerRuns := false
	for _, e := range edges {
		repeats := same[spot{e.atTop, e.height, e.text, e.numbered}]
		onMost := repeats > 1 && 2*repeats > len(pages)
		// A book's header names the chapter beside the number.
		isNumber := e.numbered && (e.text == "" || e.apart && repeats > 1)
		l := &pages[e.page][e.line]
		isTableHeader := len(l.Cells) > 1 && !e.apart && !e.numbered
		atEdge := e.depth == 0 || outerRuns
		runs := atEdge && !isTableHeader && (onMost || isNumber)
		outerRuns = runs
		// A single page repeats nothing, but its footer is to read as it would on several.
		numbersOnlyPage := e.numbered && e.depth == 0 && len(pages) == 1
		if !runs && numbersOnlyPage && l.Cells != nil {
			l.Cells = []string{e.text}
		}
		if !runs || l.Cells == nil {
			continue
		}
		l.Cells = nil
		switch {
		case !onMost || e.text == "" || slices.Contains(header, e.text) || slices.Contains(footer, e.text):
		case e.atTop:
			header = append(header, e.text)
		default:
			footer = slices.Insert(footer, 0, e.text)
		}
	}
	for i := range pages {
		pages[i] = slices.DeleteFunc(pages[i], func(l line) bool { return l.Cells == nil })
	}
	return header, footer
}
