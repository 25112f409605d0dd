package demo_test

import (
	"log/slog"
	"testing"
	"time"

	"plfm-radar/internal/cli/demo"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

func TestTheWeekShowsEveryEverydayCase(t *testing.T) {
	d, err := demo.Open(t.Context(), radar.Chinese, "", "", slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := d.Close(); err != nil {
			t.Error(err)
		}
	}()
	if err := d.PlayWeek(t.Context(), func(time.Duration) {}); err != nil {
		t.Fatal(err)
	}
	seen := map[string]bool{}
	err = d.Store.Events(t.Context(), store.Filter{}, func(e radar.Event) error {
		seen[e.Target+" "+string(e.Type)+" "+e.Field] = true
		seen[e.Old.String()+">"+e.New.String()] = true
		seen[e.Reason.ZH] = true
		if e.DuplicateOf != nil {
			seen[e.Target+" repost"] = true
		}
		if e.RelatedTo != nil {
			seen[e.Target+" related"] = true
		}
		return nil
	})
	for _, want := range []string{
		"1899>1599", "phone modified promo", "headphones modified in_stock", "herald added ", "herald removed ", "herald expired ",
		"herald modified title", "wire spreading ", "trending added ", "trending removed ",
		"trending climbing ", "trending peaked ", "wire repost", "wire related", "trending related",
		"fees modified text", "命中 光伏，见附件 工程内容.docx",
	} {
		if !seen[want] {
			t.Errorf("no %q in the week (%v)", want, err)
		}
	}
	if seen["herald modified published_at"] || seen["trending modified rank"] {
		t.Error("a date or a rank made an event")
	}
	if alerts, err := d.Store.LatestAlerts(t.Context(), 1); err != nil || len(alerts) == 0 || alerts[0].Status != radar.AlertSent {
		t.Errorf("the latest alert is %+v, %v", alerts, err)
	}
}
