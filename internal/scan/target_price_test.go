package scan_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/shops"
)

func TestTargetPriceIsToldOnceForWhatCanBeBought(t *testing.T) {
	// A step with ! reaches the target.
	for name, c := range map[string]struct{ settings, steps string }{
		"a drop to it":     {"", "89 EUR; 87 EUR; !86 EUR; 85 EUR; 85.5 EUR; 88 EUR; !84 EUR"},
		"set while under":  {"", "80 EUR; 82 EUR; !81 EUR; 79 EUR"},
		"sold out":         {"", "89 EUR; 85 EUR out; 84 EUR out; !84 EUR; 83 EUR; 83 EUR out; !86 EUR"},
		"a dear restock":   {"", "85 EUR out; 89 EUR"},
		"drop and restock": {"", "89 EUR out; !85 EUR"},
		"another currency": {"", "89 EUR; 80 GBP; 79 GBP; 88 EUR; !85 EUR; 70 GBP; 85 EUR"},
		"a named currency": {"target_price: £86", "89 EUR; 85 EUR; 88 GBP; !85 GBP"},
		"a variant":        {"", "S 89 EUR, M 95 EUR; S 89 EUR, M 85 EUR out; !S 89 EUR, M 85 EUR; !S 84 EUR, M 85 EUR; S 83 EUR, M 84 EUR"},
		"a sold-out size":  {"", "S 89 EUR out, M 95 EUR; S 80 EUR out, M 95 EUR; S 80 EUR out, M 94 EUR"},
		"alert_on":         {"alert_on: [edit]", "89 EUR; !85 EUR"},
		"a low rule":       {`when: [{if: "change > -10", level: low}]`, "89 EUR; !85 EUR"},
		"confirm":          {"confirm: 2", "89 EUR; 85 EUR; !85 EUR; 89 EUR; 85 EUR; 84 EUR; 84 EUR"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, "defaults: {kind: product, target_price: 86, url: SITE/a}\ntargets: [{id: a, "+c.settings+"}]")
			for i, step := range strings.Split(c.steps, "; ") {
				terms, reaches := strings.CutPrefix(step, "!")
				result := r.scan("a", shops.Offered("", terms))
				marked := slices.DeleteFunc(slices.Clone(result.Events), func(e radar.Event) bool { return e.TargetPrice.IsNull() })
				if isOnceHigh := len(marked) == 1 && marked[0].Level == radar.High; reaches && !isOnceHigh || !reaches && len(marked) > 0 {
					t.Errorf("step %d, %s: %d reach the target among %q", i, step, len(marked), told(result))
				}
			}
		})
	}
}

func TestATargetPriceHoldsForLinkedShops(t *testing.T) {
	r := newRig(t, `defaults: {kind: product}
targets:
  - {id: a, url: SITE/a, target_price: 86}
  - {id: coded, url: SITE/coded}
  - {id: named, url: SITE/named, same_as: coded}
  - {id: own, url: SITE/own, same_as: a, target_price: 70}
  - {id: apart, url: SITE/apart, same_as: none}`)
	codes := map[string]string{"a": "614141000036", "coded": "614141000036", "apart": "614141000036"}
	// A step with ! reaches the target.
	const steps = "a 99 EUR; coded 99 EUR; named 99 EUR; own 99 EUR; apart 99 EUR; " +
		"!coded 85 EUR; coded 84 EUR; coded 90 EUR; !coded 86 EUR; !named 80 EUR; named 60 GBP; own 80 EUR; !own 70 EUR; apart 80 EUR"
	for step := range strings.SplitSeq(steps, "; ") {
		shop, reaches := strings.CutPrefix(step, "!")
		id, terms, _ := strings.Cut(shop, " ")
		events := r.scan(id, shops.Offered(codes[id], terms)).Events
		if slices.ContainsFunc(events, func(e radar.Event) bool { return !e.TargetPrice.IsNull() }) != reaches {
			t.Errorf("%s made %+v", step, events)
		}
	}
}

func TestTargetPriceAppliesToTheRowsOfAList(t *testing.T) {
	r := newRig(t, `groups: [{id: g, keywords: [lamp], exclude: [used]}]
targets: [{id: a, url: SITE/a, kind: list, group: g, target_price: 86, items: {select: "$[*]", fields: {title: $.t, price: $.p}}}]`)
	const dear = `{"t": "Steel kettle", "p": 99}`
	r.scan("a", "["+dear+"]")
	r.expect("a", `[{"t": "Tin kettle", "p": 80}, {"t": "A used pot", "p": 20}, `+dear+"]", "high added Tin kettle; low added A used pot")
}

func TestAPriceInAnotherCurrencyIsNotComparedWithTheOld(t *testing.T) {
	product := func(terms string) string { return shops.Offered("", terms) }
	document := func(terms string) string {
		amount, currency, _ := strings.Cut(terms, " ")
		return `{"price": ` + amount + `, "currency": "` + currency + `"}`
	}
	for _, c := range []struct {
		settings, steps, want string
		page                  func(string) string
	}{
		{"kind: product", "650 USD; 4700 CNY; 4600 CNY", "4700 4600", product},
		{"kind: product", "640 USD; 650 USD; 650 CAD", "650", product},
		{"kind: product, confirm: 2", "650 USD; 640 USD; 4700 CNY; 4700 CNY", "4700", product},
		{"kind: json", "650 USD; 4700 CNY", "4700", document},
	} {
		r := newRig(t, "targets: [{id: a, url: SITE/a, "+c.settings+"}]")
		for terms := range strings.SplitSeq(c.steps, "; ") {
			for _, e := range r.scan("a", c.page(terms)).Events {
				if percent, _ := e.Change(); percent > 100 {
					t.Errorf("%s: %s to %s is a rise of %.0f%%", c.steps, e.Old, e.New, percent)
				}
			}
		}
		points, err := r.Store.Curve(t.Context(), store.SeriesID{Target: "a", Field: "price"}, time.Time{}, r.now.Add(time.Hour))
		var curve []string
		for _, p := range points {
			curve = append(curve, p.Value.String())
		}
		if got := strings.Join(curve, " "); err != nil || got != c.want {
			t.Errorf("%s: the curve is %q (%v), want %q", c.steps, got, err, c.want)
		}
	}
}
