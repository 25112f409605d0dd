package manage_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/managetest"
)

const chat = "{id: chat, type: webhook, url: SITE/chat}"

// latest has the target "a" scan a page, and returns its latest event.
func latest(w *managetest.World, page string) radar.Event {
	w.Read("a", page)
	events, err := w.Store.Browse(w.T.Context(), store.EventQuery{Targets: []string{"a"}, Limit: 1})
	w.Must(err)
	return append(events, radar.Event{})[0]
}

func dismiss(w *managetest.World, e radar.Event) *manage.Offer {
	w.Must(w.Feedback(w.T.Context(), managetest.Owner, e.ID, store.Dismissed))
	offer, err := w.Offer(w.T.Context(), managetest.Owner, e.ID)
	w.Must(err)
	return offer
}

func harbour(lines ...string) string {
	return "<h1>Harbour</h1><p>The office is beside the old customs house.</p><p>" + strings.Join(lines, "</p><p>") + "</p>"
}

func TestAFewDismissalsBringARuleThatStopsJustThose(t *testing.T) {
	const list = "kind: list, group: g, items: {select: li, fields: {title: a, url: a@href}}"
	titles := []string{"Dredging begins", "Ferry is late", "Ferry gets paint", "Night ferry ends", "Old ferry sold", "Ferry crew grows"}
	rows := func(titles ...string) (page string) {
		for i, title := range titles {
			page = fmt.Sprintf(`<li><a href="/%d">%s</a></li>`, i, title) + page
		}
		return page
	}
	fields := func(promo string, price int) string {
		return fmt.Sprintf(`<b class="promo">%s</b><b class="price">$%d</b>`, promo, price)
	}
	for name, c := range map[string]struct {
		settings string
		page     func(n int) string
		wanted   string
		asks     bool
	}{
		"a field": {"fields: {promo: .promo, price: .price}", func(n int) string { return fields(titles[n], 90) }, fields(titles[5], 89), false},
		"a price": {"fields: {promo: .promo, price: .price}", func(n int) string { return fields("a", 90+n) }, fields("b", 95), true},
		"a line":  {"kind: page", func(n int) string { return harbour(fmt.Sprint("Boats out: ", n)) }, harbour("Boats out: none today"), false},
		"a line with a price": {
			"kind: page", func(n int) string { return harbour(fmt.Sprintf("Mooring $%d0", n+1)) }, harbour("Mooring $70", "Closed on Friday"), true,
		},
		"a keyword": {list, func(n int) string { return rows(titles[:n+1]...) }, rows(append(slices.Clone(titles), "Ferry hits crane")...), false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := managetest.New(t, "")
			w.Define(store.KindChannel, chat)
			w.Define(store.KindGroup, "{id: g, keywords: [ferry, crane]}")
			w.Define(store.KindTarget, "{id: a, url: SITE/a, "+c.settings+"}")
			w.Read("a", c.page(0))
			unmarked := latest(w, c.page(1))
			var e radar.Event
			var offer *manage.Offer
			for n := 2; n <= 4; n++ {
				e = latest(w, c.page(n))
				if offer = dismiss(w, e); (offer != nil) != (n == 4) {
					t.Fatalf("after %d dismissals the offer is %v", n-1, offer)
				}
			}
			trial, err := w.TryOffer(t.Context(), managetest.Owner, offer)
			w.Must(err)
			if s := trial.Stopped; len(s) != 4 || !s[0].Dismissed || s[3].Dismissed || s[3].ID != unmarked.ID {
				t.Errorf("it would have stopped %+v", s)
			}
			_, err = w.TakeOffer(t.Context(), managetest.Owner, e.ID, manage.AskIfNeeded)
			if asked := errors.As(err, new(manage.Question)); asked != c.asks {
				t.Fatalf("taking it gave %v", err)
			} else if asked {
				_, err = w.TakeOffer(t.Context(), managetest.Owner, e.ID, manage.Confirmed)
			}
			w.Must(err)
			if again := dismiss(w, e); again != nil {
				t.Error("the rule is offered again")
			}
			if next := latest(w, c.page(5)); next.ID == e.ID || next.Level != radar.Low {
				t.Errorf("the next of its sort is %s: %s", next.Level, next.Reason.EN)
			}
			if other := latest(w, c.wanted); other.Level == radar.Low {
				t.Errorf("another change is low: %s", other.Reason.EN)
			}
		})
	}
}

func TestATargetOfTheFileGetsTheLinesToAdd(t *testing.T) {
	w := managetest.New(t, "targets: [{id: a, url: SITE/a, when: [{if: restock, level: high}], overrule: [{kind: age}]}]")
	w.Define(store.KindChannel, chat)
	var offer *manage.Offer
	w.Read("a", harbour("Boats out: 0"))
	for n := range 3 {
		offer = dismiss(w, latest(w, harbour(fmt.Sprint("Boats out: ", n+1))))
	}
	trial, err := w.TryOffer(t.Context(), managetest.Owner, offer)
	if err != nil || len(trial.Stopped) != 3 || !strings.Contains(offer.Line, "restock") || !strings.Contains(offer.Line, "Boats out: …") {
		t.Errorf("it offers %s, which stops %d (%v)", offer.Line, len(trial.Stopped), err)
	}
	if len(w.Plan().Target("a").Judging.When) != 1 {
		t.Error("the backtest changed the plan in force")
	}
	err = w.Overrule(t.Context(), managetest.Owner, manage.Overruling{Target: "a", Belief: radar.Belief{Kind: radar.SameRow}})
	if line, _ := errors.AsType[manage.FileLine](err); line.Line != `overrule: [{"kind":"age"},{"kind":"same_row"}]` {
		t.Errorf("overruling gave %v", err)
	}
}

func TestOverrulingAnEventAlertsOnItsLikeUntilItIsTakenBack(t *testing.T) {
	w := managetest.New(t, "")
	w.Define(store.KindTarget, "{id: a, url: SITE/a}")
	page := func(votes, views int) string {
		return harbour(fmt.Sprint(votes, " votes for the bridge"), fmt.Sprint("Views: ", views))
	}
	w.Read("a", page(10, 500))
	muted := latest(w, page(11, 500))
	o := manage.Overruling{Target: "a", Event: muted.ID}
	w.Must(w.Overrule(t.Context(), managetest.Owner, o))
	levels := []radar.Level{muted.Level, latest(w, page(12, 500)).Level, latest(w, page(12, 510)).Level}
	o.Undo = true
	w.Must(w.Overrule(t.Context(), managetest.Owner, o))
	if levels = append(levels, latest(w, page(13, 510)).Level); fmt.Sprint(levels) != "[low normal low low]" {
		t.Errorf("the levels are %v", levels)
	}
	if err := w.Overrule(t.Context(), managetest.Owner, o); manage.ReasonOf(err) != manage.Unfit {
		t.Errorf("taking it back twice gave %v", err)
	}
}
