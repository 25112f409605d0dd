package extract

import (
	"strings"
	"testing"

	"plfm-radar/internal/radar"
)

func TestDenseRepliesAreRefused(t *testing.T) {
	const values, elements = "3,000,000 names and values", "500,000 elements"
	numbers := "[" + strings.Repeat("0,", maxDecodedValues) + "0]"
	for name, c := range map[string]struct {
		kind              radar.Kind
		media, body, want string
	}{
		"numbers":   {radar.KindJSON, "application/json", numbers, values},
		"objects":   {radar.KindJSON, "application/json", "[" + strings.Repeat("{},", maxDecodedValues/3) + "0]", values},
		"in a text": {radar.KindJSON, "application/json", `["\"` + numbers + `"]`, ""},
		"HTML":      {radar.KindPage, "text/html", strings.Repeat("<p>a", maxElements+1), elements},
		"XML":       {radar.KindPage, "text/xml", "<r>" + strings.Repeat("<a/>", maxElements) + "</r>", elements},
		"feed":      {radar.KindFeed, "text/xml", "<rss><channel>" + strings.Repeat("<item/>", maxElements) + "</channel></rss>", elements},
		"JSON feed": {radar.KindFeed, "application/json", `{"version":"https://jsonfeed.org/version/1","items":` + numbers + "}", values},
	} {
		defect := mustCompile(t, Rules{Kind: c.kind}).Extract(document(c.media, c.body), now).Defect
		if !strings.Contains(defect.EN, c.want) || defect.IsZero() != (c.want == "") {
			t.Errorf("%s: defect %q, want %q", name, defect.EN, c.want)
		}
	}
}
