package config

import (
	"cmp"
	"context"

	"plfm-radar/internal/store"
)

// titles is what people last called each target and channel, by kind and id. Many have left the plan.
type titles map[store.DefinitionKind]map[string]string

// ChannelName returns what people call a channel, which may have left the plan.
func (p *Plan) ChannelName(id string) string {
	if ch := p.channels[id]; ch != nil {
		return ch.Name
	}
	return cmp.Or(p.titles[store.KindChannel][id], id)
}

// recall lets a plan name what has left it.
func (p *Plan) recall(ctx context.Context, r store.Reader) (err error) {
	p.titles = titles{}
	for _, kind := range []store.DefinitionKind{store.KindTarget, store.KindChannel} {
		if p.titles[kind], err = r.Titles(ctx, kind); err != nil {
			return err
		}
	}
	return nil
}

// settle notes the names in a new plan, and retires the held targets that have left it, by whatever way.
func (p *Plan) settle(ctx context.Context, tx store.Tx) error {
	if err := p.recall(ctx, tx.Reader); err != nil {
		return err
	}
	note := func(kind store.DefinitionKind, id, name string) error {
		if name == cmp.Or(p.titles[kind][id], id) {
			return nil
		}
		return tx.SetTitle(ctx, kind, id, name)
	}
	for _, t := range p.Targets {
		if err := note(store.KindTarget, t.ID, t.Name); err != nil {
			return err
		}
	}
	for _, ch := range p.Channels {
		if err := note(store.KindChannel, ch.ID, ch.Name); err != nil {
			return err
		}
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
