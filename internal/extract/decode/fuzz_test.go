package decode

import (
	"bytes"
	"testing"
	"unicode/utf8"
)

// FuzzText wants any bytes to become UTF-8 or be refused, and UTF-8 to stay as it is.
func FuzzText(f *testing.F) {
	f.Add([]byte("<p>\xcc\xec\xc6\xf8\xd4\xa4\xb1\xa8"), "", "")
	f.Add([]byte("\xff\xfea\x00\x2d\x4e"), "gbk", "utf-8")
	f.Add([]byte("Gr\xf6\xdfe"), "", "latin1")
	f.Add([]byte("\ufeff\x1b$BF|K\\\x1b(B"), "", "iso-2022-jp")
	f.Fuzz(func(t *testing.T, raw []byte, stated, served string) {
		sent := bytes.Clone(raw)
		text, name, ok := Text(raw, stated, served)
		if !bytes.Equal(raw, sent) || !utf8.Valid(text) || ok && !Known(name) {
			t.Fatalf("read as %q in %q", text, name)
		}
		if again, _, ok := Text(text, "", ""); !ok || !bytes.Equal(again, text) {
			t.Errorf("%q is read again as %q", text, again)
		}
	})
}
