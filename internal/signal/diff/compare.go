// Package diff compares two snapshots exactly, in time linear in their size.
package diff

import (
	"maps"
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/radar"
)

// Rules say how a target's snapshots are compared.
type Rules struct {
	Shape  radar.Shape
	Ignore Ignore
	// Edit names what the user changed since the old snapshot; those parts make no events.
	Edit Edit
	// Overruled are the beliefs about rows that must not be held.
	Overruled radar.Overruled
	// Pushed is true for documents that each tell of something else: their ids and their order say nothing of the last.
	Pushed bool
	// Now is when the new snapshot was read, if that is known.
	Now time.Time
	// Headline, if set, takes the badges off a title.
	Headline func(title string) string
	// Bounded keeps no more events and steps than a small machine can hold.
	Bounded bool
}

// Step is one move of a number. A side that was no number is null.
type Step struct {
	Item, Field string
	Old, New    radar.Value
	Quiet       bool
}

// Result is everything that differs between two snapshots.
type Result struct {
	// Events have no id, time, level or reason yet.
	Events []radar.Event
	Steps  []Step
	// Restarts name the prices that are in another currency, so that their series start anew. They have no time yet.
	Restarts []radar.Point
	// Next is the new snapshot with what it inherits from the old: keys, settled dates, last known values.
	Next radar.Snapshot
	// Arrived and Edited index Next.Items; Left holds keys. They cover baselines too.
	Arrived, Edited []int
	Left            []string
	// Renewed indexes the rows that differ only in what is known to vary, such as a link's session id.
	Renewed []int
	// Overrun is set if the list may have had more new rows than it shows.
	Overrun *Overrun
	// Changed is true if more than quiet numbers differ, so that Next belongs in the history.
	Changed bool
	// Dirty is true if Next differs in anything that a later comparison needs.
	Dirty bool
	// Flood is set in place of Events if a Bounded comparison found too many.
	Flood *Flood
}

// Compare finds what changed from old to fresh. It takes over fresh, which becomes Result.Next.
func Compare(old, fresh radar.Snapshot, rules Rules) Result {
	c := comparison{Rules: rules}
	c.Next = fresh
	if !rules.Edit.all {
		c.Next.Habits = old.Habits
	}
	if rules.Shape.WholeJSON {
		c.restoreMemberIDs(path{}, old.Fields, fresh.Fields, &place{})
	}
	if rules.Shape.Kind == radar.KindProduct {
		c.keepVariantKeys(old.Items)
		c.rememberVariants(old)
	}
	hasVariants := rules.Shape.Kind == radar.KindProduct && len(old.Items)+len(fresh.Items) > 0
	handedOver := hasVariants && c.steadyPrice(old)
	c.record(&old.Record, &c.Next.Record, place{traits: rules.Shape.Fields, edited: rules.Edit.fields})
	c.items(old.Items)
	if hasVariants {
		c.thinVariants(old, handedOver)
	}
	if c.Overrun != nil {
		c.Overrun.old = old
	}
	learned := !slices.Equal(old.Habits.Varying, c.Next.Habits.Varying)
	c.Dirty = c.Dirty || c.Changed || len(c.Steps) > 0 || learned
	c.joinFlood()
	return c.Result
}

type comparison struct {
	Rules
	Result
	// differences counts what was found, whether or not it made an event.
	differences int
	// known is what was seen to vary in the rows before this comparison, and still is.
	known varying
}

// place is where in a snapshot the comparison stands.
type place struct {
	item   *radar.Item // nil among the page's own fields
	traits map[string]radar.Trait
	edited map[string]bool
	// The rest belongs to the field being walked.
	trait radar.Trait
	note  radar.Note
	last  radar.Value
	// oldCurrency is set for a price that was in another currency.
	oldCurrency string
	// around is the record, or the JSON object, that the field is in.
	around *radar.Record
	// silent differences make no event; uncounted ones do not even count as a difference.
	silent, uncounted bool
	// stepped is true where the numbers' steps have been recorded already.
	stepped bool
	// rekeyed is true inside a JSON row that was known by other things than its id.
	rekeyed bool
}

func (p *place) key() string {
	if p.item == nil {
		return ""
	}
	return p.item.Key
}

// record compares the top-level fields of a page or item, and carries the notes over.
func (c *comparison) record(old, fresh *radar.Record, at place) {
	at.around = fresh
	outer := at
	pairs(old.Fields, fresh.Fields, func(name string, was radar.Value, i int) {
		now := valueAt(fresh.Fields, i)
		if was.Equal(now) && old.Notes == nil {
			return
		}
		at = outer
		at.trait = at.traits[name]
		edited := c.Edit.all || at.edited[name]
		at.silent = at.silent || edited || c.goesWithPrice(name, old.Fields, fresh.Fields)
		if i != absent && !edited {
			now, at.last = carry(name, at.trait.Type, old, fresh, was, now)
			fresh.Fields[i].Value = now
			if name == radar.FieldSpecs && c.Shape.Kind == radar.KindProduct {
				was = c.lastSpecs(old, fresh, was, now)
			}
		}
		at.note = fresh.Notes[name]
		if was := old.Notes[name].Currency; at.note.Currency != "" && was != at.note.Currency {
			at.oldCurrency = was
		}
		c.currencyByName(name, old.Fields, fresh.Fields, &at)
		if !was.Equal(now) {
			c.walk(path{}.member(name), was, now, &at)
		} else if at.trait.Type == radar.TypePrice && !now.IsNull() {
			c.currency(name, old, fresh, &at)
		}
	})
	if !maps.EqualFunc(old.Notes, fresh.Notes, sameNote) && !outer.uncounted {
		c.Dirty = true
	}
}

// goesWithPrice is true of a product's currency that comes or goes with its price, as at a sell-out.
func (c *comparison) goesWithPrice(name string, old, fresh radar.Fields) bool {
	if name != radar.FieldCurrency || c.Shape.Kind != radar.KindProduct {
		return false
	}
	return old.Get(radar.FieldPrice).IsNull() != fresh.Get(radar.FieldPrice).IsNull()
}

// currency reports a price that kept its amount in another currency, unless a field of the record does.
func (c *comparison) currency(price string, old, fresh *radar.Record, at *place) {
	was, now := old.Notes[price].Currency, fresh.Notes[price].Currency
	reported := !old.Fields.Get(radar.FieldCurrency).Equal(fresh.Fields.Get(radar.FieldCurrency))
	if was == "" || was == now || c.Ignore.Covers(price) {
		return
	}
	if !at.silent {
		amount, field := fresh.Fields.Get(price), FieldPath(price)
		c.Steps = append(c.Steps, Step{Item: at.key(), Field: field, New: amount})
		c.Restarts = append(c.Restarts, radar.Point{Item: at.key(), Field: field})
	}
	if reported {
		return
	}
	name := radar.FieldCurrency
	if price != radar.FieldPrice {
		name = price + "_" + name
	}
	c.walk(path{}.member(name), radar.Text(was), radar.Text(now), &place{item: at.item, silent: at.silent})
}

// pairs visits every name of either side, with the old value and the index in fresh, or absent.
func pairs(old, fresh radar.Fields, visit func(name string, was radar.Value, i int)) {
	shared := 0
	for ; shared < min(len(old), len(fresh)) && old[shared].Name == fresh[shared].Name; shared++ {
		visit(old[shared].Name, old[shared].Value, shared)
	}
	var rest map[string]radar.Value
	if shared < len(old) {
		rest = make(map[string]radar.Value, len(old)-shared)
		for _, field := range old[shared:] {
			rest[field.Name] = field.Value
		}
	}
	for i := shared; i < len(fresh); i++ {
		visit(fresh[i].Name, rest[fresh[i].Name], i)
		delete(rest, fresh[i].Name)
	}
	for _, field := range old[shared:] {
		if _, gone := rest[field.Name]; gone {
			visit(field.Name, field.Value, absent)
		}
	}
}

func valueAt(fields radar.Fields, i int) radar.Value {
	if i == absent {
		return radar.Value{}
	}
	return fields[i].Value
}

// walk finds how two unequal values differ.
func (c *comparison) walk(p path, old, fresh radar.Value, at *place) {
	if c.Ignore.matches(p) || old.Kind() == fresh.Kind() && c.descend(p, old, fresh, at) {
		return
	}
	c.steps(p, old, fresh, at)
	if at.oldCurrency != "" && !fresh.IsNull() {
		c.Restarts = append(c.Restarts, radar.Point{Item: at.key(), Field: p.text})
	}
	if at.uncounted || at.trait.Quiet || at.trait.Derived || c.Ignore.hides(p, old, fresh) {
		return
	}
	c.differences++
	c.Changed = true
	if at.silent || c.Edit.ignored.matches(p) {
		return
	}
	event := radar.Event{Type: radar.Modified, Field: p.text, Old: old, New: fresh, Last: at.last, FieldType: at.trait.Type, Currency: at.note.Currency}
	switch {
	case old.IsNull():
		event.Type = radar.Added
	case fresh.IsNull():
		event.Type = radar.Removed
	}
	if at.rekeyed {
		event.Beliefs = []radar.Belief{sameRow}
	}
	if c.Shape.WholeJSON {
		typeByName(&event, p.name)
	}
	if at.oldCurrency != "" {
		event.FieldType, event.Last, event.OldCurrency = radar.TypePrice, radar.Value{}, at.oldCurrency
	}
	event.Offer = at.offerBeside(event.FieldType)
	c.emit(event, at.item)
}

// currencyByName notes that the currency beside a JSON document's price has changed.
func (c *comparison) currencyByName(name string, old, fresh radar.Fields, at *place) {
	if !c.Shape.WholeJSON || name != radar.FieldPrice {
		return
	}
	was, now := radar.Record{Fields: old}.Quote().Currency, radar.Record{Fields: fresh}.Quote().Currency
	if was != "" && now != "" && was != now {
		at.oldCurrency, at.note.Currency = was, now
	}
}

// typeByName lets a JSON document's price and in_stock be judged like named fields.
func typeByName(event *radar.Event, name string) {
	switch {
	case name == radar.FieldPrice && event.New.Kind() == radar.NumberValue:
		event.FieldType, event.Last = radar.TypePrice, number(event.Old)
	case name == radar.FieldInStock && event.New.Kind() == radar.BoolValue:
		event.FieldType, event.Last = radar.TypeStock, event.Old
	}
}

// descend compares objects, and arrays that can be aligned, member by member. One side may be null.
func (c *comparison) descend(p path, old, fresh radar.Value, at *place) bool {
	if p.atLimit() {
		return false
	}
	if old.Kind() == radar.ObjectValue || fresh.Kind() == radar.ObjectValue {
		inner := *at
		inner.rekeyed = c.restoreMemberIDs(p, old.Object(), fresh.Object(), at) || at.rekeyed
		c.members(p.member, old.Object(), fresh.Object(), &inner)
		return true
	}
	a, aligned := c.alignArrays(p, old.List(), fresh.List())
	ids := a
	if !aligned || a.label == "name" {
		ids = byOtherID(p.name, old.List(), fresh.List())
	}
	restored := c.restoreElementIDs(p, old.List(), fresh.List(), ids, at)
	if !aligned {
		return restored && old.Equal(fresh)
	}
	inner := *at
	if restored {
		a.fresh, inner.rekeyed = labelled(fresh.List(), a.label), true
	}
	if a.relabelled {
		// A series is named by its own array's labels, or it would stop without an end.
		c.steps(p, old, fresh, at)
		inner.stepped = true
	}
	c.members(p.element, a.old, a.fresh, &inner)
	return true
}

func (c *comparison) members(pathOf func(name string) path, old, fresh radar.Fields, at *place) {
	pairs(old, fresh, func(name string, was radar.Value, i int) {
		now := valueAt(fresh, i)
		if was.Equal(now) {
			return
		}
		inner := *at
		inner.around = &radar.Record{Fields: fresh}
		inner.rekeyed = at.rekeyed && !was.IsNull() && !now.IsNull()
		c.currencyByName(name, old, fresh, &inner)
		c.walk(pathOf(name), was, now, &inner)
	})
}

// steps records the numbers in a value that was replaced as a whole.
func (c *comparison) steps(p path, old, fresh radar.Value, at *place) {
	if at.stepped || !c.hasRoomForSteps() {
		return
	}
	if was, now := c.figure(old), c.figure(fresh); !was.Equal(now) && p.name != radar.FieldID {
		c.Steps = append(c.Steps, Step{at.key(), p.text, was, now, at.trait.Quiet})
	}
	if old.Kind() < radar.ListValue && fresh.Kind() < radar.ListValue {
		return
	}
	inner := *at
	inner.uncounted = true
	c.descend(p, old, radar.Value{}, &inner)
	c.descend(p, radar.Value{}, fresh, &inner)
}

// figure also knows the decimals that an API writes as text to keep them exact, as exchanges do with prices.
func (c *comparison) figure(v radar.Value) radar.Value {
	const longest = 32
	if !c.Shape.WholeJSON || v.Kind() != radar.TextValue || len(v.String()) > longest {
		return number(v)
	}
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(v.String(), "-"), ".")
	if !isNumber(whole) || !isNumber(fraction) {
		return radar.Value{}
	}
	return radar.NumberLiteral(v.String())
}

func number(v radar.Value) radar.Value {
	if v.Kind() != radar.NumberValue {
		return radar.Value{}
	}
	return v
}

func (c *comparison) emit(event radar.Event, item *radar.Item) {
	if c.overflows(event.Type) {
		return
	}
	if item != nil {
		event.Item = item.Key
		event.Title = item.Fields.Get(radar.FieldTitle).String()
		event.URL = item.Fields.Get(radar.FieldURL).String()
	}
	c.Events = append(c.Events, event)
}
