package manage

import (
	"maps"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/store"
)

// comparison finds what some edits do to the targets beyond what they say outright. It looks only at the plans
// before and after, so it holds for every way of editing: a form, a move, a deletion, a template or a setting.
type comparison struct {
	before, after *config.Plan
	// edited holds the definitions that the edits name, as config.Subject spells them.
	edited  map[string]bool
	effects []effect
}

// effect is what happens to one target.
type effect struct {
	target string
	what   radar.Phrase
}

func consequencesOf(user radar.User, r config.Revision, edits []config.Edit) []radar.Phrase {
	c := comparison{before: r.Before, after: r.After, edited: map[string]bool{}}
	for _, edit := range edits {
		c.edited[config.Subject(edit.Kind, edit.ID)] = true
	}
	for _, was := range r.Was() {
		if was.Share(user) != config.AllTheirs {
			continue // what could be told of a shared one is others' business
		}
		now := r.After.Target(was.ID)
		if now == nil || was.Enabled && !now.Enabled {
			c.stopping(was)
			continue
		}
		c.groups(was, now)
		c.routing(was, now)
		c.fields(was, now)
	}
	return append(told(c.effects), channelsGivenUp(user, r)...)
}

// channelsGivenUp tells of the channels that were open to an editor only because their groups used them.
func channelsGivenUp(user radar.User, r config.Revision) (sentences []radar.Phrase) {
	for _, ch := range r.After.Channels {
		was, now := r.Before.Share(user, store.KindChannel, ch.ID), r.After.Share(user, store.KindChannel, ch.ID)
		if was != config.NotTheirs && now == config.NotTheirs {
			sentences = append(sentences, about([]string{ch.Name},
				radar.Say("your groups will stop using this channel, and only an admin can bring it back", "你的分组将不再使用这个渠道，之后只有管理员才能恢复")))
		}
	}
	return sentences
}

// told tells each effect once, with the targets that it reaches.
func told(effects []effect) (sentences []radar.Phrase) {
	for _, alike := range radar.GroupBy(effects, func(e effect) radar.Phrase { return e.what }) {
		var names []string
		for _, e := range alike {
			names = append(names, e.target)
		}
		sentences = append(sentences, about(names, alike[0].what))
	}
	return sentences
}

// about makes a sentence of what happens to some targets.
func about(names []string, what radar.Phrase) radar.Phrase {
	return radar.Say("%s: %s.", "%s：%s。", listed(names), what)
}

func (c *comparison) note(t *config.Target, what radar.Phrase) {
	c.effects = append(c.effects, effect{t.Name, what})
}

func (c *comparison) editsTarget(t *config.Target) bool {
	return c.edited[config.Subject(store.KindTarget, config.DefinitionOf(t.ID))]
}

func (c *comparison) editsGroup(g *config.Group) bool {
	return c.edited[config.Subject(store.KindGroup, g.ID)]
}

func (c *comparison) stopping(was *config.Target) {
	if was.Enabled && !c.editsTarget(was) {
		c.note(was, radar.Say("scanning will stop", "将停止扫描"))
	}
}

// groupOf returns a target's group with an id, or nil.
func groupOf(t *config.Target, id string) *config.Group {
	for _, g := range t.Groups {
		if g.ID == id {
			return g
		}
	}
	return nil
}

// groups tells of each group that a target leaves, if the group is deleted or its rules go with it.
func (c *comparison) groups(was, now *config.Target) {
	for _, g := range was.Groups {
		if g.ID == "" || groupOf(now, g.ID) != nil {
			continue
		}
		rules := rulesLeft(was, g)
		switch {
		case !rules.IsZero():
			c.note(was, radar.Say("%s, %s", "%s，%s", leaves(g), rules))
		case c.after.Group(g.ID) == nil || !c.editsTarget(was):
			c.note(was, leaves(g))
		}
	}
}

func leaves(g *config.Group) radar.Phrase {
	return radar.Say("will leave the group %s", "将离开分组 %s", g.Name)
}

// rulesLeft tells which rules of a group a target would lose with it. It is zero if none apply to the target.
func rulesLeft(t *config.Target, g *config.Group) radar.Phrase {
	shape := t.Extractor.Shape()
	judgedByKeywords := shape.WholePage || hasRows(shape)
	switch {
	case g.Keywords != nil && judgedByKeywords:
		return radar.Say("whose keywords (%s) will stop deciding what alerts", "不再按它的关键词（%s）筛选提醒", listed(keywordsOf(g)))
	case len(g.When)+len(g.AlertOn) > 0:
		return radar.Say("whose conditions will stop deciding what alerts", "不再按它的条件筛选提醒")
	default:
		return radar.Phrase{}
	}
}

// hasRows is false for a product, whose items are its variants.
func hasRows(shape radar.Shape) bool {
	return len(shape.ItemFields) > 0 && shape.Kind != radar.KindProduct
}

// droppedGroups tells of the plain groups that a move takes from targets that have several.
// An edit lists all of a target's groups, but a move shows only where it leads.
func droppedGroups(user radar.User, targets []*config.Target, kept []string) []radar.Phrase {
	var effects []effect
	for _, t := range targets {
		for _, g := range t.Groups {
			dropped := user.Sees(g.ID) && !slices.Contains(kept, g.ID)
			toldElsewhere := !rulesLeft(t, g).IsZero() && t.Share(user) == config.AllTheirs
			if len(t.Groups) > 1 && dropped && !toldElsewhere {
				effects = append(effects, effect{t.Name, leaves(g)})
			}
		}
	}
	return told(effects)
}

func keywordsOf(g *config.Group) (words []string) {
	for _, keyword := range g.Keywords.Keywords {
		words = append(words, keyword.Word)
	}
	for _, excluded := range g.Keywords.Exclude {
		words = append(words, "−"+excluded)
	}
	return words
}

// channelsOf returns, sorted, the ids of the channels that hear of a target's changes through some of its groups.
func channelsOf(t *config.Target, groups ...*config.Group) (channels []string) {
	for _, g := range groups {
		if !g.ReportOnly {
			channels = append(channels, idsOf(t.Channels(g))...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(channels)))
}

func idsOf(channels []*config.Channel) (channelIDs []string) {
	for _, ch := range channels {
		channelIDs = append(channelIDs, ch.ID)
	}
	return channelIDs
}

func (c *comparison) routing(was, now *config.Target) {
	from, to := channelsOf(was, was.Groups...), channelsOf(now, now.Groups...)
	leftGroup := slices.ContainsFunc(was.Groups, func(g *config.Group) bool { return g.ID != "" && groupOf(now, g.ID) == nil })
	// Without a group, alerts go to every channel, though nobody chose that.
	leftLastGroup := leftGroup && groupOf(now, "") != nil
	switch {
	case len(to) == 0:
		if len(from) > 0 && !slices.ContainsFunc(now.Groups, c.editsGroup) {
			c.note(was, radar.Say("no channel will be alerted of changes", "变化将不再提醒到任何渠道"))
		}
	case leftLastGroup && len(from) == 0:
		c.note(was, radar.Say("alerts will start going to %s", "提醒将开始发往 %s", c.named(to)))
	case leftLastGroup && !slices.Equal(from, to), leftGroup && len(c.lost(from, to)) > 0:
		c.note(was, c.instead(from, to))
	default:
		for _, g := range now.Groups {
			c.routingIn(g, was, now)
		}
	}
}

// routingIn tells if a channel stops hearing of a target through one group, though the edit was not about that group.
func (c *comparison) routingIn(g *config.Group, was, now *config.Target) {
	to, groupsOwn := channelsOf(now, g), idsOf(g.Channels)
	if g.ReportOnly || c.editsGroup(g) {
		return
	}
	// The channels of a target with one group are its own affair, and so is going back to the group's.
	if c.editsTarget(was) && (len(now.Groups) == 1 || len(c.lost(groupsOwn, to)) == 0) {
		return
	}
	from := groupsOwn
	if old := groupOf(was, g.ID); old != nil {
		from = channelsOf(was, old)
	}
	switch {
	case len(c.lost(from, to)) == 0:
	case g.ID == "":
		c.note(was, c.instead(from, to))
	default:
		c.note(was, radar.Say("for the group %s, %s", "在分组 %s 中，%s", g.Name, c.instead(from, to)))
	}
}

// lost returns the channels that still exist, and are among from but not among to.
func (c *comparison) lost(from, to []string) []string {
	return slices.DeleteFunc(slices.Clone(from), func(id string) bool { return c.after.Channel(id) == nil || slices.Contains(to, id) })
}

func (c *comparison) instead(from, to []string) radar.Phrase {
	return radar.Say("alerts will go to %s instead of %s", "提醒将发往 %s，而不是原来的 %s", c.named(to), c.named(from))
}

func (c *comparison) named(channels []string) radar.Phrase {
	var names []string
	for _, id := range channels {
		plan := c.after
		if plan.Channel(id) == nil {
			plan = c.before
		}
		names = append(names, plan.ChannelName(id))
	}
	return listed(names)
}

// fields tells of what a target stops watching. A minor field may go unasked, if it is ignored or the edit is its own.
func (c *comparison) fields(was, now *config.Target) {
	from, to := was.Extractor.Shape(), now.Extractor.Shape()
	sameIgnores := slices.Equal(was.Ignore.Patterns(), now.Ignore.Patterns())
	if was.Fingerprint == now.Fingerprint && sameIgnores {
		return
	}
	watched, stillWatched := watchedFields(was), watchedFields(now)
	nothingLeft := len(stillWatched) == 0 && !to.WholeJSON
	var lost []string
	for _, name := range slices.Sorted(maps.Keys(watched)) {
		_, kept := stillWatched[name]
		meant := c.editsTarget(was) || now.Ignore.Covers(name)
		worthAsking := !meant || nothingLeft || isVital(name, watched[name])
		if !kept && worthAsking && !to.WholeJSON {
			lost = append(lost, name)
		}
	}
	if to.WholeJSON {
		lost = vitalPaths(was, now)
	}
	if hasRows(from) && len(to.ItemFields) == 0 {
		c.note(was, rowsUnwatched)
	} else if len(lost) > 0 {
		c.note(was, unwatched(lost))
	}
}

var rowsUnwatched = radar.Say("its rows will no longer be watched, so a new one makes no alert", "将不再监测其中的条目，有新条目也不会提醒")

func unwatched(fields []string) radar.Phrase {
	in := func(language radar.Language) string {
		var names []string
		for _, field := range fields {
			names = append(names, describe.Reader{Language: language}.Field(field))
		}
		return listed(names).In(language)
	}
	names := radar.Phrase{EN: in(radar.English), ZH: in(radar.Chinese)}
	return radar.Say("%s will no longer be watched, so a change there makes no alert", "将不再监测%s，即使变化也不会提醒", names)
}

// watchedFields returns the fields, of the page and of its rows, whose changes a target records.
func watchedFields(t *config.Target) map[string]radar.Trait {
	shape, watched := t.Extractor.Shape(), map[string]radar.Trait{}
	for _, traits := range []map[string]radar.Trait{shape.Fields, shape.ItemFields} {
		for name, trait := range traits {
			if !trait.Derived && !t.Ignore.Covers(name) {
				watched[name] = trait
			}
		}
	}
	return watched
}

// isVital reports whether a field is a price or a stock state, which is what most people watch a page for.
func isVital(name string, trait radar.Trait) bool {
	return name == radar.FieldPrice || name == radar.FieldInStock || trait.Type == radar.TypePrice || trait.Type == radar.TypeStock
}

// vitalPaths returns the newly ignored paths that lead to a price or a stock state. A whole document lists no fields.
func vitalPaths(was, now *config.Target) (paths []string) {
	for _, path := range now.Ignore.Patterns() {
		name := path[strings.LastIndex(path, ".")+1:]
		if isVital(strings.ToLower(name), radar.Trait{}) && !slices.Contains(was.Ignore.Patterns(), path) {
			paths = append(paths, path)
		}
	}
	return paths
}
