package value

import (
	"testing"
	"time"
)

func TestAZoneIsReadRightOrNotAtAll(t *testing.T) {
	own := time.FixedZone("", chinaOffset)
	for text, want := range map[string]string{
		"Wed, 01 Jul 2026 12:00:00 Europe/Lisbon":         "11:00",
		"2026-07-01 12:00 (America/Argentina/Salta)":      "15:00",
		"2026-07-01T12:00:00[Asia/Tokyo]":                 "03:00",
		"2026-07-01T12:00:00+02:00[Europe/Paris]":         "10:00",
		"July 1, 2026 12:00 PM Pacific Time":              "19:00",
		"July 1, 2026 12:00 Central European Summer Time": "10:00",
		"Wed, 01 Jul 2026 12:00:00 ACST":                  "02:30",
		"Wed, 01 Jul 2026 12:00:00 XYZT +0300":            "09:00",
		"2026-07-01 12:00:00 NEW":                         "04:00",
		"2026-07-01 12:00 HOT":                            "04:00",
		"2026-07-01 12:00 Local Time":                     "04:00",
		"Wed, 01 Jul 2026 12:00:00 AST":                   "",
		"Wed, 01 Jul 2026 12:00:00 MSD":                   "",
		"Wed, 01 Jul 2026 12:00:00 CHADT":                 "",
		"Wed, 01 Jul 2026 12:00:00 Europe/Atlantis":       "",
		"July 1, 2026 12:00 Fiji Standard Time":           "",
	} {
		got := ""
		if at, _, ok := Date(text, time.Date(2026, time.August, 1, 0, 0, 0, 0, own), own, Locale{}); ok {
			got = at.Format("15:04")
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
