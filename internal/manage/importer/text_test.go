package importer

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/htmlindex"
)

func TestSpreadsheetsAsExcelSavesThem(t *testing.T) {
	for _, c := range []struct{ label, header, name string }{
		{"windows-1252", "Name,URL", "Müller’s Bäckerei"},
		{"windows-1252", "Name,URL", "Hyvää päivää"},
		{"gbk", "名称,网址", "招标公告"},
		{"big5", "Name,URL", "市政府公告"},
	} {
		encoding, _ := htmlindex.Get(c.label)
		file, err := encoding.NewEncoder().String(c.header + "\r\n" + c.name + ",https://a.example/\r\n")
		if err != nil {
			t.Fatal(err)
		}
		text, err := new(contents).decode([]byte(file), "")
		if err != nil || !strings.Contains(text, "\n"+c.name+",") {
			t.Errorf("%s: got %q, %v", c.name, text, err)
		}
	}
}
