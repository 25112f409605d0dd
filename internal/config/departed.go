package config

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"plfm-radar/internal/store"
)

// titles is what people last called the targets, channels and groups that have left the plan. A plan shares it with those before.
type titles struct{ byKey sync.Map }

func (t *titles) of(kind store.DefinitionKind, id string) string {
	known, _ := t.byKey.Load(key{kind, id})
	title, _ := known.(string)
	return cmp.Or(title, id)
}

// titleOf is a name as it is stored.
func titleOf(id, name string) string {
	if name == id {
		return ""
	}
	return name
}

// ChannelName returns what people call a channel, which may have left the plan.
func (p *Plan) ChannelName(id string) string {
	if ch := p.channels[id]; ch != nil {
		return ch.Name
	}
	return p.titles.of(store.KindChannel, id)
}

// GroupName returns what people call a group, which may have left the plan. It is empty for the targets in none.
func (p *Plan) GroupName(id string) string {
	if g := p.groups[id]; g != nil && id != "" {
		return cmp.Or(g.Name, id)
	}
	return p.titles.of(store.KindGroup, id)
}

// has reports whether a target, a channel or a group is in the plan.
func (p *Plan) has(kind store.DefinitionKind, id string) bool {
	switch kind {
	case store.KindChannel:
		return p.channels[id] != nil
	case store.KindGroup:
		return p.groups[id] != nil
	default:
		return p.Target(id) != nil
	}
}

var titledKinds = []store.DefinitionKind{store.KindTarget, store.KindChannel, store.KindGroup}

// recall lets a plan name all that has left it.
func (p *Plan) recall(ctx context.Context, r store.Reader) error {
	p.titles = &titles{}
	for _, kind := range titledKinds {
		stored, err := r.Titles(ctx, kind)
		if err != nil {
			return err
		}
		for id, title := range stored {
			if !p.has(kind, id) {
				p.titles.byKey.Store(key{kind, id}, title)
			}
		}
	}
	return nil
}

// recallDeparted lets a plan name what has left it by some changes that another process has stored.
func (c *compiler) recallDeparted(ctx context.Context, r store.Reader, changed []store.Definition) error {
	var keys []key
	for i := range changed {
		keys = append(keys, keyOf(&changed[i]))
	}
	for _, t := range (Revision{Before: c.before, touched: c.touched}).Was() {
		keys = append(keys, key{store.KindTarget, t.ID})
	}
	for _, k := range keys {
		if !slices.Contains(titledKinds, k.kind) || c.plan.has(k.kind, k.name) {
			continue
		}
		title, err := r.Title(ctx, k.kind, k.name)
		if err != nil {
			return err
		}
		c.plan.titles.byKey.Store(k, title)
	}
	return nil
}

// settle follows an edit up: it enrols new terms, notes new names, and retires the targets that have left the plan.
func (d *draft) settle(ctx context.Context, tx store.Tx) error {
	now := d.Now()
	if err := enrolTerms(ctx, tx, now); err != nil {
		return err
	}
	for _, t := range now {
		wasAdded := t.ID == t.definition.Name && d.Before.definition(store.KindTarget, t.ID) == nil
		if wasAdded || t.Name == d.Before.Name(t.ID) {
			continue
		}
		if err := tx.SetTitle(ctx, store.KindTarget, t.ID, titleOf(t.ID, t.Name)); err != nil {
			return err
		}
	}
	for _, t := range d.Was() {
		if d.After.Target(t.ID) != nil {
			continue
		}
		d.After.titles.byKey.Store(key{store.KindTarget, t.ID}, t.Name)
		if err := tx.RetireTarget(ctx, t.ID); err != nil {
			return err
		}
	}
	if d.Before.basis == d.After.basis {
		return nil
	}
	for _, ch := range d.Before.Channels {
		d.After.titles.byKey.Store(key{store.KindChannel, ch.ID}, ch.Name)
	}
	for _, g := range d.Before.Groups {
		d.After.titles.byKey.Store(key{store.KindGroup, g.ID}, g.Name)
	}
	return d.After.noteBasisNames(ctx, tx)
}

// noteBasisNames stores the names of the channels and the groups.
func (p *Plan) noteBasisNames(ctx context.Context, tx store.Tx) error {
	channels, groups := map[string]string{}, map[string]string{}
	for _, ch := range p.Channels {
		channels[ch.ID] = ch.Name
	}
	for _, g := range p.Groups {
		groups[g.ID] = p.GroupName(g.ID)
	}
	if err := noteNames(ctx, tx, store.KindChannel, channels); err != nil {
		return err
	}
	return noteNames(ctx, tx, store.KindGroup, groups)
}

// noteNames stores the names, by id, that differ from the stored ones.
func noteNames(ctx context.Context, tx store.Tx, kind store.DefinitionKind, names map[string]string) error {
	stored, err := tx.Titles(ctx, kind)
	if err != nil {
		return err
	}
	for id, name := range names {
		if name == cmp.Or(stored[id], id) {
			continue
		}
		if err := tx.SetTitle(ctx, kind, id, titleOf(id, name)); err != nil {
			return err
		}
	}
	return nil
}

// settleAll is settle for a file, whose earlier plan this process may never have seen.
func (p *Plan) settleAll(ctx context.Context, tx store.Tx) error {
	if err := enrolTerms(ctx, tx, p.Targets()); err != nil {
		return err
	}
	names := make(map[string]string, p.Count())
	for _, t := range p.Targets() {
		names[t.ID] = t.Name
	}
	if err := noteNames(ctx, tx, store.KindTarget, names); err != nil {
		return err
	}
	if err := p.noteBasisNames(ctx, tx); err != nil {
		return err
	}
	held, err := tx.HeldTargets(ctx)
	if err != nil {
		return err
	}
	for _, id := range held {
		if p.Target(id) != nil {
			continue
		}
		if err := tx.RetireTarget(ctx, id); err != nil {
			return err
		}
	}
	return nil
}
