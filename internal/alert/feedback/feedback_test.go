package feedback

import (
	"strings"
	"testing"

	"plfm-radar/internal/store"
)

func TestATokenStandsForOneReactionToOneEvent(t *testing.T) {
	signer := Signer{"one installation"}
	token := signer.Token(Claim{12, store.Dismissed, ""})
	for _, want := range []Claim{{12, store.Dismissed, ""}, {12, store.Opened, "税务-2"}} {
		if got, ok := signer.Check(signer.Token(want)); got != want || !ok {
			t.Errorf("the token of %v stands for %v, %v", want, got, ok)
		}
	}
	for _, other := range []string{
		"", "12", token[:len(token)-1], "1" + token, strings.Replace(token, "-d-", "-o-", 1),
		strings.Replace(token, "-d-", "-d-6872-", 1), Signer{"another"}.Token(Claim{12, store.Dismissed, ""}),
	} {
		if _, ok := signer.Check(other); ok {
			t.Errorf("%q passes", other)
		}
	}
}
