package judge

import (
	"cmp"
	"maps"
	"slices"

	"plfm-radar/internal/radar"
)

// Aim returns the goal that a state is judged by. One without a currency takes the first that it meets, and keeps it.
// Rules without a goal leave the state's as it is, since it may be a linked shop's.
func (r Rules) Aim(state radar.State) radar.Goal {
	goal := state.Goal
	if r.Goal.Price.IsNull() {
		return goal
	}
	otherCurrency := r.Goal.Currency != "" && r.Goal.Currency != goal.Currency
	if !goal.Price.Equal(r.Goal.Price) || otherCurrency {
		goal = r.Goal
	}
	if goal.Currency != "" {
		return goal
	}
	goal.Currency = state.Snapshot.Quote().Currency
	for _, item := range state.Snapshot.Items {
		goal.Currency = cmp.Or(goal.Currency, item.Quote().Currency)
	}
	return goal
}

// MarkReached sets the TargetPrice of each change that brings something within it, and returns the state's next goal.
// Each thing is told once, and again only after it has cost more or been sold out.
func (r Rules) MarkReached(state radar.State, changes []radar.Event) radar.Goal {
	if r.Goal.Price.IsNull() {
		return radar.Goal{}
	}
	goal := r.Aim(state)
	quotes, reached := quotesOf(state), map[string]bool{}
	for _, key := range goal.Reached {
		quote, listed := quotes[key]
		undecided := len(state.Pending) > 0 || quote.Currency != goal.Currency
		if listed && (undecided || goal.Admits(quote)) {
			reached[key] = true
		}
	}
	// A drop says more than the restock that came with it.
	for _, brings := range []func(radar.Event) bool{isDrop, r.makesAvailable, isPriced, isCurrency} {
		for i, e := range changes {
			isNoise := e.Muted(r.Overruled) && e.Flap != radar.FlapSettled
			if isNoise || !brings(e) {
				continue
			}
			for _, key := range subjectsOf(e, state, quotes) {
				if !reached[key] && goal.Admits(quotes[key]) {
					reached[key] = true
					changes[i].TargetPrice, changes[i].Currency = goal.Price, quotes[key].Currency
					if isCurrency(e) {
						changes[i].Offer.Price = quotes[key].Price
					}
				}
			}
		}
	}
	goal.Reached = slices.Sorted(maps.Keys(reached))
	return goal
}

// WouldReach is MarkReached for a stored event, under a target price that may be another than it was then.
// It goes by the event and its record alone.
func (r Rules) WouldReach(e radar.Event, record radar.Fields) radar.Value {
	if r.Goal.Price.IsNull() || r.Goal.Price.Equal(e.TargetPrice) {
		return r.Goal.Price
	}
	now := radar.Record{Fields: record}.Quote()
	now.Currency = cmp.Or(e.Currency, now.Currency)
	goal := radar.Goal{Price: r.Goal.Price, Currency: cmp.Or(r.Goal.Currency, e.OldCurrency, now.Currency)}
	crosses := (isDrop(e) || isPriced(e)) && !goal.Admits(radar.Quote{Price: e.Last})
	if goal.Admits(now) && (crosses || r.makesAvailable(e)) && !e.Muted(r.Overruled) {
		return goal.Price
	}
	return radar.Value{}
}

// quotesOf returns what is for sale, by item. A product with variants is bought as one of them.
func quotesOf(state radar.State) map[string]radar.Quote {
	own, quotes := state.Snapshot.Quote(), map[string]radar.Quote{}
	isProduct := state.Shape.Kind == radar.KindProduct
	if !state.HasPricedVariants() {
		quotes[""] = own
	}
	for _, item := range state.Snapshot.Items {
		quote := item.Quote()
		quote.Currency = cmp.Or(quote.Currency, own.Currency)
		quote.SoldOut = quote.SoldOut || isProduct && own.SoldOut
		quotes[item.Key] = quote
	}
	return quotes
}

// subjectsOf returns the keys of what an event is about. A product's own stands for the variants that moved with it.
func subjectsOf(e radar.Event, state radar.State, quotes map[string]radar.Quote) (keys []string) {
	if e.Item != "" || !state.HasPricedVariants() {
		return []string{e.Item}
	}
	for key, quote := range quotes {
		if e.Field != radar.FieldPrice || quote.Price.Equal(e.New) {
			keys = append(keys, key)
		}
	}
	return keys
}

func isDrop(e radar.Event) bool {
	sign, _ := priceMove(e)
	return e.Field == radar.FieldPrice && sign < 0
}

// isPriced is true for a price that follows none in its currency.
func isPriced(e radar.Event) bool {
	return e.Field == radar.FieldPrice && !e.New.IsNull() && (e.Old.IsNull() || e.Last.IsNull())
}

// isCurrency is true for a change of currency, which is the only event if the amount stays.
func isCurrency(e radar.Event) bool { return e.Field == radar.FieldCurrency && !e.New.IsNull() }

func (r Rules) makesAvailable(e radar.Event) bool {
	if e.IsWholeItem() {
		flickers := e.Returned && e.Away < returnGrace && r.Shape.Kind != radar.KindProduct
		return e.Type == radar.Added && !flickers
	}
	return e.Field == radar.FieldInStock && (isRestock(e) || e.Old.Equal(radar.Bool(false)))
}

// byGoal makes high what has reached the target price, whatever the other rules say, unless an `exclude` word is in it.
func byGoal(e radar.Event, record radar.Fields, group *Group, usual ruling) (radar.Verdict, bool) {
	if e.TargetPrice.IsNull() || group.Keywords.Excluded(record) != "" {
		return radar.Verdict{}, false
	}
	price := Price(e.TargetPrice.String(), e.Currency)
	why := radar.Say("it has reached your target price of %s", "已达到目标价 %s", price)
	// A topic of its own keeps it from waiting behind an earlier high alert about the price.
	const setting = "target_price"
	return radar.Verdict{Level: radar.High, Reason: radar.Join(usual.Reason, why), Topic: setting, Asked: setting}, true
}
