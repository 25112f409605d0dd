package config

import (
	"maps"
	"slices"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Share is how much of a target, group or channel belongs to a user's groups.
type Share int

// What is only partly theirs is shared with others, who would be affected by a change.
const (
	NotTheirs Share = iota
	PartlyTheirs
	AllTheirs
)

// ShareOf returns the user's share of something that belongs to some groups.
func ShareOf(user radar.User, groups []string) Share {
	switch {
	case user.AllGroups:
		return AllTheirs
	case !slices.ContainsFunc(groups, user.Sees):
		return NotTheirs
	case slices.ContainsFunc(groups, func(id string) bool { return !user.Sees(id) }):
		return PartlyTheirs
	default:
		return AllTheirs
	}
}

// GroupIDs returns those of the target's groups: the empty one, if it names none.
func (t *Target) GroupIDs() []string {
	ids := make([]string, len(t.Groups))
	for i, g := range t.Groups {
		ids[i] = g.ID
	}
	return ids
}

// Share returns how much of the target is a user's.
func (t *Target) Share(user radar.User) Share { return ShareOf(user, t.GroupIDs()) }

// Share returns how much of a target, search, group or channel is a user's. What does not exist is not theirs.
func (p *Plan) Share(user radar.User, kind store.DefinitionKind, id string) Share {
	switch kind {
	case store.KindTarget:
		if named := p.Named(id); len(named) > 0 {
			return named[0].Share(user)
		}
	case store.KindGroup:
		if p.groups[id] != nil {
			return ShareOf(user, []string{id})
		}
	case store.KindChannel:
		if ch := p.channels[id]; ch != nil {
			return p.channelShare(user, ch)
		}
	}
	return NotTheirs
}

// Audience returns the ids of the groups that own a channel or send through it.
// The empty one is among them if the channel is for everyone.
func (p *Plan) Audience(ch *Channel) []string {
	audience := slices.Clone(ch.Groups)
	if len(ch.Groups) == 0 || slices.Contains(p.HealthChannels, ch) || p.isDefault(ch) {
		audience = append(audience, "")
	}
	for _, g := range p.Groups {
		if slices.Contains(g.Channels, ch) {
			audience = append(audience, g.ID)
		}
	}
	return audience
}

// Hears reports whether one channel may be told that another fails: some group has both, or the first is nobody's in particular.
func (p *Plan) Hears(listener, failing *Channel) bool {
	if len(listener.Groups)+len(failing.Groups) == 0 || slices.Contains(p.HealthChannels, listener) {
		return true
	}
	groups := slices.DeleteFunc(p.Audience(listener), func(id string) bool { return id == "" })
	concerned := p.Audience(failing)
	return len(groups) == 0 || slices.ContainsFunc(groups, func(id string) bool { return slices.Contains(concerned, id) })
}

// isDefault reports whether a new target takes the channel from the defaults.
func (p *Plan) isDefault(ch *Channel) bool {
	named := valueOf(member(inherit(p.basis.settings, mapping()), "channels"))
	id := radar.Text(ch.ID)
	return named.Equal(id) || slices.ContainsFunc(named.List(), id.Equal)
}

// channelShare goes by whose alerts the channel gets. That a shared target names it opens it to no other target.
func (p *Plan) channelShare(user radar.User, ch *Channel) Share {
	if user.AllGroups {
		return AllTheirs
	}
	share := ShareOf(user, p.Audience(ch))
	isTheirs := func(t *Target) bool { return t.Share(user) == AllTheirs }
	isOthers := func(t *Target) bool { return !isTheirs(t) }
	switch {
	case share == AllTheirs && p.targets.find(byChannel, ch.ID, isOthers) != nil:
		return PartlyTheirs
	case share == NotTheirs && (p.isDefault(ch) || p.targets.find(byChannel, ch.ID, isTheirs) != nil):
		return PartlyTheirs
	default:
		return share
	}
}

// TemplatesFor names the templates that a user's targets may take: those that only say how to read a page,
// and those that one of their own targets has already. So it takes an admin to hand a login to a group.
func (p *Plan) TemplatesFor(user radar.User) []string {
	if user.AllGroups {
		return p.Templates
	}
	isTheirs := func(t *Target) bool { return t.Share(user) == AllTheirs }
	usual := textOf(member(p.basis.settings, "defaults"), "use")
	return slices.DeleteFunc(slices.Clone(p.Templates), func(name string) bool {
		template := member(member(p.basis.settings, "templates"), name)
		return name != usual && isPrivate(template) && p.targets.find(byTemplate, name, isTheirs) == nil
	})
}

// isPrivate reports whether a template may hold a secret, or names what is some group's.
func isPrivate(template *yaml.Node) bool {
	has := func(key string) bool { return member(template, key) != nil }
	keys := []string{"url", "proxy", "secret", "stream", "group", "channels", "same_as"}
	return len(credentialsIn(template)) > 0 || slices.ContainsFunc(keys, has)
}

// knownTo leaves out the groups or channels that do not exist for whoever writes a definition.
// What the same edits add is theirs.
func knownTo[T any](c *compiler, check checker, kind store.DefinitionKind, all map[string]*T) map[string]*T {
	if check.author == nil {
		return all
	}
	known := maps.Clone(all)
	maps.DeleteFunc(known, func(id string, _ *T) bool {
		return c.before.has(kind, id) && c.before.Share(*check.author, kind, id) == NotTheirs
	})
	return known
}

func (c *compiler) groupsNamed(check checker, ids []string) []*Group {
	if len(ids) == 0 {
		return nil
	}
	return named(check, ids, knownTo(c, check, store.KindGroup, c.plan.groups), store.KindGroup, "group")
}

func (c *compiler) channelsNamed(check checker, ids []string, path ...string) []*Channel {
	if len(ids) == 0 {
		return nil
	}
	return named(check, ids, knownTo(c, check, store.KindChannel, c.plan.channels), store.KindChannel, path...)
}

// checkTemplate reports whether a target may take the template that it names, if any.
func (c *compiler) checkTemplate(check checker, name string) bool {
	known := c.plan.Templates
	if name != "" && check.author != nil {
		known = c.before.TemplatesFor(*check.author)
	}
	if name == "" || slices.Contains(known, name) {
		return true
	}
	hint := hintOrList(name, known)
	if hint.IsZero() {
		hint = radar.Say(" (define it under `templates`)", "（请先在 `templates` 下定义）")
	}
	check.fail(radar.At("use"), "unknown template %q%s", "没有模板 %q%s", name, hint)
	return false
}

// channelsFor returns those of a group that names none: all but other groups' own.
func (p *Plan) channelsFor(group string) []*Channel {
	isOthers := func(ch *Channel) bool { return len(ch.Groups) > 0 && !slices.Contains(ch.Groups, group) }
	if !slices.ContainsFunc(p.Channels, isOthers) {
		return p.Channels
	}
	return slices.DeleteFunc(slices.Clone(p.Channels), isOthers)
}

// checkOwners judges the channels' `group`, which has to wait until the groups are compiled.
func (c *compiler) checkOwners(channels []entry) {
	for _, e := range channels {
		ch := c.plan.channels[e.stored.Name]
		if ch == nil || len(ch.Groups) == 0 {
			continue
		}
		check := c.checker(Subject(e.kind, ch.ID), c.parsed(e).node)
		check.author = e.author
		for _, g := range c.groupsNamed(check, ch.Groups) {
			if !slices.Contains(g.Channels, ch) {
				check.warn(radar.At("group"), "the group %s lists other channels, so this one gets only the alerts of targets that name it",
					"分组 %s 已指定了其他渠道，因此只有单独选了这个渠道的目标才会向它发送提醒", g.Name)
			}
		}
	}
}
