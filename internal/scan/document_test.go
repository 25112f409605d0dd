package scan_test

import (
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/testkit/samples"
)

const wholeFile = `targets: [{id: d, url: SITE/d}]`

func TestADocumentChangesOnlyWithItsWords(t *testing.T) {
	r := newRig(t, wholeFile)
	r.expect("d", samples.Word(strings.Repeat("The pool opens at nine. ", 30), "Entry is free."), "")
	r.expect("d", samples.Word(strings.Repeat("The pool opens at nine. ", 30)+"Entry is free."), "")
	// On a web page, so short a notice in place of the text would be an outage.
	if got := r.scan("d", samples.Word("Service unavailable")); len(got.Events) != 1 || got.Events[0].Type != radar.Modified {
		t.Errorf("got %q (%s)", told(got), got.Error.EN)
	}
}

func TestAChangedDocumentShowsItsChangeAndNotItsNewBreaks(t *testing.T) {
	r := newRig(t, wholeFile)
	r.expect("d", samples.Word("The pool opens at nine.", "Entry is free."), "")
	got := r.scan("d", samples.Word("The pool opens", "at nine.", "Entry is cheap."))
	state, _, err := r.Store.SnapshotAt(t.Context(), "d", r.now.Add(time.Hour))
	text := state.Snapshot.Fields.Get(radar.FieldText).String()
	if len(got.Events) != 1 || text != "The pool opens at nine.\nEntry is cheap." {
		t.Errorf("got %q and the text %q, %v", told(got), text, err)
	}
	r.expect("d", samples.Word("The pool", "opens at nine.", "Entry is cheap."), "")
}

func TestAFileAndAPageAreNeverEachOthersChange(t *testing.T) {
	const page = "<html><h1>Welcome</h1><p>Find forms, opening hours and news from every department of the town.</p></html>"
	for _, turn := range [][2]string{
		{samples.Word("Fees"), page}, {"\x00\x01 build 1", page}, {"Tea,Stock\nSencha,4\nAssam,9\n", page}, {page, "\x89PNG\r\n\x1a\n\x00\x00"},
	} {
		r := newRig(t, wholeFile)
		r.scan("d", turn[0])
		got := r.scan("d", turn[1])
		if !strings.Contains(got.Error.EN, "the address gave") || strings.Contains(told(got), "modified") {
			t.Errorf("%.20q: got %q (%s)", turn[0], told(got), got.Error.EN)
		}
		if got := r.scan("d", turn[0]); strings.Contains(told(got), "modified") || !got.Error.IsZero() {
			t.Errorf("%.20q is back: got %q (%s)", turn[0], told(got), got.Error.EN)
		}
	}
}

func TestASheetIsFollowedThroughSortingAndMovedColumns(t *testing.T) {
	r := newRig(t, `targets: [{id: d, url: SITE/d, kind: list, items: {select: tbody > tr, key: tea, `+
		`fields: {tea: 'td[headers="Tea"]', price: 'td[headers="Price"]'}}}]`)
	r.expect("d", samples.Workbook("Tea\tPrice\nSencha\t4\nAssam\t9"), "")
	r.expect("d", samples.Workbook("Teas\nPrice\tTea\n9\tAssam\n4\tSencha"), "")
	r.expect("d", "Tea;Price\nAssam;7\nSencha;4\n", "high modified price 9>7")
}

func TestAnotherRowUnderAKnownKeyIsTold(t *testing.T) {
	r := newRig(t, `targets: [{id: d, url: SITE/d, kind: list, items: {select: tbody > tr, key: tea, `+
		`fields: {tea: 'td[headers="Tea"]', size: 'td[headers="Size"]', price: 'td[headers="Price"]'}}}]`)
	const others = "Tea,Size,Price\nAssam,tin,9\nOolong,tin,8\n"
	r.expect("d", others+"Sencha,tin,4\n", "")
	r.expect("d", others+"Sencha,tin,4\nSencha,tin,4\n", "")
	if got := r.expect("d", others+"Sencha,sack,40\nSencha,tin,4\n", "normal added"); !strings.Contains(got.Events[0].New.String(), "sack") {
		t.Errorf("the new row is %s", got.Events[0].New)
	}
	r.expect("d", others+"Sencha,tin,4\nSencha,sack,40\n", "")
	r.expect("d", others+"Sencha,sack,30\nSencha,tin,3\n", "high modified price 40>30; high modified price 4>3")
	r.expect("d", others+"Sencha,sack,30\n", "normal removed")
}

func TestARowThatIsShownTwiceIsOne(t *testing.T) {
	r := newRig(t, `targets: [{id: n, url: SITE/n, kind: list, items: {select: li, fields: {title: a, url: a@href, label: i, price: b}}}]`)
	row := func(name, more string) string { return `<li><a href="/` + name + `">` + name + `</a>` + more }
	list := row("a", "<i>news</i><b>5</b>") + row("b", "<i>news</i><b>6</b>")
	r.expect("n", list, "")
	r.expect("n", list+row("a", "<i>top</i>")+row("b", "<i>top</i><b>6</b>"), "")
	r.expect("n", row("a", "<i>used</i><b>3</b>")+list, "normal added a")
}
