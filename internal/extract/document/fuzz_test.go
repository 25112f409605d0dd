package document_test

import (
	"bytes"
	"testing"

	"golang.org/x/net/html"

	"plfm-radar/internal/extract/document"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/samples"
)

// requireInert wants a file to be refused in our own words, or to become a page in which nothing of the file is markup.
func requireInert(t *testing.T, file string, options document.Options) {
	converted, err := document.Convert(served(file), options)
	if err != nil {
		if why := radar.Explain(err); why.EN == why.ZH {
			t.Fatalf("refused with a library's words: %v", err)
		}
		return
	}
	if converted.Format.Reading == document.AsServed {
		return
	}
	ours := map[string]bool{
		"meta": true, "style": true, "section": true, "h2": true, "div": true, "p": true, "br": true,
		"table": true, "thead": true, "tbody": true, "tr": true, "th": true, "td": true,
		"charset": true, "title": true, "summary": true, "headers": true, "id": true,
	}
	for tokens := html.NewTokenizer(bytes.NewReader(converted.Body)); tokens.Next() != html.ErrorToken; {
		token := tokens.Token()
		if token.Type == html.CommentToken || token.Type == html.StartTagToken && !ours[token.Data] {
			t.Fatalf("the page has %s", token)
		}
		for _, attribute := range token.Attr {
			if !ours[attribute.Key] {
				t.Fatalf("the page has %s", token)
			}
		}
	}
}

func FuzzFile(f *testing.F) {
	f.Add("Teas,,\nCode,\"Na\"\"me <b>\",Price\n007,\"a,\nb\",1.2E+03\n012,绿茶,8\nNote: with tax")
	f.Add(gzipped("sep=;\r\na;a;\r\n1;2;3\r\n4;5"))
	f.Add(samples.Word("Fees"))
	f.Fuzz(func(t *testing.T, file string) {
		if !bytes.Contains([]byte(file), []byte("%PDF")) { // a child would read that
			requireInert(t, file, document.Options{})
			requireInert(t, file, document.Options{CSV: document.Always})
		}
	})
}

func FuzzWorkbook(f *testing.F) {
	f.Add(`<row r="3"><c r="B3" t="s"><v>0</v></c><c t="str"><v>_x003C_b></v></c></row>`+
		`<row><c r="B4" s="0"><v>46023.75</v></c><c s="1"><f>A1</f><v>1e9</v></c></row><mergeCell ref="B3:B4"/>`,
		`<sst><si><r><t>&lt;i>"</t></r></si></sst>`, `<s><numFmt numFmtId="170" formatCode="[h]:mm"/><xf numFmtId="22"/><xf numFmtId="170"/></s>`)
	f.Fuzz(func(t *testing.T, sheet, texts, styles string) {
		parts := samples.WorkbookParts(sheet)
		parts["xl/texts.xml"], parts["xl/styles.xml"] = texts, styles
		requireInert(t, samples.Zip(parts), document.Options{})
	})
}

func FuzzWord(f *testing.F) {
	f.Add(`<p><r><t>&lt;a></t><br/><sym font="Wingdings" char="F0FE"/><instrText>PAGEREF</instrText><fldChar fldCharType="end"/></r></p>` +
		`<tbl><tr><tc><p><del><t>9</t></del><t><![CDATA[<!--]]></t></p></tc></tr></tbl>`)
	f.Fuzz(func(t *testing.T, body string) { requireInert(t, samples.Word("<p/>"+body), document.Options{}) })
}
