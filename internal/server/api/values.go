package api

import (
	"context"
	"encoding/base64"
	"errors"
	"strings"

	"plfm-radar/internal/history/values"
	"plfm-radar/internal/radar"
)

func (s *server) valueRoutes() {
	op := route("GET /values", "list-values", "List what stands now: a flat record for each target, or for each of its items")
	kept := &values.Kept{}
	answer(s, op, func(ctx context.Context, in *valuesQuery) (page[radar.Fields], error) { return s.values(ctx, in, kept) })
}

type valuesQuery struct {
	Target string `query:"target" doc:"Only this target."`
	Group  string `query:"group" doc:"Only the targets of this group."`
	Cursor string `query:"cursor" doc:"The next of the page before."`
	Limit  int    `query:"limit" default:"50" minimum:"1" maximum:"500"`
}

var errPageFull = errors.New("the page is full")

func (s *server) values(ctx context.Context, in *valuesQuery, kept *values.Kept) (out page[radar.Fields], err error) {
	view := s.view(ctx)
	plan, q := view.Plan, values.Query{Target: in.Target, Group: in.Group}
	if view.User.SeesSecrets() { // a viewer reads another text of the same list
		q.Kept = kept
	}
	cursor, err := base64.RawURLEncoding.DecodeString(in.Cursor)
	var isPlace bool
	q.After.Target, q.After.Item, isPlace = strings.Cut(string(cursor), "\n")
	switch {
	case in.Cursor != "" && (err != nil || !isPlace):
		return out, invalid("query.cursor",
			radar.Say("expected the next of the page before", "应填写上一页的 next"))
	case in.Target != "" && len(plan.Named(in.Target)) == 0:
		return out, missing("target", in.Target)
	case plan.Group(in.Group) == nil:
		return out, missing("group", in.Group)
	}
	out.Data = []radar.Fields{}
	var last values.Place
	err = values.Records(ctx, view.Store, plan, q, func(record values.Record) error {
		if len(out.Data) == in.Limit {
			return errPageFull
		}
		out.Data, last = append(out.Data, record.Flat()), record.Place()
		return nil
	})
	if errors.Is(err, errPageFull) {
		out.Next = new(base64.RawURLEncoding.EncodeToString([]byte(last.Target + "\n" + last.Item)))
		return out, nil
	}
	return out, err
}
