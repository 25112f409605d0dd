package backtest_test

import (
	"strings"
	"testing"

	"plfm-radar/internal/history/backtest"
	"plfm-radar/internal/testkit/historytest"
	"plfm-radar/internal/testkit/shops"
)

func TestAShopInheritsTheTargetPriceOfItsProduct(t *testing.T) {
	const plan = `
channels: [{id: team, type: webhook, url: SITE/team}]
defaults: {kind: product}
targets: [{id: a, url: SITE/a, target_price: 88}, {id: b, url: SITE/b, same_as: a}]
`
	w := historytest.New(t, start, plan)
	w.Show("a", shops.Offered("", "95 EUR"))
	w.Show("b", shops.Offered("", "89 EUR"))
	if reason := w.Show("b", shops.Offered("", "87.50 EUR")).Events[0].Reason.EN; !strings.Contains(reason, "target price of €88") {
		t.Fatalf("the reason is %q", reason)
	}
	if same := run(t, w, plan, backtest.Options{}); same.Differing != 0 {
		t.Errorf("the same rules differ: %+v", same.Differences)
	}
	if lower := run(t, w, strings.Replace(plan, "88", "80", 1), backtest.Options{}); lower.Differing != 1 {
		t.Errorf("a lower target price differs in %d events", lower.Differing)
	}
}
