package extract

import (
	"strings"
	"testing"

	"plfm-radar/internal/radar"
)

func TestALargePageStandsAloneUnlessItLeadsWithinItsSite(t *testing.T) {
	filler := strings.Repeat("<p>Some words</p>", maxShell/10)
	for tag, want := range map[string]bool{
		`<iframe src="https://player.example/1"></iframe>`:      true,
		`<iframe src="/counter" width=1></iframe>`:              true,
		`<meta http-equiv=refresh content="600">`:               true,
		`<iframe src="/table"></iframe>`:                        false,
		`<IFRAME srcdoc="a"></IFRAME>`:                          false,
		`<frame src="/main">`:                                   false,
		`<meta http-equiv=Refresh content="0; url=/elsewhere">`: false,
	} {
		doc := radar.Document{URL: "https://shop.test/", Body: []byte(filler + tag)}
		if got := StandsAlone(doc, ""); got != want {
			t.Errorf("%s: got %v", tag, got)
		}
	}
}
