// Package judge gives every event a level, and the reason for it.
package judge

import (
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

// Conditions are what a target or a group says about levels.
type Conditions struct {
	AlertOn []Trigger
	When    []Rule
	// Interested is true if a language model picks among what would alert.
	Interested bool
}

// Rules are a target's own.
type Rules struct {
	Conditions
	Shape         radar.Shape
	Interval      time.Duration
	QuietVersions bool
	// Tolerance is nil unless a whole page may move by that many bits and stay low.
	Tolerance *int
	Overruled radar.Overruled
	// Goal is the `target_price`, whose Price is null without one.
	Goal radar.Goal
}

// Group is one audience's rules. Keywords may be nil.
type Group struct {
	Conditions
	ID       string
	Keywords *Keywords
}

// Past answers questions about what came before an event.
type Past interface {
	// Recent returns the last points of a series before a moment, oldest first.
	Recent(item, field string, before time.Time, limit int) []radar.Point
	// Extremes returns some of the points that held between two moments, with the lowest and the highest among them.
	Extremes(item, field string, since, until time.Time) []radar.Point
	// Baseline is the mean score of a group's recent items.
	Baseline(group *Group) float64
}

// Scan judges the events of one scan.
type Scan struct {
	Rules  Rules
	Groups []*Group
	Past   Past
	// OnlyLines answers the condition of that name, from what is known of a text's lines.
	OnlyLines func(e radar.Event, kinds []string) bool
	// OutOfSight, if set, reports whether a target is kept from a group, for which a copy of its item is then no repost.
	OutOfSight func(target, group string) bool
	// Elapsed is the time since the target's previous good scan.
	Elapsed time.Duration
	// Faults collects the conditions that failed while running.
	Faults []error

	effort effort
	last   plainRecord
	// texts are those of the event that the groups are judging; nil between events.
	texts Texts
}

// Judge returns each group's verdict, and gives the event the highest level and
// score among them. Record holds the fields of the item or page that it is about.
func (s *Scan) Judge(e *radar.Event, record radar.Fields) []radar.Verdict {
	usual := s.byType(*e)
	if usual.told {
		e.Remark = usual.Reason
	}
	return s.settle(e, func(group *Group) (radar.Verdict, bool) {
		if e.Type.IsHealth() {
			return radar.Verdict{Level: radar.Normal, Reason: e.Reason}, true
		}
		if e.Type == radar.Cheapest {
			return s.byRules(*e, record, group, radar.Verdict{Level: radar.Normal, Reason: e.Reason}), true
		}
		if v, reached := byGoal(*e, record, group, usual); reached {
			return v, true
		}
		v := s.byTriggers(*e, group, s.byKeywords(*e, record, group, usual))
		return s.byRules(*e, record, group, v), true
	})
}

// Quiet looks at a step of a quiet number. It makes an event only if the step
// makes a `when` rule come true, or is far outside the number's usual ones.
func (s *Scan) Quiet(step diff.Step, record radar.Fields, e radar.Event) (radar.Event, []radar.Verdict) {
	if step.Old.IsNull() || step.New.IsNull() {
		return e, nil
	}
	e.Type, e.Item, e.Field, e.Old, e.New, e.FieldType = radar.Modified, step.Item, step.Field, step.Old, step.New, radar.TypeNumber
	if e.Item != "" {
		e.Title, e.URL = record.Get(radar.FieldTitle).String(), record.Get(radar.FieldURL).String()
	}
	crossed := s.settle(&e, func(group *Group) (radar.Verdict, bool) { return s.byCrossing(e, record, group) })
	if len(crossed) > 0 {
		return e, crossed
	}
	if e.Reason = s.outlier(e); e.Reason.IsZero() {
		return e, nil
	}
	e.Type = radar.Spike
	verdicts := s.Judge(&e, record)
	return e, verdicts
}

// Spread makes the event for a repost that brings its story to `spread` targets.
// Reached holds, by id, the groups in which it does, each with its reason.
func (s *Scan) Spread(repost radar.Event, record radar.Fields, reached map[string]radar.Phrase) (radar.Event, []radar.Verdict) {
	e := radar.Event{
		At: repost.At, Target: repost.Target, Type: radar.Spreading, Item: repost.Item, New: repost.New,
		Title: repost.Title, URL: repost.URL, Story: repost.Story,
	}
	verdicts := s.settle(&e, func(group *Group) (radar.Verdict, bool) {
		why, ok := reached[group.ID]
		if !ok {
			return radar.Verdict{}, false
		}
		v := radar.Verdict{Level: radar.Normal, Reason: why}
		if word := group.Keywords.Excluded(record); word != "" {
			v.Level, v.Reason = radar.Low, radar.Join(why, excludedBy(word))
		}
		return s.byRules(e, record, group, v), true
	})
	return e, verdicts
}

// settle gathers the verdicts of the groups that have one, and sums them up in the event.
func (s *Scan) settle(e *radar.Event, verdict func(*Group) (radar.Verdict, bool)) []radar.Verdict {
	s.texts = Texts{}
	defer func() { s.texts = nil }()
	var verdicts []radar.Verdict
	for _, group := range s.Groups {
		if v, ok := verdict(group); ok {
			v.Group = group.ID
			verdicts = append(verdicts, v)
		}
	}
	e.SumUp(verdicts)
	return verdicts
}

// ruling is a verdict in the making.
type ruling struct {
	radar.Verdict
	// noise stays low whatever keywords it holds.
	noise bool
	// routine is low only because rankings move all the time; asking for it with alert_on raises it.
	routine bool
	// told is true if the reason says more than the change does, so that a message gives it too.
	told bool
}

func rule(level radar.Level, reason radar.Phrase) ruling {
	return ruling{Verdict: radar.Verdict{Level: level, Reason: reason}}
}

func told(level radar.Level, reason radar.Phrase) ruling {
	r := rule(level, reason)
	r.told = true
	return r
}

func noise(reason radar.Phrase) ruling {
	r := rule(radar.Low, reason)
	r.noise = true
	return r
}

// byType gives the level that an event has when no group or rule says otherwise.
func (s *Scan) byType(e radar.Event) ruling {
	var r ruling
	switch {
	case e.Type.IsHealth(), e.Type == radar.Cheapest:
	case e.Type == radar.Spike:
		r = told(radar.Low, e.Reason)
	case e.IsWholeItem():
		r = s.itemRuling(e)
	default:
		r = s.rowFieldRuling(e)
	}
	r.Topic = e.Field
	return r
}

func (s *Scan) fieldRuling(e radar.Event) ruling {
	if r, ok := s.flapRuling(e); ok {
		return r
	}
	if s.isSteadyNoise(e) {
		return noise(noiseReason(e))
	}
	if r, ok := priceRuling(e); ok {
		return r
	}
	switch {
	case isRestock(e):
		return rule(radar.Normal, radar.Say("back in stock", "补货了"))
	case e.FieldType == radar.TypeStock && e.New.Equal(radar.Bool(false)):
		return rule(radar.Normal, radar.Say("sold out", "已售罄"))
	case s.isWholeSpecs(e):
		return rule(radar.Low, radar.Say("a whole table that comes or goes is a change of layout", "整张参数表出现或消失，属于页面改版"))
	case e.Type == radar.Added:
		return rule(radar.Normal, radar.Say("the field appeared", "出现了新字段"))
	case e.Type == radar.Removed:
		return rule(radar.Normal, radar.Say("the field vanished", "字段消失了"))
	case e.Distance != nil && s.Rules.Tolerance != nil && *e.Distance <= *s.Rules.Tolerance:
		return noise(radar.Say("%d bits from the last reported text, within the tolerance of %d", "与上次报告的文本相差 %d 位，在容差 %d 以内", *e.Distance, *s.Rules.Tolerance))
	case s.Rules.QuietVersions && onlyVersionMoved(e):
		return noise(radar.Say("only a version number moved", "只有版本号变了"))
	}
	if reason := s.outlier(e); !reason.IsZero() {
		return told(radar.High, reason)
	}
	if e.Muted(s.Rules.Overruled) {
		return noise(noiseReason(e))
	}
	return rule(radar.Normal, radar.Say("the value changed", "内容有变化"))
}

// isWholeSpecs is true if the specifications that the radar finds by itself appeared or vanished all at once.
func (s *Scan) isWholeSpecs(e radar.Event) bool {
	isSupplied := s.Rules.Shape.Kind == radar.KindProduct && !s.Rules.Shape.Fields[radar.FieldSpecs].Named
	return isSupplied && e.Field == radar.FieldSpecs && e.Type != radar.Modified
}
