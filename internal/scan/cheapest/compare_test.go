package cheapest_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/scan/cheapest"
	"plfm-radar/internal/scan/shops"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/enginetest"
	"plfm-radar/internal/testkit/historytest"
	pages "plfm-radar/internal/testkit/shops"
)

// The shops a and b spell one bar code in two lengths, and the user links c.
const linked = `
channels: [{id: hook, type: webhook, url: "https://hook.example/"}]
defaults: {kind: product, alert_on: [price_drop]}
targets:
  - {id: b, name: B, url: SITE/b}
  - {id: c, name: C, url: SITE/c, same_as: b}
  - {id: apart, url: SITE/apart, same_as: none}
`

const shopA = "  - {id: a, name: A, url: SITE/a}\n"

var (
	codes = map[string]string{"a": "614141000036", "b": "00614141000036", "apart": "0614141000036"}
	noon  = time.Date(2026, 3, 5, 12, 0, 0, 0, time.UTC)
)

type market struct {
	*historytest.World
	cheapest.Comparer
	t *testing.T
}

// round scans shops, given as in "a=89 EUR; b=", and expects what a comparison then tells.
func (m *market) round(steps, want string) {
	m.t.Helper()
	for step := range strings.SplitSeq(steps, "; ") {
		id, page, found := strings.Cut(step, "=")
		if page == "gone" {
			page = `<title>Copper kettle</title><h1>Copper kettle</h1><script type="application/ld+json">
				{"@type": "Product", "name": "Copper kettle", "offers": {"@type": "Offer", "availability": "OutOfStock"}}</script>`
		} else if page != "" {
			page = pages.Offered(codes[id], page)
		}
		if found {
			m.Show(id, page)
		}
	}
	events, err := m.Compare(m.t.Context(), m.Plan(), m.Now)
	m.Must(err)
	var got string
	for _, e := range events {
		got += fmt.Sprintf("%s %s %s: %s", e.Level, e.Target, e.New, e.Reason.EN)
	}
	if got != want {
		m.t.Errorf("after %q: told %q, want %q", steps, got, want)
	}
}

func open(t *testing.T, w *historytest.World) *market {
	m := &market{w, cheapest.Comparer{Store: w.Store}, t}
	m.round("a=89 EUR; b=92 EUR; c=95 EUR; apart=10 EUR", "")
	return m
}

func TestAnotherCheapestShopIsToldOnce(t *testing.T) {
	historytest.Each(t, noon, linked+shopA, func(t *testing.T, w *historytest.World) {
		m := open(t, w)
		m.round("a=93 EUR; b=94 EUR", "")
		m.round("b=88 EUR; c=87 EUR", "normal c 87: A asks €93")
		m.round("", "")
		m.round("b=87 EUR", "")
		m.round("c=87 EUR out", "normal b 87: C has sold out")
		m.round("c=50 GBP", "")
		m.round("b=", "")
		m.round("b=; b=", "normal a 93: B cannot be read")
		m.round("b=86 EUR", "normal b 86: A asks €93")
		m.round("b=40 GBP", "normal a 93: B has changed to GBP")
		m.round("c=95 EUR", "")
		w.Must(w.Store.Write(t.Context(), func(ctx context.Context, tx store.Tx) error { return tx.Pause(ctx, "a", true) }))
		m.round("", "normal c 95: A is paused")
		w.Wait(time.Hour)
		if sent := strings.Join(w.Sent["hook"], ""); strings.Count(sent, `"type":"cheapest"`) != 6 {
			t.Errorf("the channel got %s", sent)
		}
	})
}

func TestDeletingTheCheapestShop(t *testing.T) {
	byWayOfA := strings.Replace(linked, "same_as: b", "same_as: a", 1)
	for name, c := range map[string]struct{ others, a, then string }{
		"the others are linked":      {linked, shopA, "normal c 90: B asks €92"},
		"its bar code linked them":   {byWayOfA, shopA, "normal c 90: B asks €92"},
		"its own link was their tie": {strings.Replace(linked, ", same_as: b", "", 1), strings.Replace(shopA, "}", ", same_as: c}", 1), ""},
	} {
		t.Run(name, func(t *testing.T) {
			w := historytest.New(t, noon, c.others+c.a)
			m := open(t, w)
			site := strings.TrimSuffix(w.Plan().Target("a").Link, "/a")
			w.Must(w.Live.Apply(t.Context(), enginetest.File(t, "fetch: {host_interval: 0s}"+strings.ReplaceAll(c.others, "SITE", site))))
			m.round("", "normal b 92: A is no longer watched")
			m.round("", "")
			m.round("c=90 EUR", c.then)
		})
	}
}

func TestAVerdictWaitsForTheShopsThatAreDue(t *testing.T) {
	w := historytest.New(t, noon, linked+shopA)
	m := open(t, w)
	m.Scheduled = true
	w.Wait(time.Hour)
	m.round("a=93 EUR", "")
	w.Wait(3 * time.Second)
	m.round("b=94 EUR; c=96 EUR", "")
	w.Wait(time.Hour)
	m.round("b=80 EUR", "")
	w.Wait(3 * time.Minute)
	m.round("", "normal b 80: A asks €93")
}

func TestAShopThatShowsNoPriceWhileSoldOut(t *testing.T) {
	m := open(t, historytest.New(t, noon, linked+shopA))
	m.round("c=80 EUR", "normal c 80: A asks €89")
	m.round("c=gone", "normal a 89: C has sold out")
	m.round("c=80 EUR", "normal c 80: A asks €89")
}

func TestANewShopIsToldUnlessAllAreNew(t *testing.T) {
	for others, want := range map[string]string{"b=92 EUR; c=95 EUR": "", "b=92 EUR; c=95 EUR; b=92 EUR": "normal a 89: B asks €92"} {
		w := historytest.New(t, noon, linked+shopA)
		m := &market{w, cheapest.Comparer{Store: w.Store}, t}
		m.round(others, "")
		m.round("a=89 EUR", want)
	}
}

func TestShopsThatAreNamedAfterTheProductGoByTheirSites(t *testing.T) {
	m := open(t, historytest.New(t, noon, `defaults: {kind: product, name: Copper kettle}
targets:
  - {id: a, url: SITE/a, link: "https://www.alder.example/1"}
  - {id: b, url: SITE/b, name: Kettle, link: "https://birch.example/2"}
  - {id: c, url: SITE/c}
  - {id: apart, url: SITE/apart, same_as: none}`))
	m.round("b=80 EUR", "normal b 80: sold by birch.example; alder.example asks €89")
}

func TestComparisonsRestInProportionToTheShops(t *testing.T) {
	w := historytest.New(t, noon, linked+shopA)
	m := open(t, w)
	m.Scheduled = true
	compared := w.Now
	w.Show("b", pages.Offered(codes["b"], "80 EUR"))
	if events, err := m.Compare(t.Context(), w.Plan(), compared.Add(time.Millisecond)); len(events) > 0 || err != nil {
		t.Errorf("without a rest: %v (%v)", events, err)
	}
	m.round("", "normal b 80: A asks €89")
}

func TestPagesOfVariantsAreLinkedByACodeInCommon(t *testing.T) {
	const small, medium, large = "9521234500018", "9521234500025", "9521234500032"
	sizes := func(price int, codes ...string) string {
		var offers []string
		for _, code := range codes {
			offers = append(offers, fmt.Sprintf(`{"sku": %q, "name": %[1]q, "gtin": %[1]q, "price": %d, "priceCurrency": "EUR"}`, code, price))
		}
		return `<h1>Wool socks</h1><script type="application/ld+json">{"@type": "Product", "name": "Wool socks", "offers": [` +
			strings.Join(offers, ", ") + `]}</script>`
	}
	const plan = `
defaults: {kind: product}
targets: [{id: a, name: A, url: SITE/a}, {id: b, name: B, url: SITE/b}, {id: one, url: SITE/one}]
`
	historytest.Each(t, noon, plan, func(t *testing.T, w *historytest.World) {
		m := &market{w, cheapest.Comparer{Store: w.Store}, t}
		w.Show("a", sizes(12, small, medium))
		w.Show("b", sizes(14, large, medium))
		w.Show("one", sizes(5, medium))
		m.round("", "")
		w.Show("b", sizes(11, large, medium))
		m.round("", "normal b 11: A asks €12")
		if product, err := shops.Around(t.Context(), w.Store.Reader, w.Plan(), "a"); err != nil || len(product) != 2 || product[0].ID != "b" {
			t.Errorf("%d shops are around a, %v", len(product), err)
		}
	})
}
