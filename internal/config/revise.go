package config

import (
	"cmp"
	"maps"
	"slices"

	"go.yaml.in/yaml/v4"

	"plfm-radar/internal/store"
)

// key names a definition.
type key struct {
	kind store.DefinitionKind
	name string
}

func keyOf(d *store.Definition) key { return key{d.Kind, d.Name} }

// basis is what targets are compiled against. Plans that differ only in their targets share one.
type basis struct {
	// definitions are those of the settings, channels and groups.
	definitions map[key]*store.Definition
	// settings is the merged tree, from which targets take defaults and templates.
	settings     *yaml.Node
	ignoreFields []string
	logins       *logins
}

// revise is the one validator. It makes the plan that lacks some definitions and has others, by compiling those
// and what rests on them; one that is replaced is among both. The plan is usable only if there are no mistakes.
func (p *Plan) revise(gone []key, added []entry) *compiler {
	c := newCompiler(p)
	var common []entry
	for _, e := range added {
		if e.kind != store.KindTarget {
			common = append(common, e)
		}
	}
	targets := slices.DeleteFunc(slices.Clone(added), func(e entry) bool { return e.kind != store.KindTarget })
	changed := map[key]bool{}
	for _, k := range gone {
		changed[k] = true
	}
	c.whole = p.basis.settings == nil || p.movesLogins(gone, targets)
	basisChanges := len(common) > 0 || slices.ContainsFunc(gone, func(k key) bool { return k.kind != store.KindTarget })
	var resting []*Target
	if c.whole || basisChanges {
		resting = c.compileBasis(changed, common)
	}
	for _, t := range resting {
		if k := keyOf(t.definition); !changed[k] {
			changed[k] = true
			targets = append(targets, entry{kind: k.kind, origin: t.Origin, stored: t.definition})
		}
	}
	c.replaceTargets(changed, targets)
	return c
}

// movesLogins reports whether a change of the file's targets may change where its shared logins go.
func (p *Plan) movesLogins(gone []key, added []entry) bool {
	wasFiles := func(k key) bool {
		d := p.definition(k.kind, k.name)
		return d != nil && isFromFile(*d)
	}
	isFiles := func(e entry) bool { return e.origin == store.OriginFile }
	return len(p.basis.logins.shared) > 0 && (slices.ContainsFunc(gone, wasFiles) || slices.ContainsFunc(added, isFiles))
}

func byPosition(a, b entry) int {
	return cmp.Or(cmp.Compare(a.stored.Position, b.stored.Position), cmp.Compare(a.stored.Name, b.stored.Name))
}

// replaceTargets takes out the targets of some definitions, and compiles others.
func (c *compiler) replaceTargets(gone map[key]bool, added []entry) {
	if c.whole {
		c.plan.targets = newIndex()
	}
	for k := range gone {
		if k.kind != store.KindTarget {
			continue
		}
		c.touched = append(c.touched, k.name)
		for _, t := range c.plan.targets.all(byDefinition, k.name) {
			c.plan.targets.remove(t)
		}
	}
	slices.SortStableFunc(added, byPosition) // the file's come first, as its logins need
	var dangling []entry
	for i, e := range added {
		c.addTarget(e)
		if c.missingShop(e) != "" { // it may yet come
			dangling = append(dangling, e)
		}
		added[i].node = nil
		c.plan.last = max(c.plan.last, e.stored.Position)
		if !gone[keyOf(e.stored)] {
			c.touched = append(c.touched, e.stored.Name)
		}
	}
	for _, e := range dangling {
		c.warnOfMissingShop(e)
	}
	if regrouped := c.regrouped(); len(regrouped) > 0 {
		c.plan.targets.forgetDigests(regrouped)
	}
}

// regrouped returns the groups whose members may have changed.
func (c *compiler) regrouped() (groups []string) {
	if c.whole || len(c.touched) > len(c.plan.groups) {
		return slices.Collect(maps.Keys(c.plan.groups))
	}
	memberships := func(p *Plan, definition string) (pairs [][2]string) {
		for _, t := range p.Named(definition) {
			for _, g := range t.Groups {
				pairs = append(pairs, [2]string{g.ID, t.ID})
			}
		}
		return pairs
	}
	for _, id := range c.touched {
		if was, now := memberships(c.before, id), memberships(c.plan, id); !slices.Equal(was, now) {
			for _, pair := range slices.Concat(was, now) {
				groups = append(groups, pair[0])
			}
		}
	}
	return groups
}

// compileBasis compiles the settings, and the channels and groups that cannot be kept.
// It returns the targets that rest on any of what changed.
func (c *compiler) compileBasis(gone map[key]bool, entries []entry) []*Target {
	before := c.before
	for k, d := range before.basis.definitions {
		if !gone[k] {
			entries = append(entries, entry{kind: d.Kind, origin: d.Origin, stored: d})
		}
	}
	slices.SortStableFunc(entries, byPosition)
	*c.plan = Plan{
		targets: c.plan.targets, titles: before.titles, last: before.last, Generation: before.Generation,
		groups: map[string]*Group{}, channels: map[string]*Channel{}, basis: &basis{definitions: map[key]*store.Definition{}},
	}
	byKind := map[store.DefinitionKind][]entry{}
	for _, e := range entries {
		byKind[e.kind] = append(byKind[e.kind], e)
		c.plan.basis.definitions[keyOf(e.stored)] = e.stored
		c.plan.last = max(c.plan.last, e.stored.Position)
	}
	check, spec := c.compileSettings(byKind[store.KindSettings])
	c.compileChannels(byKind[store.KindChannel])
	c.plan.HealthChannels = c.channelsNamed(check, spec.Alerts.HealthChannels, "alerts", "health_channels")
	if c.whole || !slices.Equal(before.Ungrouped.Channels, c.plan.channelsFor("")) {
		c.addUngrouped(check, spec.Report)
	} else {
		c.plan.Ungrouped, c.plan.groups[""] = before.Ungrouped, before.Ungrouped
	}
	c.compileGroups(byKind[store.KindGroup])
	c.checkOwners(byKind[store.KindChannel])
	c.guardSecrets()
	return c.resting()
}

func (c *compiler) compileSettings(entries []entry) (checker, settingsSpec) {
	var file *yaml.Node
	web, fresh := mapping(), false
	for _, e := range entries {
		e = c.parsed(e)
		if e.origin == store.OriginFile {
			file = e.node
		} else {
			web, fresh = e.node, e.fresh
		}
	}
	b := c.plan.basis
	b.settings, b.logins = overlay(web, file), newLogins(file, web)
	c.whole = c.whole || c.before.basis.differsForAll(b)
	if !c.whole {
		b.logins.shared, b.logins.everywhere = c.before.basis.logins.shared, c.before.basis.logins.everywhere
	}
	check := c.checker("", b.settings)
	spec := decode[settingsSpec](check, b.settings, nil)
	c.general(check, spec, file)
	c.plan.Model = c.model(check, spec.AI, fresh)
	return check, spec
}

func alike(a, b *yaml.Node) bool { return valueOf(a).String() == valueOf(b).String() }

// differsForAll reports whether the settings differ in more than templates of the dashboard that a target must ask for.
func (b *basis) differsForAll(other *basis) bool {
	sameFile := alike(b.logins.file, other.logins.file)
	sameGeneral := alike(without(b.logins.web, "templates"), without(other.logins.web, "templates"))
	usual := textOf(member(b.settings, "defaults"), "use")
	return !sameFile || !sameGeneral || !alike(b.webTemplate(usual), other.webTemplate(usual))
}

func (b *basis) webTemplate(name string) *yaml.Node {
	return member(member(b.logins.web, "templates"), name)
}

// kept reports whether the plan before has compiled the same definition under the same settings.
func (c *compiler) kept(e entry) bool {
	return !c.whole && c.before.basis.definitions[keyOf(e.stored)] == e.stored
}

func (c *compiler) compileChannels(entries []entry) {
	for _, e := range entries {
		ch := c.before.channels[e.stored.Name]
		if !c.kept(e) || c.plan.channels[ch.ID] != nil {
			c.addChannel(c.parsed(e))
			continue
		}
		c.plan.Channels = append(c.plan.Channels, ch)
		c.plan.channels[ch.ID] = ch
	}
}

func (c *compiler) compileGroups(entries []entry) {
	isReplaced := func(ch *Channel) bool { return c.plan.channels[ch.ID] != ch }
	sameChannels := func(g *Group) bool {
		if g.namesChannels {
			return !slices.ContainsFunc(g.Channels, isReplaced)
		}
		return slices.Equal(g.Channels, c.plan.channelsFor(g.ID))
	}
	for _, e := range entries {
		g := c.before.groups[e.stored.Name]
		if !c.kept(e) || c.plan.groups[g.ID] != nil || !sameChannels(g) {
			c.addGroup(c.parsed(e))
			continue
		}
		c.plan.Groups = append(c.plan.Groups, g)
		c.plan.groups[g.ID] = g
	}
}

// resting returns the targets of the plan before that have a group, channel or template which is another now.
func (c *compiler) resting() (targets []*Target) {
	before := c.before
	if c.whole {
		return before.Targets()
	}
	for id, g := range before.groups {
		if c.plan.groups[id] != g {
			targets = append(targets, before.Members(g)...)
		}
	}
	for id, ch := range before.channels {
		if c.plan.channels[id] != ch {
			targets = append(targets, before.targets.all(byChannel, id)...)
		}
	}
	for _, name := range before.Templates {
		removed := !slices.Contains(c.plan.Templates, name)
		if removed || !alike(before.basis.webTemplate(name), c.plan.basis.webTemplate(name)) {
			targets = append(targets, before.Using(name)...)
		}
	}
	return targets
}

// following compiles some definitions as they are stored now. One without an origin has been removed.
func (p *Plan) following(stored []store.Definition) *compiler {
	var gone []key
	var added []entry
	for _, d := range stored {
		old := p.definition(d.Kind, d.Name)
		if old != nil && *old == d {
			continue
		}
		if old != nil {
			gone = append(gone, keyOf(old))
		}
		if d.Origin != "" {
			added = append(added, entryOf(d))
		}
	}
	return p.revise(gone, added)
}

// matching makes the plan of exactly the stored definitions, and compiles only those that this one has otherwise.
func (p *Plan) matching(stored []store.Definition) (*Plan, error) {
	if p == nil {
		p = compile(nil).plan
	}
	exists := make(map[key]bool, len(stored))
	for i := range stored {
		exists[keyOf(&stored[i])] = true
	}
	stored = slices.Clip(stored)
	check := func(k key) {
		if !exists[k] {
			exists[k] = true
			stored = append(stored, store.Definition{Kind: k.kind, Name: k.name})
		}
	}
	for k := range p.basis.definitions {
		check(k)
	}
	for _, t := range p.Targets() {
		check(keyOf(t.definition))
	}
	return p.following(stored).result()
}

func (c *compiler) result() (*Plan, error) {
	if len(c.mistakes) > 0 {
		return nil, c.mistakes
	}
	return c.plan, nil
}
