package report_test

import (
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/testkit/enginetest"
	"plfm-radar/internal/testkit/historytest"
)

func TestAPriceMoveDoesNotSpanACorrection(t *testing.T) {
	w := historytest.New(t, start, market)
	show := func(pages ...string) {
		for _, page := range pages {
			w.Show("phone", page)
			w.Wait(time.Hour)
		}
	}
	show("<b>¥10</b><u>¥200</u>", "<b>¥9</b><u>¥200</u>")
	site := strings.TrimSuffix(w.Plan().Target("phone").Request.URL.Reveal(), "/phone")
	corrected := strings.NewReplacer("price: b", "price: u", "SITE", site).Replace(market)
	w.Must(w.Live.Apply(t.Context(), enginetest.File(t, "fetch: {host_interval: 0s}\n"+corrected)))
	show("<b>¥9</b><u>¥200</u>", "<b>¥9</b><u>¥180</u>")
	if text := build(t, w, start).Text(); !strings.Contains(text, "phone: ¥200 → ¥180 ▼10%\n") {
		t.Errorf("the report says:\n%s", text)
	}
}
