package config

import (
	"maps"
	"slices"
	"sync"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// For returns the plan as a user sees it: their groups, with those groups' targets and channels, and nothing that names
// another. A viewer's has no requests. It is for reading alone, and costs as much as the user has targets.
func (p *Plan) For(user radar.User) *Plan {
	if user.AllGroups && user.SeesSecrets() {
		return p
	}
	seen := *p
	targets := p.Targets()
	if !user.AllGroups {
		targets = seen.keepGroups(user)
		notTheirs := func(ch *Channel) bool { return p.channelShare(user, ch) == NotTheirs }
		seen.Channels = slices.DeleteFunc(slices.Clone(p.Channels), notTheirs)
		seen.HealthChannels = slices.DeleteFunc(slices.Clone(p.HealthChannels), notTheirs)
		for _, ch := range seen.Channels {
			seen.channels[ch.ID] = ch
		}
		seen.Templates = p.TemplatesFor(user)
	}
	index := *p.targets
	index.only = make(map[*Target]*Target, len(targets))
	ids := make(map[string]bool, len(targets))
	for _, t := range targets {
		ids[t.ID] = true
	}
	for _, t := range targets {
		own := *t
		own.whole = t
		own.Groups = slices.DeleteFunc(slices.Clone(t.Groups), func(g *Group) bool { return seen.groups[g.ID] != g })
		if !ids[t.SameAs] && p.Target(t.SameAs) != nil {
			own.SameAs = ""
		}
		if !user.SeesSecrets() {
			own.concealRequest()
		}
		index.only[t] = &own
	}
	index.count = len(index.only)
	index.inOrder = sync.OnceValue(func() []*Target { return slices.SortedFunc(maps.Values(index.only), InOrder) })
	seen.targets = &index
	return &seen
}

// keepGroups drops from a copy of a plan the groups that are not a user's, and returns their targets.
func (p *Plan) keepGroups(user radar.User) (targets []*Target) {
	p.Ungrouped = &Group{Daily: p.Ungrouped.Daily, Weekly: p.Ungrouped.Weekly}
	p.Groups = slices.DeleteFunc(slices.Clone(p.Groups), func(g *Group) bool { return !user.Sees(g.ID) })
	p.groups, p.channels, p.titles = map[string]*Group{"": p.Ungrouped}, map[string]*Channel{}, &titles{}
	for _, g := range p.Groups {
		p.groups[g.ID] = g
		targets = append(targets, p.Members(g)...)
	}
	return targets
}

// Readers stands for who reads a channel: the members of the groups that own it, or else people of all groups.
func (ch *Channel) Readers() radar.User {
	return radar.User{Role: radar.Editor, AllGroups: len(ch.Groups) == 0, Groups: ch.Groups}
}

// RecallFrom lets the plan of a member of some groups name the removed targets that they see.
func (p *Plan) RecallFrom(whole *Plan, sees func(target string) bool) {
	whole.titles.byKey.Range(func(k, title any) bool {
		if k := k.(key); k.kind == store.KindTarget && sees(k.name) {
			p.titles.byKey.Store(k, title)
		}
		return true
	})
}
