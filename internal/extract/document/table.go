package document

import (
	"fmt"
	"html"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

const (
	// maxCells keeps a scan within half a gigabyte.
	maxCells = 300_000
	// headerWithin is how many rows from the top are searched for the header.
	headerWithin = 50
	maxTitle     = 100
)

// cellCount is for a whole file, and includes the empty cells before a row's last.
type cellCount int

func (c cellCount) check() error {
	if c > maxCells {
		return radar.Say("the file has more than the limit of 300,000 cells", "文件中的单元格超过 300,000 个的上限").Err()
	}
	return nil
}

func (r Row) filled() (count int) {
	for _, cell := range r.Cells {
		if cell != "" {
			count++
		}
	}
	return count
}

func (r Row) cell(column int) string {
	if column < len(r.Cells) {
		return r.Cells[column]
	}
	return ""
}

var (
	figure = lazy.Regexp(`^\p{Sc}?[-+]?\d[\d.,:/ -]*%?$`)
	period = lazy.Regexp(`^(?:19|20)\d\d(?:[-/]\d\d?){0,2}$`)
)

// isData is true for a row with a figure. Years and days may head columns, but not the first.
func (r Row) isData() bool {
	for i, cell := range r.Cells {
		if figure().MatchString(cell) && (i == 0 || !period().MatchString(cell)) {
			return true
		}
	}
	return false
}

// table is a sheet's rows, told apart from the titles above them and the remarks below.
type table struct {
	above, body, below []Row
	// columns are the positions that are in use, and titles their names, which differ.
	columns []int
	titles  []string
	// headed is false if the titles are made up.
	headed bool
}

func tableOf(rows []Row) table {
	if len(rows) == 0 {
		return table{}
	}
	at := headerAt(rows)
	t := table{above: rows[:at], body: rows[at:], headed: !rows[at].isData()}
	var header Row
	if t.headed {
		header, t.body = rows[at], rows[at+1:]
	}
	// A long table may repeat its header for each printed page.
	t.body = slices.DeleteFunc(slices.Clone(t.body), func(row Row) bool { return slices.Equal(row.Cells, header.Cells) })
	end := len(t.body)
	for end > 1 && header.filled() > 1 && t.body[end-1].isRemarkUnder(t.body[end-2]) {
		end--
	}
	t.body, t.below = t.body[:end], t.body[end:]
	used := map[int]bool{}
	for _, row := range append([]Row{header}, t.body...) {
		for column, cell := range row.Cells {
			if cell != "" && !used[column] {
				used[column] = true
				t.columns = append(t.columns, column)
			}
		}
	}
	slices.Sort(t.columns)
	t.name(header)
	return t
}

// isRemarkUnder is true for a lone cell that stands apart, or reads like a sentence.
func (r Row) isRemarkUnder(above Row) bool {
	text := strings.Join(r.Cells, "")
	isApart := r.Number > above.Number+1
	return r.filled() == 1 && (isApart || strings.ContainsAny(text, ":：。") || strings.Count(text, " ") > 2)
}

// headerAt finds the first row that is as full as most. Titles and remarks above it have fewer cells.
func headerAt(rows []Row) int {
	rows = rows[:min(len(rows), headerWithin)]
	var counts []int
	for _, row := range rows {
		if count := row.filled(); count > 1 {
			counts = append(counts, count)
		}
	}
	if len(counts) == 0 {
		return 0
	}
	slices.Sort(counts)
	usual := counts[len(counts)/2]
	at := slices.IndexFunc(rows, func(row Row) bool { return row.filled() >= usual })
	switch {
	case at > 0 && rows[at].isData() && rows[at-1].filled() > usual/2: // it leaves a column unnamed
		return at - 1
	case at+1 < len(rows) && rows[at+1].filled() > rows[at].filled() && !rows[at+1].isData() && rows[at].isData():
		return at + 1
	}
	return at
}

// name gives each column a title. One that several have gets the heading that spans it, as in "Retail net".
func (t *table) name(header Row) {
	uses := map[string]int{}
	for _, title := range header.Cells {
		uses[title]++
	}
	taken, spanning := map[string]int{}, ""
	for i, column := range t.columns {
		if len(t.above) > 0 && t.above[len(t.above)-1].cell(column) != "" {
			spanning = t.above[len(t.above)-1].cell(column)
		}
		title := header.cell(column)
		if title == "" {
			title = "column " + strconv.Itoa(i+1)
		} else if uses[title] > 1 {
			title = spanning + " " + title
		}
		// Without quotes and backslashes, a title can stand in any selector.
		isGap := func(r rune) bool { return unicode.IsSpace(r) || r == '"' || r == '\\' }
		letters := []rune(strings.Join(strings.FieldsFunc(title[:min(len(title), 4*maxTitle)], isGap), " "))
		title = string(letters[:min(len(letters), maxTitle)])
		if taken[title]++; taken[title] > 1 {
			title += " " + strconv.Itoa(taken[title])
		}
		t.titles = append(t.titles, title)
	}
}

// sheet writes a table whose cells name their column, so that rules still find one that was moved.
func (p *page) sheet(s Sheet) {
	t := tableOf(s.Rows)
	p.markup(fmt.Sprintf(`<section title="%s">`, html.EscapeString(s.Name)))
	if s.Name != "" {
		p.element("h2", s.Name)
	}
	p.markup("<div>")
	for _, row := range slices.Concat(t.above, t.below) {
		p.markup("<p>")
		for _, cell := range row.Cells {
			p.text(cell)
			p.markup(" ")
		}
	}
	sorted := strings.Join(slices.Sorted(slices.Values(t.titles)), ", ")
	p.markup(fmt.Sprintf(`</div><table summary="%s"><thead><tr>`, html.EscapeString(sorted)))
	var openings []string
	for _, title := range t.titles {
		p.element("th", title)
		openings = append(openings, fmt.Sprintf(`<td headers="%s">`, html.EscapeString(title)))
	}
	p.markup("<tbody>")
	for _, row := range t.body {
		if p.full() {
			return
		}
		p.markup("<tr>")
		for i, column := range t.columns {
			p.markup(openings[i])
			p.text(strings.Replace(row.cell(column), "#DIV/0!", "#DIV!", 1)) // or a price would read it as 0
		}
		p.markup("</tr>\n")
	}
	p.markup("</table></section>\n")
}
