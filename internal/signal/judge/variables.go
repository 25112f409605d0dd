package judge

import (
	"maps"
	"math"
	"slices"
	"time"

	"github.com/expr-lang/expr/types"

	"plfm-radar/internal/radar"
)

// commonFields can be named in any condition, a group's too.
var commonFields = []string{
	radar.FieldTitle, radar.FieldURL, radar.FieldContent, radar.FieldPrice, radar.FieldCurrency, radar.FieldInStock, radar.FieldRank, radar.FieldHot,
	radar.FieldID, radar.FieldText, radar.FieldSummary, radar.FieldPublished, "author",
}

// eventVariables are the names that describe the event itself; variables gives their values.
var eventVariables = types.Map{
	"target": types.String, "type": types.String, "field": types.String, "item": types.String,
	"old": types.Any, "new": types.Any, "change": types.Any, "score": types.Any,
	"tags": types.TypeOf([]string{}), "fields": types.Any, "returned": types.Bool, "repost": types.Bool,
	"price_drop": types.Bool, "price_rise": types.Bool, "restock": types.Bool,
	"new_item": types.Bool, "removed_item": types.Bool, "edit": types.Bool,
	"lowest":      types.TypeOf(func(int) float64 { return 0 }),
	"highest":     types.TypeOf(func(int) float64 { return 0 }),
	"entered_top": types.TypeOf(func(int) bool { return false }),
	"only_lines":  types.TypeOf(func(...string) bool { return false }),
	checkEffort:   types.TypeOf((&effort{}).check),
}

func ownFields(named []string) []string {
	return slices.DeleteFunc(slices.Concat(commonFields, named), func(name string) bool { return eventVariables[name] != nil })
}

func declare(fields []string) types.Map {
	names := maps.Clone(eventVariables)
	for _, name := range fields {
		names[name] = types.Any
	}
	return names
}

func (s *Scan) variables(r Rule, e radar.Event, record map[string]any, v radar.Verdict) map[string]any {
	values := map[string]any{
		"target": e.Target, "type": string(e.Type), "field": e.Field, "item": e.Item,
		"old": plain(e.Old), "new": plain(e.New), "change": nil, "score": plain(v.Score),
		"tags": v.Tags, "fields": record, "returned": e.Returned, "repost": e.DuplicateOf != nil,
		"lowest":      func(days int) float64 { return s.extreme(r, e, days, math.Min) },
		"highest":     func(days int) float64 { return s.extreme(r, e, days, math.Max) },
		"entered_top": func(places int) bool { return enteredTop(e, record, float64(places)) },
		"only_lines":  func(kinds ...string) bool { return s.onlyLines(e, kinds) },
		checkEffort:   s.effort.check,
	}
	if percent, ok := e.Change(); ok {
		values["change"] = percent
	}
	pulled := triggerOf(e)
	for _, trigger := range Triggers {
		values[string(trigger)] = pulled == trigger
	}
	for _, name := range r.fields {
		values[name] = record[name]
	}
	return values
}

// plainRecord is a record beside its plain form.
type plainRecord struct {
	fields radar.Fields
	values map[string]any
}

// plain converts a record once for all its events, of which a large document can have as many as it has values.
func (s *Scan) plain(record radar.Fields) map[string]any {
	if len(record) == 0 || len(record) != len(s.last.fields) || &record[0] != &s.last.fields[0] {
		s.last = plainRecord{record, plainMembers(record)}
	}
	return s.last.values
}

func plainMembers(fields radar.Fields) map[string]any {
	members := make(map[string]any, len(fields))
	for _, member := range fields {
		members[member.Name] = plain(member.Value)
	}
	return members
}

// plain turns a value into what the expression language computes with.
func plain(v radar.Value) any {
	switch v.Kind() {
	case radar.BoolValue:
		return v.Equal(radar.Bool(true))
	case radar.NumberValue:
		f, _ := v.Float()
		return f
	case radar.TextValue:
		return v.String()
	case radar.ListValue:
		elements := make([]any, len(v.List()))
		for i, element := range v.List() {
			elements[i] = plain(element)
		}
		return elements
	case radar.ObjectValue:
		return plainMembers(v.Object())
	default:
		return nil
	}
}

// extreme returns the lowest or highest earlier value of the event's field.
// With none it is NaN, so that every comparison with it is untrue.
func (s *Scan) extreme(r Rule, e radar.Event, days int, pick func(a, b float64) float64) float64 {
	if !r.loops { // a slow database is not the rule's fault, unless it asks over and over
		defer s.effort.excuse(time.Now())
	}
	result := math.NaN()
	for _, point := range s.Past.Extremes(e.Item, e.Field, e.At.AddDate(0, 0, -days), e.At) {
		if value, ok := point.Value.Float(); ok && math.IsNaN(result) {
			result = value
		} else if ok {
			result = pick(result, value)
		}
	}
	return result
}

func (s *Scan) onlyLines(e radar.Event, kinds []string) bool {
	return s.OnlyLines != nil && e.Field != "" && s.OnlyLines(e, kinds)
}

func enteredTop(e radar.Event, record map[string]any, places float64) bool {
	if rank, ok := record[radar.FieldRank].(float64); !ok || rank > places {
		return false
	}
	before, ranked := e.Old.Float()
	return e.Type == radar.Added && e.IsWholeItem() || e.Field == radar.FieldRank && ranked && before > places
}
