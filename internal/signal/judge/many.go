package judge

import (
	"cmp"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
)

// MaxEvents is how many of one scan's changes can have an event of their own.
const MaxEvents = 500

// Many sorts more than MaxEvents changes into classes of those that were judged alike,
// so that the few which stand out keep their events.
type Many struct {
	scan    *Scan
	classes []*Class
	byName  map[className]*Class
}

// Class is changes of one type that every group judged alike.
type Class struct {
	Type radar.EventType
	// Members are the numbers under which the changes were added.
	Members []int
	// Level and Verdicts are those of the first.
	Level    radar.Level
	Verdicts []radar.Verdict
	// singledOut is true if they are high, or a keyword, a condition or alert_on asked for them.
	singledOut bool
}

type className struct {
	event    radar.EventType
	field    radar.FieldType
	verdicts string
}

// Many returns an empty sorting.
func (s *Scan) Many() *Many { return &Many{scan: s, byName: map[className]*Class{}} }

// Add sorts a judged change in.
func (m *Many) Add(number int, e radar.Event, verdicts []radar.Verdict) {
	var judged strings.Builder
	singledOut := e.Level == radar.High
	for _, v := range verdicts {
		asked := m.scan.askedFor(v)
		singledOut = singledOut || asked != ""
		judged.WriteString(v.Group + " " + v.Level.String() + " " + asked + "\n")
	}
	name := className{e.Type, e.FieldType, judged.String()}
	class := m.byName[name]
	if class == nil {
		class = &Class{Type: e.Type, Level: e.Level, Verdicts: verdicts, singledOut: singledOut}
		m.byName[name] = class
		m.classes = append(m.classes, class)
	}
	class.Members = append(class.Members, number)
}

// askedFor names the condition, the keyword or the setting by which a verdict alerts, if there is one.
func (s *Scan) askedFor(v radar.Verdict) string {
	hasTriggers := func(g *Group) bool { return g.ID == v.Group && len(g.AlertOn) > 0 }
	switch {
	case v.Level < radar.Normal:
		return ""
	case v.Asked != "":
		return v.Asked
	case len(v.Tags) > 0:
		return v.Tags[0]
	case len(s.Rules.AlertOn) > 0 || slices.ContainsFunc(s.Groups, hasTriggers):
		return "alert_on"
	default:
		return ""
	}
}

// Split returns, in order, the changes that keep their events, and the classes of the rest, the most urgent first.
// What was singled out is kept as far as there is room, the rarest first. Any other class is kept only if it fits whole.
func (m *Many) Split() (kept []int, rest []Class) {
	rank := func(c *Class) int {
		switch {
		case c.singledOut:
			return 0
		case c.Level > radar.Low:
			return 1
		default:
			return 2
		}
	}
	slices.SortStableFunc(m.classes, func(a, b *Class) int { return cmp.Or(rank(a)-rank(b), len(a.Members)-len(b.Members)) })
	for _, class := range m.classes {
		room := MaxEvents - len(kept)
		switch {
		case len(class.Members) <= room:
			kept = append(kept, class.Members...)
			continue
		case class.singledOut:
			kept = append(kept, class.Members[:room]...)
			class.Members = class.Members[room:]
		}
		rest = append(rest, *class)
	}
	slices.Sort(kept)
	slices.SortStableFunc(rest, func(a, b Class) int { return cmp.Compare(b.Level, a.Level) })
	return kept, rest
}

// Sum judges the event that stands for some classes: each group gives it the highest level that it gave any of them.
func (s *Scan) Sum(e *radar.Event, classes []Class) []radar.Verdict {
	levels := map[string]radar.Level{}
	for _, class := range classes {
		for _, v := range class.Verdicts {
			levels[v.Group] = max(levels[v.Group], v.Level)
		}
	}
	return s.settle(e, func(group *Group) (radar.Verdict, bool) {
		level, judged := levels[group.ID]
		return radar.Verdict{Level: level, Reason: e.Reason}, judged
	})
}

// SumUnjudged judges the event that stands for more changes than could be looked at. Any of them may matter to any group.
func (s *Scan) SumUnjudged(e *radar.Event) []radar.Verdict {
	return s.settle(e, func(*Group) (radar.Verdict, bool) {
		return radar.Verdict{Level: radar.Normal, Reason: e.Reason}, true
	})
}
