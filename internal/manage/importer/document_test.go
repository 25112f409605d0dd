package importer

import (
	"testing"

	files "plfm-radar/internal/testkit/samples"
)

func TestAWorkbookIsImportedFromItsSheetOfAddresses(t *testing.T) {
	file := files.Workbook("About\tthis list", "关注清单\n\n名称\t网址\t间隔\nTea, loose\thttps://a.example/tea\t5m\nCups\tnot an address\t1h")
	found, err := read(fileOf(file), Options{})
	if err != nil || len(found.drafts) != 2 {
		t.Fatal(found, err)
	}
	tea := found.drafts[0]
	if name := tea.Name; name != "Tea, loose" || tea.Line != 4 || found.drafts[1].Line != 5 {
		t.Errorf("got %q in row %d, and the next in row %d", name, tea.Line, found.drafts[1].Line)
	}
}
