package config_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"plfm-radar/internal/config"
	"plfm-radar/internal/store"
	"plfm-radar/internal/testkit/storetest"
)

// editor makes edits at random, of so few ids that they often rest on each other. Many are refused.
type editor struct{ *rand.Rand }

func (e editor) oneOf(choices ...string) string { return choices[e.IntN(len(choices))] }

func (e editor) file() string {
	return e.oneOf("", "ignore_fields: [views]\n", "defaults: {cookie: sid=1}\n", "defaults: {use: filed, interval: 2h}\n") +
		"templates: {filed: {fields: {price: b}}}\n" +
		"channels: [{id: c0, type: webhook, url: \"https://hook.example/\"}]\n" +
		"targets: [{id: f, url: \"https://" + e.oneOf("a", "b") + ".example/\"}" + e.oneOf("", ", {id: t0, url: \"https://b.example/\"}") + "]\n"
}

func (e editor) edit(plan *config.Plan) config.Edit {
	n := e.oneOf("0", "1", "2")
	edit := config.Edit{Origin: store.OriginWeb}
	var settings string
	var exists bool
	switch e.IntN(8) {
	case 0:
		edit.Kind = store.KindSettings
		edit.Body = "{" + e.oneOf("", "", "", "timezone: Asia/Tokyo, ", "alerts: {health_channels: c1}, ") + "templates: {" +
			e.oneOf("shop: {cookie: a=b}", "shop: {group: g1}", "shop: {terms: [p, q]}", "filed: {name: Filed}") + "}}"
		return edit
	case 1:
		edit.Kind, edit.ID, exists = store.KindChannel, "c"+n, plan.Channel("c"+n) != nil
		settings = `type: webhook, url: "https://hook.example/", name: ` + e.oneOf("One", "Two")
	case 2, 3:
		edit.Kind, edit.ID, exists = store.KindGroup, "g"+n, plan.Group("g"+n) != nil
		settings = e.oneOf("name: One", "keywords: [kettle]", "channels: c0", "channels: [c1]")
	default:
		edit.Kind, edit.ID = store.KindTarget, "t"+e.oneOf("0", "1", "2", "3", "4", "5")
		exists = len(plan.Named(edit.ID)) > 0
		settings = e.oneOf(`url: "https://a.example/"`, `url: "https://b.example/"`, `url: "https://a.example/{term}", terms: [x, y]`,
			`url: "https://b.example/{term}"`) + e.oneOf("", ", use: shop", ", use: filed") +
			e.oneOf("", "", ", group: g"+n, ", group: [g0, g1]", ", channels: c"+n) + e.oneOf("", ", name: Kettle", ", name: Lamp")
	}
	if !exists || e.IntN(4) > 0 {
		edit.Body = "{id: " + edit.ID + ", " + settings + "}"
	}
	if !exists {
		edit.ID = ""
	}
	return edit
}

// describe tells all that the edits above can change, and whether each part points at the plan's own others.
func describe(p *config.Plan) string {
	var text strings.Builder
	targets := func(list []*config.Target) (ids []string) {
		for _, t := range list {
			ids = append(ids, fmt.Sprint(t.ID, p.Target(t.ID) == t))
		}
		return ids
	}
	channels := func(list []*config.Channel) (ids []string) {
		for _, ch := range list {
			ids = append(ids, fmt.Sprint(ch.ID, ch.Name, ch.Quiet.Zone, p.Channel(ch.ID) == ch))
		}
		return ids
	}
	fmt.Fprintln(&text, p.Generation, p.Count(), p.Zone, p.Templates, channels(p.Channels), channels(p.HealthChannels), targets(p.Using("shop")))
	for _, g := range append(slices.Clone(p.Groups), p.Ungrouped) {
		fmt.Fprintln(&text, g.ID, g.Name, g.Keywords != nil, channels(g.Channels), targets(p.Members(g)), p.MembersDigest(g))
	}
	for _, t := range p.Targets() {
		fmt.Fprintln(&text, t.ID, t.Name, t.Origin, t.Fingerprint, t.Interval, t.Request.Cookie.Reveal(), t.Request.Confidential,
			p.Shared(t), targets(p.Requesting(t.RequestKey)), p.Watching(t.Request.URL.Reveal()).ID)
		for _, g := range t.Groups {
			fmt.Fprintln(&text, "  in", g.ID, p.Group(g.ID) == g, channels(t.Channels(g)))
		}
	}
	fmt.Fprintln(&text, p.Name("t1"), p.Name("t2"), p.Name("t3"), p.ChannelName("c1"), p.ChannelName("c2"))
	return text.String()
}

func follower(s *store.Store) *config.Live { return config.NewLive(s, func(*config.Plan) {}) }

func holdsAsFromScratch(t *testing.T, s *store.Store, lives ...*config.Live) {
	t.Helper()
	scratch := follower(s)
	for _, l := range append([]*config.Live{scratch}, lives...) {
		if err := l.Refresh(t.Context()); err != nil {
			t.Fatal(err)
		}
		if got, want := describe(l.Plan()), describe(scratch.Plan()); got != want {
			t.Fatalf("the plan is\n%s\nand from scratch\n%s", got, want)
		}
	}
}

// reviewed fails unless a review sees the plan as it is stored, and every target that the edits change.
func reviewed(ctx context.Context, tx store.Tx, r config.Revision) error {
	if generation, err := tx.Generation(ctx); err != nil || generation != r.Before.Generation {
		return errors.Join(err, errors.New("the review saw an old plan"))
	}
	listed := slices.Concat(r.Was(), r.Now())
	for _, t := range slices.Concat(r.Before.Targets(), r.After.Targets()) {
		if r.Before.Target(t.ID) != r.After.Target(t.ID) && !slices.Contains(listed, t) {
			return fmt.Errorf("the review was not told of %s", t.ID)
		}
	}
	return nil
}

func isRefusal(err error) bool {
	return errors.As(err, new(config.Mistakes)) || errors.As(err, new(config.EditError))
}

func TestAnyRunOfEditsGivesThePlanThatCompilingFromScratchDoes(t *testing.T) {
	for seed := range uint64(3) {
		e, s := editor{rand.New(rand.NewPCG(seed, 0))}, storetest.SQLite(t)
		lives := []*config.Live{live(t, s, e.file()), follower(s)}
		lagging, saved := follower(s), 0
		holdsAsFromScratch(t, s, lives...)
		for step := range 200 {
			l := lives[e.IntN(2)]
			before := l.Plan()
			described := describe(before)
			edits := []config.Edit{e.edit(before), e.edit(before)}[:1+e.IntN(4)/3]
			var err error
			if e.IntN(15) == 0 {
				err = l.Apply(t.Context(), mustParse(t, e.file()))
			} else {
				_, err = l.SaveReviewed(t.Context(), reviewed, edits...)
			}
			if err == nil {
				saved++
			} else if !isRefusal(err) {
				t.Fatalf("seed %d, step %d: %v", seed, step, err)
			}
			// The last line has the names of what has left, which all plans share.
			if now := describe(before); now[:strings.LastIndex(now, "\n  in")] != described[:strings.LastIndex(described, "\n  in")] {
				t.Fatalf("seed %d, step %d changed the plan before it", seed, step)
			}
			holdsAsFromScratch(t, s, lives...)
			if step%9 == 0 {
				holdsAsFromScratch(t, s, lagging)
			}
		}
		if saved < 60 {
			t.Errorf("seed %d: only %d edits were saved", seed, saved)
		}
	}
}

func TestProcessesThatEditAtOnceReviewWhatIsStored(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		first := live(t, s, editor{rand.New(rand.NewPCG(0, 0))}.file())
		lives := []*config.Live{first, first, follower(s), follower(s)}
		holdsAsFromScratch(t, s, lives...)
		var editors sync.WaitGroup
		for seed, l := range lives {
			editors.Go(func() {
				e := editor{rand.New(rand.NewPCG(uint64(seed), 1))}
				for range 60 {
					if _, err := l.SaveReviewed(t.Context(), reviewed, e.edit(l.Plan())); err != nil && !isRefusal(err) {
						t.Error(err)
					}
				}
			})
		}
		editors.Wait()
		holdsAsFromScratch(t, s, lives...)
	})
}

func manyTargets(count int) (edits []config.Edit) {
	for n := range count {
		edits = append(edits, create(fmt.Sprintf(`{id: p%d, name: Product %[1]d, url: "https://shop.example/%[1]d", kind: product}`, n)))
	}
	return edits
}

func TestAnEditLeavesTheOtherTargetsAsTheyWere(t *testing.T) {
	storetest.Each(t, func(t *testing.T, s *store.Store) {
		l, other := live(t, s, "{}"), live(t, s, "{}")
		// These are too many for the other process to be told of one by one.
		if _, err := l.Save(t.Context(), manyTargets(1001)...); err != nil {
			t.Fatal(err)
		}
		holdsAsFromScratch(t, s, l, other)
		own, others := l.Plan().Target("p7"), other.Plan().Target("p7")
		for _, edit := range []config.Edit{
			{Kind: store.KindGroup, Origin: store.OriginWeb, Body: "{id: g}"},
			{Kind: store.KindSettings, Body: "templates: {shop: {kind: product}}"},
			create(`{id: new, url: "https://shop.example/7", group: g, use: shop}`),
			{Kind: store.KindGroup, ID: "g", Origin: store.OriginWeb, Body: "{keywords: [kettle]}"},
			{Kind: store.KindTarget, ID: "p8"},
		} {
			if _, err := l.Save(t.Context(), edit); err != nil {
				t.Fatal(err)
			}
			if err := other.Refresh(t.Context()); err != nil {
				t.Fatal(err)
			}
			if l.Plan().Target("p7") != own || other.Plan().Target("p7") != others {
				t.Fatalf("%+v compiled another target again", edit)
			}
		}
		if plan := other.Plan(); !plan.Shared(others) || plan.Target("new").Extraction != others.Extraction || plan.Name("p8") != "Product 8" {
			t.Error("the other process does not know of the shared request and rules, or of the deleted target's name")
		}
	})
}

// BenchmarkEdit adds a target and deletes it, while another process follows.
func BenchmarkEdit(b *testing.B) {
	for _, count := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			s := storetest.SQLite(b)
			l, other := follower(s), follower(s)
			save := func(edits ...config.Edit) {
				_, err := l.Save(b.Context(), edits...)
				if err := errors.Join(err, other.Refresh(b.Context())); err != nil {
					b.Fatal(err)
				}
			}
			save(manyTargets(count)...)
			b.ReportAllocs()
			for b.Loop() {
				save(create(`{id: new, url: "https://shop.example/new"}`))
				save(config.Edit{Kind: store.KindTarget, ID: "new"})
			}
		})
	}
}
