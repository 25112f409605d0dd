package scan_test

import (
	"strings"
	"testing"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

func TestEventsCarryWhatAMessageTells(t *testing.T) {
	r := newRig(t, `targets: [{id: w, url: SITE/w, fields: {cost: {select: b.cost, type: price}, shelf: {select: i, type: stock}}}]`)
	r.scan("w", `<b class="cost">€30</b><i>Sold out</i>`)
	for _, c := range [][2]string{
		{`<b class="cost">€25</b><i>Sold out</i>`, "cost €30 → €25 ▼16.7%, but sold out"},
		{`<b class="cost">€25</b><i>In stock</i>`, "shelf · back in stock at €25"},
		{`<h1>Lamp</h1><span class="amount">€25</span><p>In stock</p>`,
			"unreadable|The site answers, but what is watched is not found on it. It may have been redesigned."},
	} {
		news := describe.Reader{Language: radar.English}.News(r.scan("w", c[0]).Events[0])
		if got := strings.Join(append([]string{news.Headline}, news.Details...), "|"); got != c[1] {
			t.Errorf("got  %s\nwant %s", got, c[1])
		}
	}
}
