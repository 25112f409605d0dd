package config

import (
	"cmp"
	"context"
	"slices"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Circles tells which groups are kept from one another: those that different people see or may change.
// What one circle watches must not alter what another is told. Without members of some groups only, there is one circle.
type Circles struct{ members []radar.User }

// Circle is equal for all that the same people see and may change. It has a byte for each kind of member.
type Circle string

// ReadCircles returns them as the accounts stand.
func ReadCircles(ctx context.Context, r store.Reader) (Circles, error) {
	members, err := r.ConfinedUsers(ctx)
	slices.SortFunc(members, func(a, b radar.User) int { return slices.Compare(a.Groups, b.Groups) })
	sameGroups := func(a, b radar.User) bool { return slices.Equal(a.Groups, b.Groups) }
	return Circles{slices.CompactFunc(members, sameGroups)}, err
}

// OfGroups returns the circle of what belongs to some groups.
func (c Circles) OfGroups(groups ...string) Circle {
	shares := make([]byte, len(c.members))
	for i, member := range c.members {
		shares[i] = byte(ShareOf(member, groups))
	}
	return Circle(shares)
}

// Of returns a target's circle, which is the same in every user's plan.
func (c Circles) Of(t *Target) Circle {
	if len(c.members) == 0 {
		return ""
	}
	if t.whole != nil {
		t = t.whole
	}
	return c.OfGroups(t.GroupIDs()...)
}

// WhyApart says why a shop is not compared with the one that its `same_as` names. It is zero if it is.
func (c Circles) WhyApart(t, other *Target) radar.Phrase {
	if c.Of(t) == c.Of(other) {
		return radar.Phrase{}
	}
	return radar.Say("%s cannot be compared with %s, since different people see or may change them; put both in the same groups",
		"%s 无法与 %s 比价，因为能查看或修改它们的人不同；请把两者放进相同的分组", t.Name, other.Name)
}

// Joins reports whether what some groups watch counts for a group: it is among them, or in the circle of one.
func (c Circles) Joins(group string, others []string) bool {
	own := c.OfGroups(group)
	return slices.ContainsFunc(others, func(other string) bool { return c.OfGroups(other) == own })
}

// FirstCopy returns the earliest copy of an item that makes it a repost for all of some groups; its ID is 0 if there is none.
// A copy that only another circle watches makes no repost. With one circle, its ID alone is set.
func (c Circles) FirstCopy(ctx context.Context, r store.Reader, plan *Plan, item store.Item, groups ...string) (store.Item, error) {
	if item.RepostOf == 0 || len(c.members) == 0 {
		return store.Item{ID: item.RepostOf}, nil
	}
	copies, err := r.EarlierCopies(ctx, item)
	for _, earlier := range copies {
		isKeptFrom := func(group string) bool { return c.Keeps(plan.Target(earlier.Target), group) }
		if !slices.ContainsFunc(groups, isKeptFrom) {
			return earlier, err
		}
	}
	return store.Item{}, err
}

// Keeps reports whether a target is outside a group's circle. One that has left the plan is nil, and counts as ungrouped.
func (c Circles) Keeps(t *Target, group string) bool {
	groups := []string{""}
	if t != nil {
		groups = cmp.Or(t.whole, t).GroupIDs()
	}
	return !c.Joins(group, groups)
}
