package feedback

import (
	"strings"
	"testing"

	"plfm-radar/internal/store"
)

func TestATokenStandsForOneReactionToOneEvent(t *testing.T) {
	signer := Signer{"one installation"}
	token := signer.Token(12, store.Dismissed)
	if event, kind, ok := signer.Check(token); event != 12 || kind != store.Dismissed || !ok {
		t.Errorf("%s stands for %d, %s, %v", token, event, kind, ok)
	}
	for _, other := range []string{
		"", "12", token[:len(token)-1], "1" + token, strings.Replace(token, "-d-", "-o-", 1), Signer{"another"}.Token(12, store.Dismissed),
	} {
		if _, _, ok := signer.Check(other); ok {
			t.Errorf("%q passes", other)
		}
	}
}
