package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"plfm-radar/internal/radar/lazy"
)

// Sheet is one sheet of a workbook, or a CSV file.
type Sheet struct {
	Name string
	// Rows leaves out those without a value.
	Rows []Row
}

// Row is a sheet's cells as text, under the number that a spreadsheet shows.
type Row struct {
	Number int
	Cells  []string
	// Link is the web address behind one of a workbook's cells: the first that the sheet lists for this row.
	Link string
}

// workbook is an XLSX file that is being read. A library for it would cost every radar over a megabyte at start.
type workbook struct {
	*office
	texts []string
	// styles has the number format of each style of cell.
	styles   []numberFormat
	from1904 bool
	cells    cellCount
}

func writeWorkbook(p *page, f *file) error {
	sheets, err := Workbook(f.Body)
	for _, sheet := range sheets {
		p.sheet(sheet)
	}
	return err
}

// Workbook reads the visible sheets of an XLSX file that have data.
func Workbook(body []byte) ([]Sheet, error) {
	o, err := openOffice(body)
	if err != nil {
		return nil, err
	}
	related, err := o.related(o.main)
	if err != nil {
		return nil, err
	}
	w := workbook{office: o}
	var names, parts []string
	err = o.walk(o.main, visitor{start: func(e element) {
		switch e.Name.Local {
		case "workbookPr":
			w.from1904 = w.from1904 || e.attribute("date1904") == "1" || e.attribute("date1904") == "true"
		case "sheet":
			if cmp.Or(e.attribute("state"), "visible") == "visible" {
				names, parts = append(names, e.attribute("name")), append(parts, related[e.attribute("id")])
			}
		}
	}})
	if err := cmp.Or(err, w.readTexts(related["sharedStrings"]), w.readStyles(related["styles"])); err != nil {
		return nil, err
	}
	var sheets []Sheet
	for i, part := range parts {
		rows, err := w.readSheet(part)
		if err != nil {
			return nil, err
		}
		if len(rows) > 0 {
			sheets = append(sheets, Sheet{names[i], rows})
		}
	}
	return sheets, nil
}

// notValues are the pronunciation that Japanese text carries, and extensions that reuse the names of cells' parts.
var notValues = map[string]bool{"rPh": true, "extLst": true}

func (w *workbook) readTexts(part string) error {
	var text strings.Builder
	return w.walk(part, visitor{
		skip: notValues,
		text: func(parent, piece string) {
			if parent == "t" {
				text.WriteString(piece)
			}
		},
		end: func(name string) error {
			if name == "si" {
				w.texts = append(w.texts, text.String())
				text.Reset()
			}
			return cellCount(len(w.texts)).check()
		},
	})
}

func (w *workbook) readStyles(part string) error {
	own := map[string]numberFormat{}
	return w.walk(part, visitor{
		skip: map[string]bool{"cellStyleXfs": true, "dxfs": true, "extLst": true},
		start: func(e element) {
			switch id := e.attribute("numFmtId"); e.Name.Local {
			case "numFmt":
				own[id] = parseNumberFormat(e.attribute("formatCode"))
			case "xf":
				format, defined := own[id]
				if !defined {
					format = builtInFormat(id)
				}
				w.styles = append(w.styles, format)
			}
		},
	})
}

// sheetReader gathers the rows of one sheet.
type sheetReader struct {
	*workbook
	rows []Row
	// row and column are the place of the cell that is open, from 1.
	row, column    int
	cell           element
	value, formula strings.Builder
	// links has the web addresses that the sheet refers to, by id.
	links map[string]string
}

func (w *workbook) readSheet(part string) ([]Row, error) {
	s := sheetReader{workbook: w, links: map[string]string{}}
	// The cells can be read without their links.
	_ = w.eachReference(part, func(e element) {
		if target := e.attribute("Target"); strings.HasPrefix(target, "http") {
			s.links[e.attribute("Id")] = target
		}
	})
	err := w.walk(part, visitor{start: s.start, text: s.write, end: s.end, skip: notValues})
	return s.rows, err
}

func (s *sheetReader) start(e element) {
	switch e.Name.Local {
	case "row":
		row, _ := place(e.attribute("r"))
		s.row, s.column = cmp.Or(row, s.row+1), 0
	case "c":
		_, column := place(e.attribute("r"))
		s.cell, s.column = e, cmp.Or(column, s.column+1)
		s.value.Reset()
		s.formula.Reset()
	case "mergeCell":
		s.cell = e
	case "hyperlink":
		s.setLink(e)
	}
}

func (s *sheetReader) setLink(e element) {
	first, _, _ := strings.Cut(e.attribute("ref"), ":")
	number, _ := place(first)
	i, found := s.rowIndex(number)
	link := s.links[e.attribute("id")]
	if !found || link == "" || s.rows[i].Link != "" {
		return
	}
	if fragment := e.attribute("location"); fragment != "" {
		link += "#" + fragment
	}
	s.rows[i].Link = link
}

func (s *sheetReader) rowIndex(number int) (index int, found bool) {
	return slices.BinarySearchFunc(s.rows, number, func(row Row, number int) int { return cmp.Compare(row.Number, number) })
}

func (s *sheetReader) write(parent, text string) {
	switch parent {
	case "v", "t":
		s.value.WriteString(text)
	case "f":
		s.formula.WriteString(text)
	}
}

func (s *sheetReader) end(name string) error {
	switch name {
	case "c":
		text := strings.TrimSpace(unescaped(s.shown()))
		if text == "" {
			return nil
		}
		if len(s.rows) == 0 || s.rows[len(s.rows)-1].Number != s.row {
			s.rows = append(s.rows, Row{Number: s.row})
		}
		return s.set(&s.rows[len(s.rows)-1], s.column, text)
	case "mergeCell":
		return s.repeatDown(s.cell.attribute("ref"))
	}
	return nil
}

func (s *sheetReader) set(row *Row, column int, text string) error {
	lacking := max(0, column-len(row.Cells))
	s.cells += cellCount(max(1, lacking))
	if err := s.cells.check(); err != nil || column < 1 {
		return err
	}
	row.Cells = append(row.Cells, make([]string, lacking)...)
	row.Cells[column-1] = text
	return nil
}

// shown is the open cell's text. A formula has the value that was saved with it, and stands for itself if none was.
func (s *sheetReader) shown() string {
	value := s.value.String()
	switch kind := cmp.Or(s.cell.attribute("t"), "n"); {
	case kind == "s":
		return at(s.texts, value)
	case kind == "b" && value != "":
		return strings.ToUpper(strconv.FormatBool(value == "1"))
	case kind != "n":
		return value
	case value == "" && s.formula.Len() > 0:
		return "=" + s.formula.String()
	default:
		return at(s.styles, s.cell.attribute("s")).show(value, s.from1904)
	}
}

// escape is how a workbook writes a control character, such as the _x000D_ of a line break, or an underscore before an x.
var escape = lazy.Regexp(`_x[[:xdigit:]]{4}_`)

func unescaped(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escape().ReplaceAllStringFunc(text, func(escaped string) string {
		code, _ := strconv.ParseUint(escaped[2:6], 16, 16) // the pattern has checked it
		return string(rune(code))
	})
}

// at returns the zero value for an index that the list lacks.
func at[T any](list []T, index string) (found T) {
	if i, err := strconv.Atoi(index); err == nil && i >= 0 && i < len(list) {
		return list[i]
	}
	return found
}

// repeatDown gives a merged cell's value to each row that it spans, so that the rows can be sorted.
func (s *sheetReader) repeatDown(span string) error {
	from, to, _ := strings.Cut(span, ":")
	top, column := place(from)
	bottom, _ := place(to)
	first, found := s.rowIndex(top)
	if !found || column < 1 || column > len(s.rows[first].Cells) {
		return nil
	}
	for i := first + 1; i < len(s.rows) && s.rows[i].Number <= bottom; i++ {
		if err := s.set(&s.rows[i], column, s.rows[first].Cells[column-1]); err != nil {
			return err
		}
	}
	return nil
}

// place reads a reference such as B7. What it lacks is 0.
func place(reference string) (row, column int) {
	const mostLetters = 3
	digits := strings.TrimLeft(reference, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	for _, letter := range reference[:min(len(reference)-len(digits), mostLetters)] {
		column = 26*column + int(letter-'A') + 1
	}
	row, _ = strconv.Atoi(digits)
	return row, column
}
