package manage

import (
	"context"
	"slices"
	"strings"

	"plfm-radar/internal/config"
	"plfm-radar/internal/manage/tree"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Overruling names judgements of noise, or of the same row, that are wrong for a target.
type Overruling struct {
	Target string
	// Event, unless 0, stands for all that was believed of it. Otherwise Belief is the one, by kind, place or both.
	Event  int64
	Belief radar.Belief
	// Undo lets the radar make those judgements again.
	Undo bool
}

// Overrule changes a target's `overrule`. It applies from the next scan, and sends nothing about the past.
func (m Manager) Overrule(ctx context.Context, user radar.User, o Overruling) error {
	targets, err := m.ownTargets(user, o.Target)
	if err != nil {
		return err
	}
	beliefs, err := m.beliefsIn(ctx, o)
	if err != nil {
		return err
	}
	d, err := m.definition(ctx, store.KindTarget, o.Target)
	if err != nil {
		return err
	}
	was := targets[0].Judging.Overruled
	now := slices.Clone(was)
	for _, belief := range beliefs {
		if o.Undo {
			now = without(now, belief)
		} else if !now.Covers(belief) {
			now = append(now, belief)
		}
	}
	switch {
	case !slices.Equal(was, now):
		return m.saveOverruled(ctx, user, d, now)
	case o.Undo:
		return refuse(Unfit, "that is not overruled on this target", "这个目标没有否决这项判断")
	default:
		return nil
	}
}

func (m Manager) beliefsIn(ctx context.Context, o Overruling) ([]radar.Belief, error) {
	if o.Event == 0 {
		var kinds []string
		for _, kind := range radar.BeliefKinds {
			kinds = append(kinds, string(kind))
		}
		isKnown := slices.Contains(radar.BeliefKinds, o.Belief.Kind) || o.Belief.Kind == "" && o.Belief.Place != ""
		if !isKnown {
			return nil, refuse(Invalid, "name an event, a place, or one of these kinds: %s",
				"请指明事件、位置或下列类别之一：%s", strings.Join(kinds, ", "))
		}
		return []radar.Belief{o.Belief}, nil
	}
	e, found, err := m.engine.Store.Event(ctx, o.Event)
	switch {
	case err != nil:
		return nil, err
	case !found || e.Target != o.Target && config.DefinitionOf(e.Target) != o.Target:
		return nil, refuse(Missing, "target %q has no event %d", "目标 %q 没有事件 %d", o.Target, o.Event)
	case len(e.Beliefs) == 0:
		return nil, refuse(Unfit, "nothing in event %d was taken for noise or for the same row",
			"事件 %d 中没有被视为噪声或同一条目的内容", o.Event)
	default:
		return e.Beliefs, nil
	}
}

// without takes out the entry for a belief, or if it has none of its own, those that cover it or that it covers.
func without(overruled radar.Overruled, belief radar.Belief) radar.Overruled {
	exact := slices.Contains(overruled, belief)
	return slices.DeleteFunc(overruled, func(entry radar.Belief) bool {
		overlaps := radar.Overruled{entry}.Covers(belief) || radar.Overruled{belief}.Covers(entry)
		return entry == belief || !exact && overlaps
	})
}

func (m Manager) saveOverruled(ctx context.Context, user radar.User, d Definition, overruled radar.Overruled) error {
	entries := []radar.Value{}
	for _, belief := range overruled {
		entry := tree.Put(nil, "kind", radar.TextOrNull(string(belief.Kind)))
		entries = append(entries, radar.Object(tree.Put(entry, "place", radar.TextOrNull(belief.Place))))
	}
	inherited, err := m.inherited(ctx, d.Settings)
	if err != nil {
		return err
	}
	list := radar.List(entries)
	// An inherited list would come back, were the key left out.
	if len(entries) == 0 && inherited.Get("overrule").IsNull() && d.Origin != store.OriginFile {
		list = radar.Value{}
	}
	return m.amend(ctx, user, d, "overrule", list, AskIfNeeded)
}

// Judgement says what the radar takes something for, when it holds a kind of belief.
func Judgement(kind radar.BeliefKind) radar.Phrase {
	switch kind {
	case radar.SameRow:
		return radar.Say("the same item under another link or id", "换了链接或编号的同一条目")
	case radar.SameLink:
		return radar.Say("a new link to the same thing", "指向同一内容的新链接")
	case radar.OldRow:
		return radar.Say("an old item that surfaced behind newer ones", "出现在较新条目之后的旧条目")
	case "":
		return radar.Say("any kind of noise", "任何类别的噪声")
	default:
		return kind.Noise()
	}
}
