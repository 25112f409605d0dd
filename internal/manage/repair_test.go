package manage_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"plfm-radar/internal/manage"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/managetest"
)

func TestARepairChangesATemplateOnlyIfThatHarmsNone(t *testing.T) {
	for name, c := range map[string]struct {
		// classes are those of the price on the pages of a, b and c when a is repaired. It was "price" on all.
		classes          [3]string
		template, mended string
		healthy          string
	}{
		"the others are well":     {[3]string{"amount", "price", "price"}, ".price", "[]", "abc"},
		"one other moved with it": {[3]string{"amount", "amount", "price"}, ".price", "[b]", "abc"},
		"one other moved apart":   {[3]string{"amount", "amount", "cost"}, ".price", "[b]", "ab"},
		"all moved":               {[3]string{"amount", "amount", "amount"}, "span.amount", "[b c]", "abc"},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, w, ids := t.Context(), managetest.New(t, ""), []string{"a", "b", "c"}
			w.Define(store.KindSettings, "templates: {shop: {fields: {price: {select: .price, required: true}}}}")
			for i, id := range ids {
				w.Define(target, "{id: "+id+", use: shop, url: SITE/"+id+"}")
				w.Read(id, managetest.Shop("price", 1899))
				w.Read(id, managetest.Shop(c.classes[i], 1899))
			}
			repair, err := w.Repair(ctx, owner, "a", manage.AskIfNeeded)
			w.Must(err)
			settings, err := w.Definition(ctx, owner, store.KindSettings, store.OriginWeb)
			w.Must(err)
			template := tree.Get(settings.Settings, "templates.shop.fields.price.select").String()
			if mended := fmt.Sprint(manage.IDs(repair.Mended)); template != c.template || mended != c.mended {
				t.Errorf("the template has %s, and %s are mended", template, mended)
			}
			if !w.Plan().Target("a").Rules.Fields[0].Required {
				t.Error("the field lost its other options")
			}
			for i, id := range ids {
				events := w.Read(id, managetest.Shop(c.classes[i], 999)).Events
				sawDrop := slices.ContainsFunc(events, func(e radar.Event) bool { return e.New.String() == "999" })
				healthy := w.Status(id).Health == radar.HealthOK
				if want := strings.Contains(c.healthy, id); sawDrop != want || healthy != want {
					t.Errorf("%s is %s, and saw the drop: %v", id, w.Status(id).Health, sawDrop)
				}
			}
		})
	}
}

func TestRepairingOneTermAsksAboutTheOthers(t *testing.T) {
	w := managetest.New(t, "")
	w.Define(target, `{id: q, url: "SITE/{term}", terms: [a, b], `+lampRules+`}`)
	w.Read("q:a", managetest.Shop("price", 1899))
	w.Read("q:b", managetest.Shop("price", 1899))
	w.Read("q:a", managetest.Shop("amount", 1899))
	_, err := w.Repair(t.Context(), owner, "q:a", manage.AskIfNeeded)
	if got := asked(t, err); !strings.HasPrefix(got, "q · b: will get the new selectors too") {
		t.Errorf("it asks %q", got)
	}
}

func TestAPartialRepairSaysWhatIsStillLost(t *testing.T) {
	w := managetest.New(t, "")
	w.Define(target, "{id: a, url: SITE/a, fields: {title: h1.name, price: .price}}")
	w.Read("a", `<h1 class="name">Desk lamp</h1><b class="price">$40</b>`)
	w.Read("a", `<h1 class="heading">Desk lamp</h1><p>Ask in store</p>`)
	repair, err := w.Repair(t.Context(), owner, "a", manage.AskIfNeeded)
	w.Must(err)
	const want = "Only partly mended. Not found on the new page: price. Pick it in the editor."
	if news, reads := repair.News().EN, repair.Fixes[0].Reads.Phrase().EN; news != want || reads != "Desk lamp" {
		t.Errorf("it reads %q and says %q", reads, news)
	}
}
