// Package shops joins the targets that sell one product.
package shops

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// Shop is a target with what it last read.
type Shop struct {
	*config.Target
	store.Current
}

// Of returns a target's shop, without the ignored fields.
func Of(t *config.Target, c store.Current) Shop {
	if len(t.Ignore.Patterns()) > 0 {
		c.Fields = slices.DeleteFunc(c.Fields, func(f radar.Field) bool { return t.Ignore.CoversPath(f.Name) })
	}
	return Shop{t, c}
}

// IsStopped reports whether it is not being scanned.
func (s Shop) IsStopped() bool { return !s.Enabled || s.Status.Paused }

// IsStale reports whether the page may have changed unseen.
func (s Shop) IsStale() bool { return s.IsStopped() || s.Status.Health.IsDown() }

// Seller is the target's name. Where that is only the product's, as a pasted address gets it, it is the site's.
func (s Shop) Seller() string {
	const shortestName = 4
	name, title := strings.ToLower(strings.TrimSuffix(s.Name, "…")), strings.ToLower(s.Fields.Get(radar.FieldTitle).String())
	if s.Site() == "" || len(name) < shortestName || !strings.Contains(title, name) {
		return s.Name
	}
	return s.Site()
}

// ownGoal is the shop's target price, in the currency that it applies to.
func (s Shop) ownGoal() radar.Goal {
	goal := s.Judging.Goal
	goal.Currency = cmp.Or(goal.Currency, s.TargetCurrency, s.Quote.Currency)
	return goal
}

// Competes reports whether the product can be bought there, as far as is known.
func (s Shop) Competes() bool { return s.Quote.CanBeBought() && !s.IsStale() }

// Product is the shops that sell one thing: by currency, and the best offer first. A target that nothing links stands alone.
type Product []Shop

// Link joins the targets of one circle that share a GTIN, or of which one is the `same_as` of another.
// They may be joined by way of a third, even one that has left the plan, if it is still named.
func Link(ctx context.Context, r store.Reader, plan *config.Plan, targets []store.Current) ([]Product, error) {
	if len(targets) == 0 {
		return nil, nil
	}
	circles, err := config.ReadCircles(ctx, r)
	if err != nil {
		return nil, err
	}
	// beside is the name of a target or a code within the circle of t.
	beside := func(t *config.Target, name string) string { return string(circles.Of(t)) + name }
	parents := map[string]string{}
	root := func(name string) string {
		top := name
		for parents[top] != "" {
			top = parents[top]
		}
		for name != top {
			name, parents[name] = parents[name], top
		}
		return top
	}
	join := func(a, b string) {
		a, b = root(a), root(b)
		if a != b {
			parents[a] = b
		}
	}
	var shops []Shop
	for _, c := range targets {
		id := c.Status.Target
		t := plan.Target(id)
		holders := []*config.Target{t}
		if t == nil {
			holders = plan.LinkingTo(id)
		} else {
			shops = append(shops, Of(t, c))
		}
		if t != nil && t.SameAs == config.Apart {
			continue
		}
		for _, holder := range holders {
			for _, code := range c.Quote.Codes() {
				join(beside(holder, id), beside(holder, "#"+code)) // no id starts so
			}
		}
	}
	for _, t := range plan.Linking() {
		if t.SameAs == "" { // a member's plan names no shop of another group
			continue
		}
		if other := plan.Target(t.SameAs); other == nil || circles.Of(other) == circles.Of(t) {
			join(beside(t, t.ID), beside(t, t.SameAs))
		}
	}
	var products []Product
	for _, linked := range radar.GroupBy(shops, func(s Shop) string { return root(beside(s.Target, s.ID)) }) {
		products = append(products, ordered(linked))
	}
	return products, nil
}

// ordered puts first the currency in which most shops compete. Of equal offers, the one that was the cheapest stays so.
func ordered(p Product) Product {
	if len(p) <= 1 {
		return p
	}
	competing := map[string]int{}
	for _, s := range p {
		competing[s.Quote.Currency] += one(s.Competes())
	}
	slices.SortFunc(p, func(a, b Shop) int {
		return cmp.Or(
			competing[b.Quote.Currency]-competing[a.Quote.Currency],
			cmp.Compare(b.Quote.Currency, a.Quote.Currency),
			one(b.Competes())-one(a.Competes()),
			one(a.Quote.Price.IsNull())-one(b.Quote.Price.IsNull()),
			one(b.Quote.Undercuts(a.Quote))-one(a.Quote.Undercuts(b.Quote)),
			one(b.Cheapest == b.Note())-one(a.Cheapest == a.Note()),
			cmp.Compare(a.ID, b.ID),
		)
	})
	return p
}

func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// GoalOf is the target price that holds for one of the shops.
func (p Product) GoalOf(s Shop) radar.Goal {
	if own := s.ownGoal(); !own.Price.IsNull() {
		return own
	}
	return p.SharedGoal(s.Quote.Currency)
}

// SharedGoal is the target price of the shops that have none: the highest of the others' in their currency.
func (p Product) SharedGoal(currency string) (highest radar.Goal) {
	for _, s := range p {
		goal := s.ownGoal()
		applies := !goal.Price.IsNull() && (goal.Currency == currency || currency == "")
		if applies && (highest.Price.IsNull() || radar.Quote{Price: highest.Price}.Undercuts(radar.Quote{Price: goal.Price})) {
			highest = goal
		}
	}
	return highest
}

// Note is how the store knows a shop as the cheapest.
func (s Shop) Note() string { return s.Quote.Currency + " " + s.ID }

// Markets parts a product's shops by currency, since only those of one are compared.
func (p Product) Markets() []Product {
	var markets []Product
	for _, shops := range radar.GroupBy(p, func(s Shop) string { return s.Quote.Currency }) {
		markets = append(markets, shops)
	}
	return markets
}

// IsCheapest reports whether a shop has the best offer in its currency, among several shops.
func (p Product) IsCheapest(s Shop) bool {
	first := slices.IndexFunc(p, func(other Shop) bool { return other.Quote.Currency == s.Quote.Currency })
	hasRival := first+1 < len(p) && p[first+1].Quote.Currency == s.Quote.Currency
	return p[first].ID == s.ID && s.Competes() && hasRival
}

// Linked returns the products that have, or lately had, more than one shop. Of each summary it reads the Quote alone.
func Linked(ctx context.Context, r store.Reader, plan *config.Plan) ([]Product, error) {
	var named []string
	for _, t := range plan.Linking() {
		named = append(named, t.ID, t.SameAs)
	}
	quotes, err := r.Quotes(ctx, named)
	if err != nil {
		return nil, err
	}
	return Link(ctx, r, plan, quotes)
}

// Around returns the product that Link would put a target in, and reads only its shops.
func Around(ctx context.Context, r store.Reader, plan *config.Plan, id string) (Product, error) {
	first := plan.Target(id)
	circles, err := config.ReadCircles(ctx, r)
	if first == nil || err != nil {
		return nil, err
	}
	inCircle := func(t *config.Target) bool { return circles.Of(t) == circles.Of(first) }
	takesPart := func(id string) bool {
		if t := plan.Target(id); t != nil {
			return inCircle(t)
		}
		return slices.ContainsFunc(plan.LinkingTo(id), inCircle)
	}
	isApart := func(id string) bool {
		t := plan.Target(id)
		return t != nil && t.SameAs == config.Apart
	}
	var product Product
	seen, codes := map[string]bool{"": true, config.Apart: true}, map[string]bool{"": true}
	for queue := []string{id}; len(queue) > 0; queue = queue[1:] {
		id := queue[0]
		if seen[id] || !takesPart(id) {
			continue
		}
		seen[id] = true
		c, err := r.Summary(ctx, id)
		if err != nil {
			return nil, err
		}
		if t := plan.Target(id); t != nil {
			queue = append(queue, t.SameAs)
			if c.Status.Row != 0 {
				product = append(product, Of(t, c))
			}
		}
		for _, t := range plan.LinkingTo(id) {
			queue = append(queue, t.ID)
		}
		if codes[c.Quote.GTIN] || isApart(id) {
			continue
		}
		codes[c.Quote.GTIN] = true
		others, err := r.WithGTIN(ctx, c.Quote)
		if err != nil {
			return nil, err
		}
		queue = append(queue, slices.DeleteFunc(others, isApart)...)
	}
	return ordered(product), nil
}

// ID is the first of the ids of a product's shops.
func (p Product) ID() string {
	return slices.MinFunc(p, func(a, b Shop) int { return cmp.Compare(a.ID, b.ID) }).ID
}

// Name is a lone target's. Several shops go by the shortest title that they give the product, which has the least sales talk.
func (p Product) Name() string {
	var shortest string
	for _, s := range p {
		title := s.Fields.Get(radar.FieldTitle).String()
		if title != "" && (shortest == "" || cmp.Or(len(title)-len(shortest), cmp.Compare(title, shortest)) < 0) {
			shortest = title
		}
	}
	if len(p) == 1 || shortest == "" {
		return p[0].Name
	}
	return shortest
}

// ChangedAt is when any of the shops last changed.
func (p Product) ChangedAt() time.Time {
	return slices.MaxFunc(p, func(a, b Shop) int { return a.Status.ChangedAt.Compare(b.Status.ChangedAt) }).Status.ChangedAt
}
