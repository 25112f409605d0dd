package document_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/document/pdf"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/samples"
)

const (
	first  = "Stalls on the north side of the square will close for repairs, and their holders may trade in the yard."
	second = "施工期间广场北侧摊位暂停使用，持证摊主可以凭原有证件到东院继续经营，不另行收取费用。"
	fees   = "Zone\tFee\nNorth\t12\nYard\t9"
)

func TestAPDFReadsAlikeHoweverItIsWrappedAndPaginated(t *testing.T) {
	const want = "Ash Market\n" + first + "\n" + second + "\nZone Fee\nNorth 12\nYard 9"
	framed := func(pages ...string) string {
		for i, page := range pages {
			gap := strings.Repeat("\n", 20-strings.Count(page, "\n"))
			pages[i] = fmt.Sprintf("Ash Market\n\n\n%s%s第 %d 页 共 %d 页", page, gap, i+1, len(pages))
		}
		return samples.PDF(pages...)
	}
	for name, file := range map[string]string{
		"one page":    framed(first[:62] + "\n" + first[63:] + "\n\n" + second[:90] + "\n" + second[90:] + "\n\n" + fees),
		"three pages": framed(first[:38]+"\n"+first[39:72], first[73:]+"\n\n"+second[:66]+"\n"+second[66:]+"\n\n"+fees[:17], fees[:9]+fees[18:]),
	} {
		if got := text(t, file); got != want {
			t.Errorf("%s: got\n%s", name, got)
		}
	}
}

func TestAPageReadsAlikeHoweverItIsTurned(t *testing.T) {
	var pages, want []string
	for n := range 16 {
		zone := strings.Repeat(string(rune('A'+n)), 3) // or the lines would be taken for headers
		pages = append(pages, fmt.Sprintf("turn:%d,%d\n%[3]s\t价格\n月票%[3]s\t300\n年票%[3]s\t2,800", n/4, n%4, zone))
		want = append(want, fmt.Sprintf("%[1]s 价格\n月票%[1]s 300\n年票%[1]s 2,800", zone))
	}
	if got := text(t, samples.PDF(pages...)); got != strings.Join(want, "\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestAHeadingAndASidewaysTableAreBothRead(t *testing.T) {
	const want = "收费标准\n月票 停售\n年票 有售"
	if got := text(t, samples.PDF("收费标准\nturn:1,0\n月票\t停售\n年票\t有售")); got != want {
		t.Errorf("got %q", got)
	}
}

func TestSidewaysLabelsSideBySideStayWhole(t *testing.T) {
	const resources = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>/XObject<</A 5 0 R/B 6 0 R>>>>"
	stream := func(number int, keys, content string) string {
		return fmt.Sprintf("%d 0 obj<<%s/Length %d>>stream\n%s\nendstream endobj\n", number, keys, len(content), content)
	}
	label := func(number int, start, end string) string {
		return stream(number, "/Subtype/Form/BBox[0 0 99 99]"+resources, "BT /F 10 Tf 0 1 -1 0 9 0 Tm ("+start+") Tj ("+end+") Tj ET")
	}
	file := "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj\n" +
		"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R" + resources + ">>endobj\n" +
		stream(4, "", "1 0 0 1 50 500 cm /A Do 1 0 0 1 20 0 cm /B Do") + label(5, "Week", "day") + label(6, "Holi", "day") +
		"trailer<</Root 1 0 R>>\n%%EOF"
	if got := strings.Fields(text(t, file)); !slices.Equal(got, []string{"Weekday", "Holiday"}) {
		t.Errorf("got %q", got)
	}
}

func TestWhatOpensEachPageIsNotTakenForAHeader(t *testing.T) {
	file := samples.PDF("1 Alder Ltd\n\n\nKettle\t40", "2 Birch Ltd\n\n\nKettle\t55")
	if got, want := text(t, file), "1 Alder Ltd\nKettle 40\n2 Birch Ltd\nKettle 55"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestAHyphenThatBelongsToAWordOutlastsWrapping(t *testing.T) {
	const want = "Every well-known stall that was shut for COVID-19 may reopen, if its keeper, be that a non-EU " +
		"citizen or not, shows the council a well-known name and a valid registration of the trade."
	wrapped := strings.NewReplacer("COVID-", "COVID-\n", "non-", "non-\n", "a well-", "a well-\n", "regis", "regis-\n").Replace(want)
	if got := text(t, samples.PDF(wrapped)); got != want {
		t.Errorf("got %q", got)
	}
}

func TestAScannedPageAmongTextIsWatchedAndSaysSo(t *testing.T) {
	file := samples.PDF(first, "scan:signed\nScanned at the town hall", "")
	if got := text(t, file); !strings.HasPrefix(got, first) || got == text(t, strings.Replace(file, "signed", "struck", 1)) {
		t.Errorf("another scan reads the same: %q", got)
	}
	if got := radar.Join(extracted(t, extract.Rules{}, file).Warnings...).EN; !strings.Contains(got, "1 scanned page,") {
		t.Errorf("the warning is %q", got)
	}
	if linked, err := extract.ReadLinked(served(file), ""); linked.Scanned.EN != "1 scanned page" {
		t.Errorf("as an attachment: %q, %v", linked.Scanned.EN, err)
	}
}

func TestAPDFThatCannotBeReadSaysWhy(t *testing.T) {
	key := strings.Repeat("ab", 32)
	lock := "/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<" + key + ">/U<" + key + ">>>/ID[<01><01>]/Root"
	for want, file := range map[string]string{
		"SHA-256":     samples.PDF(""),
		"password":    strings.Replace(samples.PDF(first), "/Root", lock, 1),
		"damaged":     "%PDF-1.4\nnothing\n%%EOF",
		"2,000 pages": samples.PDF(make([]string, 2001)...),
	} {
		if got := text(t, file); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func BenchmarkAPDFOf30Pages(b *testing.B) {
	pages := make([]string, 30)
	for i := range pages {
		pages[i] = strings.Repeat(fmt.Sprintf("%c. %s\n", 'A'+i, first[:80]), 50)
	}
	file := []byte(samples.PDF(pages...))
	read := func() {
		if text, err := pdf.Read(file); err != nil || len(text.Body) == 0 {
			b.Fatal(text, err)
		}
	}
	read() // the first compiles PDFium
	for b.Loop() {
		read()
	}
}
