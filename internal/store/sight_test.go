package store_test

import (
	"testing"

	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

func TestATableThatIsNotListedIsClosedToMembersAndViewers(t *testing.T) {
	s, ctx := storetest.SQLite(t), t.Context()
	member, err := s.SightOf(ctx, []string{"tax"}, nil, func(string) (found, member bool) { return false, false })
	if err != nil {
		t.Fatal(err)
	}
	for name, sight := range map[string]*store.Sight{"member": member, "viewer": store.SightOfAll(), "admin": nil} {
		r := s.For(1, sight)
		_, definitions := r.Definitions(ctx)
		_, _, reply := r.LatestReply(ctx, 1, false)
		_, letter := r.Letter(ctx, 1)
		for _, err := range []error{definitions, reply, letter} {
			if refused := err != nil; refused != (sight != nil) {
				t.Errorf("the %s got %v", name, err)
			}
		}
		if _, err := r.Statuses(ctx); err != nil {
			t.Errorf("the %s got %v", name, err)
		}
	}
}
