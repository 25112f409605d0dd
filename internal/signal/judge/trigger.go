package judge

import (
	"slices"
	"strings"

	"plfm-radar/internal/radar"
)

// Trigger is a kind of change that `alert_on` can ask for.
type Trigger string

// The triggers. Edit is any change of a field but a price or a stock state.
const (
	PriceDrop   Trigger = "price_drop"
	PriceRise   Trigger = "price_rise"
	Restock     Trigger = "restock"
	NewItem     Trigger = "new_item"
	RemovedItem Trigger = "removed_item"
	Edit        Trigger = "edit"
)

// Triggers lists them all.
var Triggers = []Trigger{PriceDrop, PriceRise, Restock, NewItem, RemovedItem, Edit}

// triggerOf returns the trigger that an event pulls, if any.
func triggerOf(e radar.Event) Trigger {
	sign, _ := priceMove(e)
	switch {
	case sign < 0:
		return PriceDrop
	case sign > 0:
		return PriceRise
	case isRestock(e):
		return Restock
	case e.Type == radar.Added && e.IsWholeItem():
		return NewItem
	case e.Type == radar.Removed && e.IsWholeItem():
		return RemovedItem
	case e.Field != "" && e.Type != radar.Spike && e.FieldType != radar.TypePrice && e.FieldType != radar.TypeStock:
		return Edit
	default:
		return ""
	}
}

// byTriggers applies the target's `alert_on`, or else the group's.
func (s *Scan) byTriggers(e radar.Event, group *Group, r ruling) radar.Verdict {
	wanted := s.Rules.AlertOn
	if len(wanted) == 0 {
		wanted = group.AlertOn
	}
	trigger := triggerOf(e)
	if s.isVariantBack(e) {
		trigger = Restock
	}
	// An interest picks among a ranking's entries, as keywords would.
	forModel := trigger == NewItem && len(wanted) == 0 && (s.Rules.Interested || group.Interested)
	switch asked := slices.Contains(wanted, trigger); {
	case (asked || forModel) && r.routine:
		r.Level = radar.Normal
	case !asked && len(wanted) > 0 && r.Level > radar.Low:
		names := make([]string, len(wanted))
		for i, trigger := range wanted {
			names[i] = string(trigger)
		}
		r.Level, r.Reason = radar.Low, radar.Join(r.Reason, radar.Say("alerts are only for %s", "仅提醒 %s", strings.Join(names, ", ")))
	}
	return r.Verdict
}
