package document_test

import (
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/simplifiedchinese"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/document"
	"plfm-radar/internal/extract/suggest"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/samples"
)

var now = time.Date(2026, 3, 5, 12, 0, 0, 0, time.UTC)

func served(file string) radar.Document {
	return radar.Document{URL: "https://site.example/get", ContentType: "application/octet-stream", Body: []byte(file)}
}

func extracted(t testing.TB, rules extract.Rules, file string) extract.Result {
	t.Helper()
	x, problems := extract.Compile(rules)
	if x == nil {
		t.Fatal(problems)
	}
	return x.Extract(served(file), now)
}

// text is a file's whole text, or why it has none.
func text(t testing.TB, file string) string {
	t.Helper()
	result := extracted(t, extract.Rules{}, file)
	return result.Defect.EN + result.Snapshot.Fields.Get(radar.FieldText).String()
}

// rows reads a file by the rules suggested for it: a line for each key, with its fields as JSON.
func rows(t *testing.T, file string, choice int) string {
	t.Helper()
	advice := suggest.Page(served(file), "", extract.Rules{}, now)
	if len(advice.Choices) <= choice {
		return advice.Warning.EN
	}
	var lines []string
	for _, item := range extracted(t, advice.Choices[choice].Rules, file).Snapshot.Items {
		lines = append(lines, item.Key+" "+item.Fields.String())
	}
	return strings.Join(lines, "\n")
}

func gzipped(text string) string {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

func TestAWordFileIsWhatItsReaderSees(t *testing.T) {
	file := samples.Word("Fees <2026>",
		`<p><pPr><tabs><tab/></tabs></pPr><r><t>The fe</t></r><r><t>e is </t></r><del><r><delText>9</delText></r></del><ins><r><t>12</t></r></ins></p>`,
		`<p><r><t>Parking</t><tab/><fldChar fldCharType="begin"/><instrText>PAGEREF a</instrText><t>7</t><fldChar fldCharType="end"/></r></p>`,
		`<tbl><tr><tc><p><r><t>Zone</t></r></p><p><r><t>A</t></r></p></tc><tc><p><r><t>五元</t></r></p></tc></tr></tbl>`,
		`<p><AlternateContent><Choice><p><r><t>Boxed</t></r></p></Choice><Fallback><p><r><t>Boxed</t></r></p></Fallback></AlternateContent></p>`)
	if got, want := text(t, file), "Fees <2026>\nThe fee is 12\nParking\nZone A 五元\nBoxed"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestATableReadsAlikeHoweverItWasSaved(t *testing.T) {
	const want = `007 {"code":"007","name":"中国红茶, 大包装的","price":1299.5}` + "\n" + `012 {"code":"012","name":"今年新上市的绿茶","price":8}`
	const plain = "Code,Name,Price\n007,\"中国红茶, 大包装的\",1299.5\n012,今年新上市的绿茶,8\n"
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String(plain)
	parts := samples.WorkbookParts(`<row r="3"><c r="B3" t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="s"><v>2</v></c></row>` +
		`<row><c r="B4" s="1"><v>7</v></c><c t="s"><v>3</v></c><c><f>D5*2</f><v>1299.5000000000002</v></c></row>` +
		`<row><c r="B5" s="1"><v>12</v></c><c t="str"><v>今年新上市的绿茶</v></c><c><v>8</v></c></row>`)
	parts["xl/texts.xml"] = `<sst><si><t>Code</t></si><si><r><t>Na</t></r><r><t>me</t></r></si><si><t>Price</t></si>` +
		`<si><t>中国红茶, 大包装的</t><rPh><t>x</t></rPh></si></sst>`
	parts["xl/styles.xml"] = `<s><numFmt numFmtId="164" formatCode="000"/><cellStyleXfs><xf/></cellStyleXfs><xf/><xf numFmtId="164"/></s>`
	for name, file := range map[string]string{
		"plain":              plain,
		"GBK":                gbk,
		"gzip":               gzipped(plain),
		"a German Excel":     "\ufeffsep=;\r\nCode;Name;Price\r\n007;中国红茶, 大包装的;1.299,50\r\n012;今年新上市的绿茶;8\r\n",
		"tabs and titles":    "Teas\t\t\n\nCode\tName\tPrice\n007\t中国红茶, 大包装的\t1299.5\n\t\t\n012\t今年新上市的绿茶\t8\nNote: with tax\t\t",
		"a repeated header":  "Code,Name,Price\r007,\"中国红茶, 大包装的\",1299.5\rCode,Name,Price\r012,今年新上市的绿茶,8",
		"exponents":          strings.NewReplacer("1299.5", "1.2995E+03", ",8", ",8e+00").Replace(plain),
		"a workbook":         samples.Zip(parts),
		"a numbering column": "No.,Code,Name,Price\n1,007,\"中国红茶, 大包装的\",1299.5\n2,012,今年新上市的绿茶,8\n",
	} {
		if got := rows(t, file, 0); got != want {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestCellsShowWhatTheirFormatsMean(t *testing.T) {
	parts := samples.WorkbookParts(`<row><c s="0"><v>46023</v></c><c s="1"><v>46023.75</v></c><c s="2"><v>0.07</v></c><c s="3"><v>1.5</v></c>` +
		`<c s="4"><v>3</v></c><c t="b"><v>1</v></c><c t="e"><v>#N/A</v></c><c><f>A1+1</f></c><c><v>12345678901234567</v></c></row>` +
		`<row><c r="B2"><v>1</v></c></row><mergeCell ref="A1:A2"/>`)
	parts["xl/styles.xml"] = `<s><numFmt numFmtId="170" formatCode="yyyy&quot;年&quot;m&quot;月&quot; h:mm"/><numFmt numFmtId="171" formatCode="[h]:mm"/>` +
		`<numFmt numFmtId="172" formatCode="[Red]0.0&quot; days&quot;"/>` +
		`<xf numFmtId="31"/><xf numFmtId="170"/><xf numFmtId="9"/><xf numFmtId="171"/><xf numFmtId="172"/></s>`
	sheets, err := document.Workbook([]byte(samples.Zip(parts)))
	if err != nil {
		t.Fatal(err)
	}
	want := "[{S1 [{1 [2026-01-01 2026-01-01 18:00:00 7% 36:00:00 3 TRUE #N/A =A1+1 12345678901234567] } {2 [2026-01-01 1] }]}]"
	if got := fmt.Sprint(sheets); got != want {
		t.Errorf("got %s", got)
	}
}

func TestACellsEscapesAreRead(t *testing.T) {
	want := `Sencha loose {"tea":"Sencha loose","lot":"a_x0041_"}`
	if got := rows(t, samples.Workbook("Tea\tLot\nSencha_x000D__x000A_loose\ta_x005F_x0041_"), 0); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAWordFileShowsWhichBoxIsTicked(t *testing.T) {
	file := samples.Word(`<p><sym font="Wingdings 2" char="0052"/><t>是 </t><sym font="Wingdings" char="F0A8"/><t>否</t></p>`)
	if got := text(t, file); got != "☑是 ☐否" {
		t.Errorf("got %q", got)
	}
}

func TestEachSheetWithDataIsAChoice(t *testing.T) {
	file := samples.Workbook("", "Cover\nBy the shop", "Tea\tStock\nSencha\t4", "Cup\tStock\nTall\t9")
	for choice, want := range []string{`Sencha {"tea":"Sencha","stock":4}`, `Tall {"cup":"Tall","stock":9}`} {
		if got := rows(t, file, choice); got != want {
			t.Errorf("choice %d: got %s", choice, got)
		}
	}
}

func TestACellWithoutAValueLeavesItsColumnTyped(t *testing.T) {
	want := `Assam {"tea":"Assam","stock":null}` + "\n" + `Sencha {"tea":"Sencha","stock":12}`
	if got := rows(t, "Tea,Stock\nAssam,#DIV/0!\nSencha,１２\n", 0); got != want {
		t.Errorf("got %s", got)
	}
}

func TestACodeIsTheKeyWhereverItsColumnStands(t *testing.T) {
	for file, want := range map[string]string{
		"Updated,Tea,SKU\n2026-03-15,Assam,A-1\n2026-04-21,Sencha,A-2\n": "A-1 ",
		"更新日期,货号\n2026-03-15,7031\n2026-04-21,5122\n":                    "7031 ",
		"Tea,SKU\nAssam,A-1\nSencha,\n":                                  "Assam ",
		"Tea,No.\nAssam,1\nSencha,2\nOolong,3\n":                         "Assam ",
	} {
		if got := rows(t, file, 0); !strings.Contains("\n"+got, "\n"+want) {
			t.Errorf("%q: got %s", file, got)
		}
	}
}

func TestNoRowIsLostToItsKey(t *testing.T) {
	file := "Town,Ward,Year,Homes\n"
	for i := range 120 {
		file += fmt.Sprintf("Town %d,%s,%d,5\n", i%60, []string{"East", ""}[i%2], 2025+i/60)
	}
	if got := strings.Split(rows(t, file, 0), "\n"); len(got) != 120 || !strings.HasPrefix(got[119], "Town 59 / 2026 ") {
		t.Errorf("got %d rows, the last %s", len(got), got[len(got)-1])
	}
}

func TestTextStaysText(t *testing.T) {
	for _, file := range []string{
		"Dear all, the hall is shut.\nBring a coat, it is cold.\nThanks, and see you soon.\n",
		"2026-03-05 12:00:00,120 started\n2026-03-05 12:00:01,003 ready\n2026-03-05 12:00:09,551 stopped\n",
		"a = 1;\nb = 2;\nc = 3;\n",
		"<p>See %PDF-1.7 in the standard.",
	} {
		if format := document.FormatOf(served(file)); format.Reading != document.AsServed {
			t.Errorf("%q is %s", file, format.Name.EN)
		}
	}
	const rates = "Currency,Rate\nEUR,1.08\nGBP,1.27"
	if got := text(t, rates); got != rates {
		t.Errorf("as a whole page: %q", got)
	}
	rules := extract.Rules{Fields: []extract.Field{{Name: "euro", Select: "body", Regex: `EUR,([\d.]+)`}}}
	if got := extracted(t, rules, rates).Snapshot.Fields.String(); got != `{"euro":"1.08"}` {
		t.Errorf("by a pattern: %s", got)
	}
}

func TestASitemapIsAListOfAddresses(t *testing.T) {
	for file, want := range map[string]string{
		gzipped(`<?xml version="1.0"?><urlset><url><loc>https://a.example/1</loc><lastmod>2026-03-05</lastmod></url></urlset>`): `https://a.example/1 {"url":"https://a.example/1"}`,
		`<sitemapindex><sitemap><loc>https://a.example/s</loc><lastmod>2026-03</lastmod></sitemap></sitemapindex>`:              `https://a.example/s {"url":"https://a.example/s","lastmod":"2026-03"}`,
	} {
		if got := rows(t, file, 0); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnyOtherFileIsItsDigestAndSaysSo(t *testing.T) {
	for _, file := range []string{"\x89PNG\r\n\x1a\n\x00\x00", samples.Zip(map[string]string{"a.txt": "a"}), samples.Word("<p/>")} {
		result := extracted(t, extract.Rules{}, file)
		want := fmt.Sprintf("%d B, SHA-256 %x", len(file), sha256.Sum256([]byte(file)))
		if got := text(t, file); !strings.HasSuffix(got, want) || !strings.Contains(radar.Join(result.Warnings...).EN, "size and digest") {
			t.Errorf("got %q, with %v", got, result.Warnings)
		}
	}
}

func TestABadFileSaysWhy(t *testing.T) {
	word := samples.Word("Fees")
	repeated := samples.WorkbookParts(strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 70))
	repeated["xl/texts.xml"] = "<si><t>" + strings.Repeat("a", 1<<20) + "b</t></si>"
	repeated["xl/S1.xml"] = "<row><c><v>1</v></c></row>" + repeated["xl/S1.xml"]
	// A zip states each part's size 22 bytes before its name in the index.
	size := strings.LastIndex(word, "word/document.xml") - 22
	for _, c := range []struct{ file, want string }{
		{word[:len(word)-30], "damaged"},
		{word[:size] + "\x00\x00\x00\x40" + word[size+4:], "limit of 64 MiB"},
		{word[:size] + "\x05\x00\x00\x00" + word[size+4:], "damaged"},
		{samples.Word("<p>"), "damaged"},
		{samples.Word(strings.Repeat("<p>", 600) + strings.Repeat("</p>", 600)), "damaged"},
		{samples.PDF("Fees")[:400], "damaged"},
		{samples.PDF("Fees") + "9 0 obj\n<</Length 90>>stream\nBT", "damaged"},
		{gzipped("Fees and charges")[:25], "damaged"},
		{gzipped(strings.Repeat(" ", 20<<20+1)), "limit of 20 MiB"},
		{samples.Zip(samples.WorkbookParts(strings.Repeat(`<row><c r="XFD"><v>1</v></c></row>`, 70))), "300,000 cells"},
		{samples.Zip(repeated), "text is longer than the limit"},
		{"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + strings.Join(strings.Split("EncryptedPackage.", ""), "\x00"), "password"},
	} {
		if got := text(t, c.file); !strings.Contains(got, c.want) {
			t.Errorf("got %.80q, want %q", got, c.want)
		}
		if got := extracted(t, extract.Rules{Filters: []string{"checksum"}}, c.file); !got.Defect.IsZero() {
			t.Errorf("its checksum: %s", got.Defect.EN)
		}
	}
	unclosed := extract.Rules{Select: "table"}
	if got := extracted(t, unclosed, "a,b\n1,\"x\n2,y\n3,z\n").Defect.EN; !strings.Contains(got, "line 2") {
		t.Errorf("an unclosed quote: %q", got)
	}
}

func TestOnlyBreaksMayDifferInTheSameWords(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"a well-known\nfee 12", "a wellknown fee 12"}: true,
		{"免征\n增值税", "免征增值税"}:                           true,
		{"12 3", "1 23"}:                               false,
		{"change -5", "change 5"}:                      false,
		{"change -€5", "change €5"}:                    false,
		{"grade A-\nOutlook", "grade A\nOutlook"}:      false,
		{"grade A-", "grade A"}:                        false,
		{"pre- and post-war", "preand postwar"}:        true,
	} {
		if isSame := document.WrappedAs(pair[0], pair[1]) == pair[0]; isSame != want {
			t.Errorf("%q: want %v", pair, want)
		}
	}
}

func TestNewWrappingDoesNotBuryAChange(t *testing.T) {
	const old = "逾期未提交的\n视为放弃。\nThe fee is 47.\nA well-known stall may stay.\nLot 12\n3 stalls"
	const now = "逾期未\n提交的视为\n放弃。\nThe fee is 99.\nA wellknown stall\nmay stay.\nLot 1\n23 stalls"
	const want = "逾期未提交的\n视为放弃。\nThe fee is 99.\nA well-known stall may stay.\nLot 1\n23 stalls"
	if got := document.WrappedAs(old, now); got != want {
		t.Errorf("got %q", got)
	}
}
