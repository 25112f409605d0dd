package describe

import (
	"slices"
	"testing"

	"plfm-radar/internal/radar"
)

func TestAnOutageKeepsItsWholeCauseAndLosesTheAdvice(t *testing.T) {
	for reason, want := range map[string]string{
		"shop.example refused the connection; check the port":                  "shop.example refused the connection",
		`page 2 has no items; the reply is a page titled "Closed; back soon"`:  `page 2 has no items; the reply is a page titled "Closed; back soon"`,
		"it could not be reached (no route; network down); check this machine": "it could not be reached (no route; network down)",
		`网站返回了 "维护中；请稍候"，请稍后再试`:                                                `网站返回了 "维护中；请稍候"`,
	} {
		got := Reader{}.News(radar.Event{Type: radar.Broken, Reason: radar.Verbatim(reason)}).Details
		if !slices.Equal(got, []string{want}) {
			t.Errorf("%s is told as %q", reason, got)
		}
	}
}
