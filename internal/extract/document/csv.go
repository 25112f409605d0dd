package document

import (
	"bytes"
	"encoding/csv"
	"iter"
	"math"
	"slices"
	"strings"

	"plfm-radar/internal/extract/decode"
	"plfm-radar/internal/radar"
)

// sampled is how much of a text its separator is worked out from.
const sampled = 64 << 10

// Rows yields the rows of a CSV text that have a value, with trimmed cells. Their numbers are those of their lines.
func Rows(text string, separator rune) iter.Seq[Row] {
	return func(yield func(Row) bool) {
		r := csv.NewReader(strings.NewReader(text))
		r.Comma, r.LazyQuotes, r.FieldsPerRecord, r.TrimLeadingSpace = separator, true, -1, separator != '\t'
		// Read so leniently, the only error is the end of the text.
		for cells, err := r.Read(); err == nil; cells, err = r.Read() {
			for i := range cells {
				cells[i] = strings.TrimSpace(cells[i])
			}
			line, _ := r.FieldPos(0)
			if row := (Row{Number: line, Cells: cells}); row.filled() > 0 && !yield(row) {
				return
			}
		}
	}
}

// separator finds the one that cuts most rows into the same number of cells, and says what share of the rows that is.
func separator(text string) (best rune, share float64) {
	best = ','
	widest := 0
	// Of two that do equally well the first wins, since commas are in numbers too.
	for _, candidate := range "\t;,|" {
		byWidth, rows := map[int]int{}, 0
		for row := range Rows(text[:min(len(text), sampled)], candidate) {
			byWidth[len(row.Cells)]++
			rows++
		}
		for width, count := range byWidth {
			own := float64(count) / float64(rows)
			if width > 1 && (own > share || own == share && width > widest+1) {
				best, share, widest = candidate, own, width
			}
		}
	}
	return best, share
}

// csvText is the start of the file in UTF-8 with plain line ends, without the line that tells Excel the separator.
func (f *file) csvText(most int) (text string, ok bool) {
	decoded, _, ok := decode.Text(f.Body, f.Encoding, f.charset)
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x00", "", "\x1a", "").Replace(string(decoded[:min(len(decoded), most)]))
	if first, rest, _ := strings.Cut(text, "\n"); len(first) == len("sep=;") && strings.HasPrefix(first, "sep=") {
		text = rest
	}
	return text, ok
}

func isCSV(f *file) bool {
	start := bytes.TrimLeft(f.Body, "\ufeff \t\r\n")
	if f.CSV == Never || len(start) == 0 {
		return false
	}
	isMarkup := start[0] == '<'
	isJSON := start[0] == '{' || f.looksLike("application/json")
	if isMarkup || isJSON {
		return false
	}
	said := strings.HasSuffix(f.declared, "csv") || strings.HasSuffix(f.declared, "-separated-values")
	// A piece of HTML may open with a word, and a cell may hold tags.
	mayBeOther := !said && (start[0] == '[' || bytes.Contains(f.Body, []byte("</")))
	text, ok := f.csvText(sampled)
	if !ok || f.CSV == Always && !mayBeOther {
		return ok
	}
	between, share := separator(text)
	if said || share < 0.5 {
		return said && share > 0
	}
	// Prose and logs have commas too, but no row of short names over them.
	t := tableOf(slices.Collect(Rows(text, between)))
	isRegular := len(t.titles) > 2 || share >= 0.8
	return t.headed && len(t.body) >= 2 && isRegular && !slices.ContainsFunc(t.titles, isProse)
}

func isProse(title string) bool {
	isSentence := strings.Count(title, " ") > 1 && strings.HasSuffix(title, ".")
	return isSentence || len(title) > 60 || strings.ContainsAny(title, "={}<。")
}

func writeCSV(p *page, f *file) error {
	text, _ := f.csvText(math.MaxInt) // isCSV has decoded it once
	between, _ := separator(text)
	var sheet Sheet
	var cells cellCount
	for row := range Rows(text, between) {
		cells += cellCount(len(row.Cells))
		if err := cells.check(); err != nil {
			return err
		}
		for i, cell := range row.Cells {
			row.Cells[i] = withoutExponent(cell)
		}
		sheet.Rows = append(sheet.Rows, row)
	}
	if last := len(sheet.Rows) - 1; last >= 0 && sheet.Rows[last].swallowsTheRest(text) {
		return radar.Say("a quote that opens in line %d of the file is never closed", "文件第 %d 行的引号没有闭合", sheet.Rows[last].Number).Err()
	}
	p.sheet(sheet)
	p.hasText = true // a table without rows is no binary file
	return nil
}

// swallowsTheRest is true for a text's last row if it ends in a cell of several lines, and no quote ends that.
func (r Row) swallowsTheRest(text string) bool {
	return strings.Contains(r.Cells[len(r.Cells)-1], "\n") && !strings.HasSuffix(strings.TrimSpace(text), `"`)
}
