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

func TestATargetPriceThatIsNotTakenIsPointedOut(t *testing.T) {
	r := newRig(t, "")
	const rows = "URL,Target price\nhttps://a.example/1,86\nhttps://b.example/1,"
	r.take(rows+"50\n", Options{})
	again := r.take(rows+"45\n", Options{})
	mustHold(t, remarks(again), "does not take the target price 45")
	if notes := again.Entries[0].Notes; len(notes) > 0 {
		t.Errorf("the unchanged row has %v", notes)
	}
}
