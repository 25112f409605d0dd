package api

import (
	"context"

	"plfm-radar/internal/history/matches"
	"plfm-radar/internal/server/access"
	"plfm-radar/internal/store"
)

// Matched is what keywords match already, and so will never announce.
type Matched struct {
	Matches *matches.Matches `json:"matches,omitempty" doc:"What the keywords already match. Absent where none apply."`
}

func (s *server) matchesRoutes() {
	for _, kind := range []store.DefinitionKind{store.KindTarget, store.KindGroup} {
		name := string(kind)
		op := route("GET /"+name+"s/{id}/matches", "get-"+name+"-matches", "List the current rows of a "+name+" that match keywords")
		answer(s, op, func(ctx context.Context, in *Named) (Matched, error) {
			found, err := s.manage.Matching(ctx, access.User(ctx), kind, in.ID)
			return Matched{found}, err
		})
	}
}
