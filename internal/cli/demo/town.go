package demo

import (
	"archive/zip"
	"fmt"
	"html"
	"net/http"
	"strconv"
)

// tenderEvery is the hours between two of the town's tenders. The latest comes out shortly before the demo starts.
const tenderEvery, tenderLead = 11, 0.7

func (w *world) tenderTitle(number int) string {
	return fmt.Sprintf(w.say(tenderTitle), number, w.say(pick(buildings, number)))
}

func (w *world) tenders(out http.ResponseWriter, _ *http.Request) {
	const shown = 8
	rows, latest := "", 300+period(w.hours()+tenderLead, tenderEvery)
	for number := latest; number > latest-shown; number-- {
		rows += fmt.Sprintf(`<li><a href="/tenders/%d">%s</a></li>`, number, w.tenderTitle(number))
	}
	w.page(out, w.say(names["TENDERS"]), "<ul>"+rows+"</ul>")
}

// tender says nothing of the works: only its attachment does.
func (w *world) tender(out http.ResponseWriter, r *http.Request) {
	number, _ := strconv.Atoi(r.PathValue("number")) // any other address shows tender 0
	w.page(out, w.tenderTitle(number), fmt.Sprintf(`<p>%s</p><p><a href="/tenders/%d/works.docx">%s</a></p>`,
		w.say(tenderText), number, w.say(tenderFile)))
}

func (w *world) tenderWorks(out http.ResponseWriter, r *http.Request) {
	number, _ := strconv.Atoi(r.PathValue("number"))
	writeWord(out, w.tenderTitle(number), w.say(pick(works, number)))
}

func (w *world) fees(out http.ResponseWriter, _ *http.Request) {
	fee := 40 + 5*((period(w.hours()+3, 60)%3+3)%3)
	writeWord(out, w.say(names["FEES"]), w.say(feesText), fmt.Sprintf(w.say(stallFee), fee))
}

// writeWord sends the least that a word processor opens as a DOCX file.
func writeWord(out http.ResponseWriter, paragraphs ...string) {
	const (
		schemas  = "http://schemas.openxmlformats.org/"
		wordType = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
	)
	body := ""
	for _, paragraph := range paragraphs {
		body += "<w:p><w:r><w:t>" + html.EscapeString(paragraph) + "</w:t></w:r></w:p>"
	}
	out.Header().Set("Content-Type", wordType)
	archive := zip.NewWriter(out)
	for _, part := range [][2]string{
		{"[Content_Types].xml", `<Types xmlns="` + schemas + `package/2006/content-types">` +
			`<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>` +
			`<Override PartName="/word/document.xml" ContentType="` + wordType + `.main+xml"/></Types>`},
		{"_rels/.rels", `<Relationships xmlns="` + schemas + `package/2006/relationships"><Relationship Id="main" ` +
			`Type="` + schemas + `officeDocument/2006/relationships/officeDocument" Target="word/document.xml"/></Relationships>`},
		{"word/document.xml", `<w:document xmlns:w="` + schemas + `wordprocessingml/2006/main"><w:body>` + body + `</w:body></w:document>`},
	} {
		if file, err := archive.Create(part[0]); err == nil {
			fmt.Fprint(file, part[1])
		}
	}
	_ = archive.Close() // a reader that left needs no answer
}
