package config

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/tidwall/btree"

	"plfm-radar/internal/radar"

	"plfm-radar/internal/store"
)

// facet is something by which targets are found.
type facet uint8

const (
	byDefinition facet = iota
	byAddress
	byRequest
	byRules
	byGroup
	byChannel
	byTemplate
	// byStream has the targets that read one, all under the empty value.
	byStream
	// bySameAs has those that name another, under its id and under the empty value.
	bySameAs
	byProductName
	// byGoal has those with a target price, all under the empty value.
	byGoal
)

// listing files a target under one value of a facet.
type listing struct {
	facet  facet
	value  string
	target *Target
}

func (a listing) less(b listing) bool {
	if a.facet != b.facet {
		return a.facet < b.facet
	}
	if order := strings.Compare(a.value, b.value); order != 0 {
		return order < 0
	}
	// One without a target marks where a value starts.
	return b.target != nil && (a.target == nil || InOrder(a.target, b.target) < 0)
}

// InOrder compares targets by their places in the plan.
func InOrder(a, b *Target) int {
	if order := cmp.Compare(a.definition.Position, b.definition.Position); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(a.definition.Name, b.definition.Name), cmp.Compare(a.term, b.term))
}

func listingsOf(t *Target) iter.Seq[listing] {
	return func(yield func(listing) bool) {
		all := append(make([]listing, 0, 8),
			listing{byDefinition, DefinitionOf(t.ID), t}, listing{byAddress, t.Request.URL.Reveal(), t},
			listing{byRequest, t.RequestKey, t}, listing{byRules, t.key, t})
		for _, g := range t.Groups {
			all = append(all, listing{byGroup, g.ID, t})
		}
		for _, ch := range t.channels {
			all = append(all, listing{byChannel, ch.ID, t})
		}
		if t.Template != "" {
			all = append(all, listing{byTemplate, t.Template, t})
		}
		if t.Push != nil && t.Push.Stream.Key != "" {
			all = append(all, listing{byStream, "", t})
		}
		if t.SameAs != "" && t.SameAs != Apart {
			all = append(all, listing{bySameAs, "", t}, listing{bySameAs, t.SameAs, t})
		}
		if t.kind == radar.KindProduct {
			all = append(all, listing{byProductName, t.Name, t})
		}
		if !t.Judging.Goal.Price.IsNull() {
			all = append(all, listing{byGoal, "", t})
		}
		slices.Values(all)(yield)
	}
}

// index holds a plan's targets. A copy shares the tree, and a change to it costs the path to one leaf.
type index struct {
	tree  *btree.BTreeG[listing]
	count int
	// inOrder is all the targets, once someone has asked for them.
	inOrder func() []*Target
	// digests holds that of each group's members, once someone has asked for it.
	digests map[string]*atomic.Pointer[string]
	// only, in the plan of one user, holds the targets that they see, each with what they see of it.
	only map[*Target]*Target
}

func newIndex() *index { return (&index{tree: btree.NewBTreeG(listing.less)}).copy() }

func (x *index) copy() *index {
	next := &index{tree: x.tree.Copy(), count: x.count, digests: x.digests}
	next.inOrder = sync.OnceValue(next.sorted)
	return next
}

func (x *index) sorted() []*Target {
	targets := make([]*Target, 0, x.count)
	x.tree.Scan(func(l listing) bool {
		if l.facet == byDefinition {
			targets = append(targets, l.target)
		}
		return l.facet == byDefinition
	})
	slices.SortFunc(targets, InOrder)
	return targets
}

func (x *index) add(t *Target) {
	x.count++
	for l := range listingsOf(t) {
		x.tree.Set(l)
	}
}

func (x *index) remove(t *Target) {
	x.count--
	for l := range listingsOf(t) {
		x.tree.Delete(l)
	}
}

// forgetDigests is for groups whose members have changed.
func (x *index) forgetDigests(groups []string) {
	digests := make(map[string]*atomic.Pointer[string], len(x.digests))
	maps.Copy(digests, x.digests)
	for _, id := range groups {
		digests[id] = new(atomic.Pointer[string])
	}
	x.digests = digests
}

// each visits the targets under a value in the plan's order, until visit returns false. It must not use the index.
func (x *index) each(f facet, value string, visit func(*Target) bool) {
	x.tree.Ascend(listing{facet: f, value: value}, func(l listing) bool {
		if l.facet != f || l.value != value {
			return false
		}
		if x.only == nil {
			return visit(l.target)
		}
		return x.only[l.target] == nil || visit(x.only[l.target])
	})
}

func (x *index) all(f facet, value string) (targets []*Target) {
	x.each(f, value, func(t *Target) bool {
		targets = append(targets, t)
		return true
	})
	return targets
}

func (x *index) find(f facet, value string, wanted func(*Target) bool) (found *Target) {
	x.each(f, value, func(t *Target) bool {
		if wanted(t) {
			found = t
		}
		return found == nil
	})
	return found
}

func (x *index) first(f facet, value string) *Target {
	return x.find(f, value, func(*Target) bool { return true })
}

// Targets returns them all, in the order in which they were defined. The caller must not change the slice.
func (p *Plan) Targets() []*Target { return p.targets.inOrder() }

// Count is the number of targets, which costs less than listing them.
func (p *Plan) Count() int { return p.targets.count }

// Target returns the target with an id, or nil.
func (p *Plan) Target(id string) *Target {
	return p.targets.find(byDefinition, DefinitionOf(id), func(t *Target) bool { return t.ID == id })
}

// Named returns the target with an id, or those of all the terms of the search with that id.
func (p *Plan) Named(id string) []*Target {
	if t := p.Target(id); t != nil {
		return []*Target{t}
	}
	return p.targets.all(byDefinition, id)
}

// Watching returns a target that reads an address, or nil.
func (p *Plan) Watching(address string) *Target { return p.targets.first(byAddress, address) }

// Shared reports whether another target makes the same request as t.
func (p *Plan) Shared(t *Target) bool {
	return p.targets.find(byRequest, t.RequestKey, func(other *Target) bool { return other.ID != t.ID }) != nil
}

// Requesting returns the targets that make the request with a key.
func (p *Plan) Requesting(key string) []*Target { return p.targets.all(byRequest, key) }

// FirstRequesting returns the first of the targets that make the same request as t.
func (p *Plan) FirstRequesting(t *Target) *Target {
	return cmp.Or(p.targets.first(byRequest, t.RequestKey), t)
}

// Using returns the targets of a template.
func (p *Plan) Using(template string) []*Target { return p.targets.all(byTemplate, template) }

// Streaming returns the targets that read a Redis stream.
func (p *Plan) Streaming() []*Target { return p.targets.all(byStream, "") }

// Linking returns the targets that have a `same_as`.
func (p *Plan) Linking() []*Target { return p.targets.all(bySameAs, "") }

// LinkingTo returns the targets whose `same_as` is an id.
func (p *Plan) LinkingTo(id string) []*Target { return p.targets.all(bySameAs, id) }

// HasGoals reports whether any target has a `target_price`.
func (p *Plan) HasGoals() bool { return p.targets.first(byGoal, "") != nil }

// Members returns the targets of a group.
func (p *Plan) Members(g *Group) []*Target { return p.targets.all(byGroup, g.ID) }

// HasMembers reports whether a group has any target.
func (p *Plan) HasMembers(g *Group) bool { return p.targets.first(byGroup, g.ID) != nil }

// MembersDigest differs whenever other targets belong to a group.
func (p *Plan) MembersDigest(g *Group) string {
	kept := cmp.Or(p.targets.digests[g.ID], new(atomic.Pointer[string]))
	if kept.Load() == nil {
		var ids []string
		for _, t := range p.Members(g) {
			ids = append(ids, t.ID)
		}
		slices.Sort(ids)
		kept.Store(new(fingerprint(ids...)))
	}
	return *kept.Load()
}

// definition returns what a part of the plan was compiled from, or nil.
func (p *Plan) definition(kind store.DefinitionKind, name string) *store.Definition {
	if kind != store.KindTarget {
		return p.basis.definitions[key{kind, name}]
	}
	if t := p.targets.first(byDefinition, name); t != nil {
		return t.definition
	}
	return nil
}
