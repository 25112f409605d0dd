package scan_test

import (
	"strings"
	"testing"
	"time"

	"plfm-radar/internal/store"
)

func (r *rig) curve(until time.Time) string {
	r.Helper()
	points, err := r.Store.Curve(r.Context(), store.SeriesID{Target: "p", Field: "price"}, time.Time{}, until)
	if err != nil {
		r.Fatal(err)
	}
	var values []string
	for _, p := range points {
		values = append(values, p.Value.String())
	}
	return strings.Join(values, " ")
}

func TestACorrectedFieldStartsANewSeries(t *testing.T) {
	watch := with(shop, `when: [{if: "new < lowest(30)", level: high}]`)
	onBoth(t, watch, func(r *rig) {
		r.scan("p", "<b>$9.99</b><u>$199</u>")
		before := r.now.Add(time.Millisecond)
		r.edit(strings.Replace(watch, "price: b", "price: u", 1))
		r.expect("p", "<b>$9.99</b><u>$199</u>", "")
		r.expect("p", "<b>$9.99</b><u>$198</u>", "high modified price 199>198")
		after := r.now.Add(time.Hour)
		if now, then := r.curve(after), r.curve(before); now != "199 198" || then != "9.99" {
			r.Errorf("the curve is %q, and was %q", now, then)
		}
		ends, err := r.Store.SeriesEnds(r.Context(), store.SeriesID{Target: "p", Field: "price"}, before, after)
		if err != nil || !ends.Held.IsNull() || ends.First.String() != "199" {
			r.Errorf("the span has %v, %v", ends, err)
		}
		if stored := count(r, r.Store.Points); stored != 3 {
			r.Errorf("%d points are stored", stored)
		}
	})
}

func TestWhichEditsContinueASeries(t *testing.T) {
	const page = "<b class=pay>$100</b><u>$5</u>"
	for name, c := range map[string]struct{ broken, old, edited, after, want string }{
		"reworded":                {"", "price: b", "price: .pay", page, "110 100"},
		"reworded as it moved":    {"", "price: b", "price: .pay", "<b class=pay>$90</b>", "110 100 90"},
		"repaired":                {"<s>x</s><i>a</i>", "price: b", "price: em", "<em>$90</em>", "110 100 90"},
		"another setting":         {"", "promo: i", "promo: u", "<b>$90</b>", "110 100 90"},
		"corrected with its kind": {"", "fields: {price: b", "kind: product, fields: {price: u", page, "5"},
		"corrected to a new part": {"", "price: b", "price: em", page + "<em>$7</em>", "7"},
		"another address":         {"", "SITE/p", "SITE/q", page, "300"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, shop)
			r.serve("/q", "<b>$300</b>")
			r.scan("p", "<b>$110</b>")
			r.scan("p", page)
			if c.broken != "" {
				r.scan("p", c.broken)
			}
			r.edit(strings.Replace(shop, c.old, c.edited, 1))
			r.scan("p", c.after)
			if got := r.curve(r.now.Add(time.Hour)); got != c.want {
				t.Errorf("the curve is %q, want %q", got, c.want)
			}
		})
	}
}
