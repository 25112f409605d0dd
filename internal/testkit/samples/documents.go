package samples

import (
	"archive/zip"
	"fmt"
	"html"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// PDF writes a page for each text, in a Chinese font that is not embedded. A line feed ends a line, and a tab a cell.
// A line that starts with "scan:" is a picture over the whole page, whose pixels are the rest of the line.
// A line "turn:1,3" prints what follows one quarter anticlockwise, and shows the page three quarters clockwise.
func PDF(pages ...string) string {
	objects := []string{
		"<</Type/Catalog/Pages 2 0 R>>",
		"", // the pages, below
		"<</Type/Font/Subtype/Type0/BaseFont/STSong-Light/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0" +
			"/BaseFont/STSong-Light/W[1 95 500]/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)/Supplement 4>>" +
			"/FontDescriptor<</Type/FontDescriptor/FontName/STSong-Light/Flags 4/Ascent 880/Descent -120/FontBBox[0 -120 1000 880]>>>>]>>",
	}
	kids := ""
	for _, page := range pages {
		var drawn strings.Builder
		var printed, shown int
		for row, line := range strings.Split(page, "\n") {
			if _, err := fmt.Sscanf(line, "turn:%d,%d", &printed, &shown); err == nil {
				drawn.WriteString(strings.Repeat("0 1 -1 0 718 124 cm\n", printed))
				continue
			}
			if pixels, isScan := strings.CutPrefix(line, "scan:"); isScan {
				fmt.Fprintf(&drawn, "q 595 0 0 842 0 0 cm BI /W %d /H 1 /CS /G /BPC 8 ID %s EI Q\n", len(pixels), pixels)
				continue
			}
			for column, cell := range strings.Split(line, "\t") {
				fmt.Fprintf(&drawn, "BT /Song 10 Tf %d %d Td <", 50+150*column, 800-14*row)
				for _, unit := range utf16.Encode([]rune(cell)) {
					fmt.Fprintf(&drawn, "%04x", unit)
				}
				drawn.WriteString("> Tj ET\n")
			}
		}
		objects = append(objects, fmt.Sprintf("<</Length %d>>stream\n%sendstream", drawn.Len(), &drawn))
		objects = append(objects, fmt.Sprintf("<</Type/Page/Parent 2 0 R/Rotate %d/Contents %d 0 R>>", 90*shown, len(objects)))
		kids += fmt.Sprintf("%d 0 R ", len(objects))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]/MediaBox[0 0 595 842]/Resources<</Font<</Song 3 0 R>>>>>>", len(pages), kids)
	var file, index strings.Builder
	file.WriteString("%PDF-1.5\n")
	for i, object := range objects {
		fmt.Fprintf(&index, "%010d 00000 n \n", file.Len())
		fmt.Fprintf(&file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%[1]sxref\n0 %[2]d\n0000000000 65535 f \n%[3]strailer\n<</Root 1 0 R/Size %[2]d>>\nstartxref\n%[4]d\n%%%%EOF\n",
		&file, len(objects)+1, &index, file.Len())
}

// Word writes a DOCX file. A paragraph that starts with a tag is taken for XML.
func Word(paragraphs ...string) string {
	body := ""
	for _, paragraph := range paragraphs {
		if !strings.HasPrefix(paragraph, "<") {
			paragraph = "<p><r><t>" + html.EscapeString(paragraph) + "</t></r></p>"
		}
		body += paragraph
	}
	return Zip(map[string]string{
		"_rels/.rels":       relationships("officeDocument", "word/document.xml"),
		"word/document.xml": "<document><body>" + body + "</body></document>",
	})
}

// Workbook writes an XLSX file with sheets named S1, S2 and so on. In each, a line feed ends a row and a tab a cell.
func Workbook(sheets ...string) string {
	for i, sheet := range sheets {
		sheets[i] = ""
		for row := range strings.SplitSeq(sheet, "\n") {
			sheets[i] += "<row>"
			for cell := range strings.SplitSeq(row, "\t") {
				if _, err := strconv.ParseFloat(cell, 64); err == nil {
					sheets[i] += "<c><v>" + cell + "</v></c>"
				} else {
					sheets[i] += `<c t="inlineStr"><is><t>` + html.EscapeString(cell) + "</t></is></c>"
				}
			}
			sheets[i] += "</row>"
		}
	}
	return Zip(WorkbookParts(sheets...))
}

// WorkbookParts are those of an XLSX file whose sheets hold some XML, with styles and shared strings to fill in.
func WorkbookParts(sheets ...string) map[string]string {
	parts := map[string]string{"_rels/.rels": relationships("officeDocument", "/xl/workbook.xml"), "xl/styles.xml": "", "xl/texts.xml": ""}
	names, related := "", []string{"styles", "styles.xml", "sharedStrings", "texts.xml"}
	for i, sheet := range sheets {
		name := fmt.Sprintf("S%d", i+1)
		parts["xl/"+name+".xml"] = "<worksheet>" + sheet + "</worksheet>"
		names += fmt.Sprintf(`<sheet name=%q id="%[1]s.xml"/>`, name)
		related = append(related, "worksheet", name+".xml")
	}
	parts["xl/workbook.xml"] = "<workbook><sheets>" + names + "</sheets></workbook>"
	parts["xl/_rels/workbook.xml.rels"] = relationships(related...)
	return parts
}

// relationships takes each type with its target, which is its id too.
func relationships(pairs ...string) (list string) {
	for pair := range slices.Chunk(pairs, 2) {
		list += fmt.Sprintf(`<Relationship Type="types/%s" Target=%q Id=%[2]q/>`, pair[0], pair[1])
	}
	return "<Relationships>" + list + "</Relationships>"
}

// Zip packs some files.
func Zip(files map[string]string) string {
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		w, _ := archive.Create(name) // none of this fails in memory
		_, _ = w.Write([]byte(files[name]))
	}
	_ = archive.Close()
	return packed.String()
}
