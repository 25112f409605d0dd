package importer

import "testing"

func TestATableBringsTargetPricesAndLinkedShops(t *testing.T) {
	r := newRig(t, "")
	result := r.take("id;URL;Target price (€);同款\n"+
		"a;https://a.example/1;1.299,50;kettle\nb;https://b.example/1;£80;kettle\nc;https://c.example/1;10%;\n", Options{})
	for id, want := range map[string]string{"a": "1299.5 EUR kettle", "b": "80 GBP kettle", "c": "  "} {
		target := r.Plan().Target(id)
		if got := target.Judging.Goal.Price.String() + " " + target.Judging.Goal.Currency + " " + target.SameAs; got != want {
			t.Errorf("%s has %q, want %q", id, got, want)
		}
	}
	mustHold(t, remarks(result), "is not an amount")
}
