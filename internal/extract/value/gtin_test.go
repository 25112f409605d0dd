package value

import "testing"

func TestGTIN(t *testing.T) {
	for text, want := range map[string]string{
		"614141000036": "00614141000036", "0614141000036": "00614141000036", " 0 614141 00003-6": "00614141000036", //nolint:gocritic // The space is the case.
		"95200002": "00000095200002", "9521234500018": "09521234500018",
		"9521234500017": "", "0000000000000": "", "123456789012": "", "9999999999994": "", "2001234567893": "", "N/A": "", "": "",
	} {
		if got := GTIN(text); got != want {
			t.Errorf("GTIN(%q) = %q, want %q", text, got, want)
		}
	}
}
