package describe

import "testing"

func TestAChangeOfSpacingAloneCanBeSeen(t *testing.T) {
	for _, c := range []struct{ old, fresh, want string }{
		{"a:\n    on: 1", "a:\n  on: 1", "····on:·1 → ··on:·1"},
		{"Ann\tx", "Ann\t\tx", "Ann⇥x → Ann⇥⇥x"},
		{"on: 1", "on: 2", "on: 1 → on: 2"},
	} {
		change := Change{Old: c.old, New: c.fresh}
		change.mark(1)
		if got := Plain(change.Passages[0]); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
