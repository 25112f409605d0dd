package diff

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"plfm-radar/internal/radar"
)

// apron reads "19 S:19 M:24!" as a product shown at 19 with two sizes, of which M is sold out.
func apron(text string) radar.Snapshot {
	record := func(price string, inStock bool) radar.Record {
		amount, _ := strconv.Atoi(price)
		return radar.Record{Fields: radar.Fields{
			{Name: radar.FieldPrice, Value: radar.Int(int64(amount))}, {Name: radar.FieldInStock, Value: radar.Bool(inStock)},
		}}
	}
	parts := strings.Fields(text)
	s := radar.Snapshot{Record: record(parts[0], len(parts) == 1 || strings.Count(text, "!") < len(parts)-1)}
	for _, part := range parts[1:] {
		size, price, _ := strings.Cut(part, ":")
		item := radar.Item{Key: size, Record: record(strings.TrimSuffix(price, "!"), !strings.HasSuffix(price, "!"))}
		item.Fields.Set(radar.FieldTitle, radar.Text(size))
		s.Items = append(s.Items, item)
	}
	return s
}

func TestVariantsOfAProduct(t *testing.T) {
	traits := map[string]radar.Trait{radar.FieldPrice: {Type: radar.TypePrice}, radar.FieldInStock: {Type: radar.TypeStock}}
	rules := Rules{Shape: radar.Shape{Kind: radar.KindProduct, Fields: traits, ItemFields: traits}}
	for name, c := range map[string]struct{ old, fresh, price, events string }{
		"the shown size sells out":   {"19 S:19 L:29", "29 S:19! L:29", "19", "S(S) in_stock true>false"},
		"a cheaper size is back":     {"29 S:19! L:29", "19 S:19 L:29", "29", "S(S) in_stock false>true"},
		"another size is shown":      {"19 S:19 L:29", "29 S:19 L:29", "19", ""},
		"another size is reduced":    {"19 S:19! L:29", "25 S:19! L:25", "19", "L(L) price 29>25"},
		"the shown size is reduced":  {"19 S:19 L:29", "15 S:15 L:29", "15", "(S) price 19>15"},
		"it is reduced and sold out": {"19 S:19 L:29", "29 S:15! L:29", "15", "(S) price 19>15, S(S) in_stock true>false"},
		"all sizes are reduced":      {"19 S:19 L:19", "15 S:15 L:15", "15", "() price 19>15"},
		"each by its own amount":     {"19 S:19 L:29", "15 S:15 L:23", "15", "(S) price 19>15, L(L) price 29>23"},
		"a sale that markup lacks":   {"19 S:19 L:29", "15 S:19 L:29", "15", "() price 19>15"},
		"the first size is back":     {"19 S:19! L:29!", "29 S:19! L:29", "19", "(L) in_stock false>true"},
		"the last size sells out":    {"19 S:19 L:29!", "19 S:19! L:29!", "19", "() in_stock true>false"},
		"a sold-out size is dropped": {"19 S:19 M:24 L:29", "24 M:24 L:29", "24", "S(S) removed"},
		"only one size is left":      {"19 S:19 L:29", "29", "29", ""},
		"the sizes are first read":   {"29", "19 S:19 L:29", "29", ""},
	} {
		result := Compare(apron(c.old), apron(c.fresh), rules)
		var events []string
		for _, e := range result.Events {
			what := fmt.Sprintf("%s %s>%s", e.Field, e.Old, e.New)
			if e.IsWholeItem() {
				what = string(e.Type)
			}
			events = append(events, fmt.Sprintf("%s(%s) %s", e.Item, e.Title, what))
		}
		if got, price := strings.Join(events, ", "), result.Next.Fields.Get(radar.FieldPrice); got != c.events || price.String() != c.price {
			t.Errorf("%s: got %q at %s, want %q at %s", name, got, price, c.events, c.price)
		}
	}
}

func TestVariantsAreKnownAfterAGapAndUnderNewCodes(t *testing.T) {
	traits := map[string]radar.Trait{radar.FieldPrice: {Type: radar.TypePrice}, radar.FieldInStock: {Type: radar.TypeStock}}
	rules := Rules{Shape: radar.Shape{Kind: radar.KindProduct, Fields: traits, ItemFields: traits}}
	for steps, want := range map[string]string{
		"19 S:19 L:29!, 19 S:19 L:29!, 19 S:19 L:29": "L in_stock true",
		"19 S:19 L:29!, 19, 19, 19 S:19 L:29!":       "",
		"19 S:19 L:29!, 19, 19, 19 S:19 L:29":        "L in_stock true",
		"19 S:19 L:29, 19, 19 S:19 L:25":             "L price 25",
		"19 S:19 L:29, 19, 15, 15 S:15 L:29":         " price 15",
		"19 S:19 L:19, 19, 15 S:15 L:15":             " price 15",
	} {
		var state radar.Snapshot
		var got []string
		for i, step := range strings.Split(steps, ", ") {
			fresh := apron(step)
			for j := range fresh.Items {
				fresh.Items[j].Key += strconv.Itoa(i)
			}
			if i == 0 {
				state = fresh
				continue
			}
			result := Compare(state, fresh, rules)
			for _, e := range result.Events {
				got = append(got, fmt.Sprintf("%s %s %s", e.Title, e.Field, e.New))
			}
			state = result.Next
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%s: got %q, want %q", steps, got, want)
		}
	}
}

func TestAProductsEventHasTheOfferOfTheVariantsThatMoved(t *testing.T) {
	traits := map[string]radar.Trait{radar.FieldPrice: {Type: radar.TypePrice}, radar.FieldInStock: {Type: radar.TypeStock}}
	rules := Rules{Shape: radar.Shape{Kind: radar.KindProduct, Fields: traits, ItemFields: traits}}
	for _, c := range []struct {
		old, fresh string
		want       radar.Offer
	}{
		{"19 S:19! L:29!", "29 S:19! L:29", radar.Offer{Price: radar.Int(29)}},
		{"19 S:19! M:24! L:29!", "24 S:19! M:24 L:29", radar.Offer{Price: radar.Int(24)}},
		{"19 S:19! L:29", "15 S:15! L:29", radar.Offer{InStock: radar.Bool(false)}},
		{"19 S:19 M:19! L:29", "15 S:15 M:15! L:29", radar.Offer{InStock: radar.Bool(true)}},
	} {
		events := Compare(apron(c.old), apron(c.fresh), rules).Events
		if len(events) != 1 || !events[0].Offer.Price.Equal(c.want.Price) || !events[0].Offer.InStock.Equal(c.want.InStock) {
			t.Errorf("%s to %s: got %+v", c.old, c.fresh, events)
		}
	}
}

func TestWhatAnUpgradeAddsMakesNoEvent(t *testing.T) {
	before := radar.Shape{Kind: radar.KindProduct, Fields: map[string]radar.Trait{radar.FieldPrice: {Type: radar.TypePrice}}}
	after := radar.Shape{Kind: radar.KindProduct, ItemFields: before.Fields, Fields: map[string]radar.Trait{
		radar.FieldPrice: {Type: radar.TypePrice}, radar.FieldPromo: {},
	}}
	fresh := apron("15 S:15 L:25")
	fresh.Fields.Set(radar.FieldPromo, radar.Text("Free mug"))
	events := Compare(apron("19 S:19 L:29"), fresh, Rules{Shape: after, Edit: Edit{}.Gaining(before, after)}).Events
	if len(events) != 1 || events[0].Item != "" || events[0].Field != radar.FieldPrice {
		t.Errorf("got %+v", events)
	}
}
