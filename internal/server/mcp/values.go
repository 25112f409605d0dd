package mcp

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"plfm-radar/internal/history/values"
	"plfm-radar/internal/radar"
)

// glance is how many items of each list an answer about several targets has, so that one list cannot crowd out the rest.
const glance = 3

// errFull stops a stream of rows.
var errFull = errors.New("the answer is full")

type valuesQuery struct {
	Target string `json:"target,omitempty" jsonschema:"Only this target, by its id. Without it, each list shows its first 3 items."`
	Group  string `json:"group,omitempty" jsonschema:"Only the targets of the group with this id."`
	Paging
}

func (c call) values(ctx context.Context, in valuesQuery) (*answer, error) {
	out, err := in.answer()
	if err := cmp.Or(err, c.check(in.Target, in.Group)); err != nil {
		return nil, err
	}
	var ofTarget []values.Record
	err = values.Records(ctx, c.Store, c.Plan, values.Query{Target: in.Target, Group: in.Group}, func(record values.Record) error {
		if len(ofTarget) > 0 && ofTarget[0].Place().Target != record.Place().Target {
			in.list(out, ofTarget)
			ofTarget = nil
		}
		if out.full {
			return errFull
		}
		ofTarget = append(ofTarget, record)
		return nil
	})
	in.list(out, ofTarget)
	if errors.Is(err, errFull) {
		return out, nil
	}
	return out, err
}

// list adds one target's records: the top of a ranking first, or else the newest.
func (in valuesQuery) list(out *answer, records []values.Record) {
	slices.SortStableFunc(records, func(a, b values.Record) int {
		rankA, _ := a.Fields.Get(radar.FieldRank).Float()
		rankB, _ := b.Fields.Get(radar.FieldRank).Float()
		dateA, _ := a.Fields.Get(radar.FieldPublished).Time()
		dateB, _ := b.Fields.Get(radar.FieldPublished).Time()
		return cmp.Or(cmp.Compare(rankA, rankB), dateB.Compare(dateA))
	})
	for i, record := range records {
		if in.Target == "" && i == glance {
			out.add(map[string]any{"target": record.Place().Target, "items_left_out": len(records) - glance})
			return
		}
		if !out.add(record.Flat()) {
			return
		}
	}
}
