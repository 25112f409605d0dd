package manage

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/scan/noise"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/signal/diff"
	"plfm-radar/internal/store"
)

// nuisance is a sort of alert that one condition picks out: those on a field, on some kinds of line, or on a keyword.
type nuisance struct {
	// kind and id name the target or the group whose alerts they are.
	kind      store.DefinitionKind
	id        string
	what      radar.Phrase
	condition string
	// covers reports whether the condition would hold for an event.
	covers func(radar.Event) bool
	// vital is true of a price or a stock state.
	vital bool
}

// nuisances returns the sorts that an event is of, the narrowest first.
func (m Manager) nuisances(ctx context.Context, plan *config.Plan, e radar.Event) (sorts []nuisance, err error) {
	t := plan.Target(e.Target)
	if t == nil || e.Type.IsHealth() {
		return nil, nil
	}
	wholePage := t.Judging.Shape.WholePage
	if wholePage {
		sorts = lineNuisances(e)
	} else if e.Field != "" {
		return []nuisance{fieldNuisance(e)}, nil
	}
	verdicts, err := m.engine.Store.Verdicts(ctx, e.ID)
	for _, v := range verdicts {
		g := plan.Group(v.Group)
		if g != nil && v.Level > radar.Low && len(v.Tags) == 1 && isArrival(e) {
			sorts = append(sorts, keywordNuisance(g, v.Tags[0]))
		}
	}
	return sorts, err
}

func fieldNuisance(e radar.Event) nuisance {
	name := radar.Phrase{
		EN: describe.Reader{Language: radar.English}.Field(e.Field), ZH: describe.Reader{Language: radar.Chinese}.Field(e.Field),
	}
	lastName := e.Field[strings.LastIndexByte(e.Field, '.')+1:]
	return nuisance{
		kind: store.KindTarget, id: e.Target, what: radar.Say("changes of “%s”", "“%s”的变化", name),
		condition: "field == " + strconv.Quote(e.Field),
		covers:    func(other radar.Event) bool { return other.Field == e.Field },
		vital:     isVital(lastName, radar.Trait{Type: e.FieldType}) || noise.AboutGoods(lastName+": "+e.New.String()),
	}
}

func lineNuisances(e radar.Event) []nuisance {
	const mostKinds, longest = 3, 200
	kinds := noise.LineKinds(e)
	// A line of nothing but figures cannot be told from another such.
	unfit := func(kind string) bool { return len(kind) > longest || !strings.ContainsFunc(kind, unicode.IsLetter) }
	if len(kinds) == 0 || len(kinds) > mostKinds || slices.ContainsFunc(kinds, unfit) {
		return nil
	}
	var quoted []string
	for _, kind := range kinds {
		quoted = append(quoted, strconv.Quote(kind))
	}
	vital := slices.ContainsFunc(diff.Lines(diff.News(e)), func(h diff.Hunk) bool {
		return slices.ContainsFunc(slices.Concat(h.Old, h.New), noise.AboutGoods)
	})
	return []nuisance{{
		kind: store.KindTarget, id: e.Target,
		what:      radar.Say("changes of nothing but “%s”", "只涉及“%s”的变化", strings.Join(kinds, "”, “")),
		condition: "only_lines(" + strings.Join(quoted, ", ") + ")",
		covers:    func(other radar.Event) bool { return noise.OnlyLines(other, kinds) },
		vital:     vital,
	}}
}

// keywordNuisance leaves alone what holds another keyword too, and later changes of a row, such as its price's.
func keywordNuisance(g *config.Group, keyword string) nuisance {
	return nuisance{
		kind: store.KindGroup, id: g.ID,
		what:      radar.Say("news in %s that matches only “%s”", "%s 中只命中“%s”的内容", g.Name, keyword),
		condition: strconv.Quote(keyword) + ` in tags && len(tags) == 1 && (new_item || field == "text")`,
		covers:    func(e radar.Event) bool { return isArrival(e) && slices.Contains(e.Tags, keyword) },
	}
}

func isArrival(e radar.Event) bool {
	return e.Type == radar.Added && e.IsWholeItem() || e.Field == radar.FieldText
}

// dismissals counts the recent alerts of a sort that were marked as not interesting.
func (m Manager) dismissals(ctx context.Context, seen store.Reader, n nuisance) (count int, err error) {
	q := store.EventQuery{Level: radar.Normal, Since: m.now().Add(-dismissalsLast), Limit: dismissalsAmong}
	if n.kind == store.KindGroup {
		q.Group = n.id
	} else {
		q.Targets = []string{n.id}
	}
	events, err := seen.Browse(ctx, q)
	if err != nil {
		return 0, err
	}
	for _, e := range events {
		dismissed, err := isDismissed(ctx, seen, e.ID)
		if err != nil {
			return 0, err
		}
		if dismissed && n.covers(e) {
			count++
		}
	}
	return count, nil
}

func isDismissed(ctx context.Context, seen store.Reader, event int64) (bool, error) {
	said, err := seen.Feedback(ctx, event)
	return slices.Contains(said, store.Dismissed), err
}
