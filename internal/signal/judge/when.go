package judge

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

// Rule is one `when` entry: a condition, and the level that it gives.
type Rule struct {
	Source  string
	Level   radar.Level
	program *vm.Program
	fields  []string
	loops   bool
}

// NewRule compiles a condition. It may name the given fields, beside the ones that every condition knows.
func NewRule(source string, level radar.Level, fields []string) (Rule, error) {
	fields = ownFields(fields)
	meter := &metered{}
	program, err := expr.Compile(source, expr.Env(declare(fields)), expr.AsBool(), expr.Patch(meter), expr.Patch(missing{}), uniqGuard,
		expr.DisableBuiltin("now"), expr.DisableBuiltin("type"))
	if fault, ok := errors.AsType[*file.Error](err); ok {
		if strings.Contains(fault.Message, "maximum allowed nodes") {
			return Rule{}, radar.Say("a condition is larger than the limit of %d nodes; split it", "条件超过 %d 个节点的上限；请拆分", conf.DefaultMaxNodes).Err()
		}
		return Rule{}, radar.Say("bad condition %q at character %d: %s", "条件 %q 的第 %d 个字符处有误：%s", source, fault.From+1, fault.Message).Err()
	}
	if err != nil {
		return Rule{}, radar.Say("bad condition %q: %v", "条件 %q 的写法有误：%v", source, err).Err()
	}
	return Rule{source, level, program, fields, meter.loops}, nil
}

func (s *Scan) holds(r Rule, e radar.Event, record map[string]any, v radar.Verdict) (bool, error) {
	values := s.variables(r, e, record, v)
	s.effort.start()
	defer s.effort.stop()
	if _, err := s.effort.check(); err != nil {
		return false, err
	}
	result, err := expr.Run(r.program, values)
	fault, failed := errors.AsType[*file.Error](err)
	switch {
	case failed && strings.Contains(fault.Message, "<nil>"):
		return false, nil // such as a path into a field that is not there
	case failed && strings.HasPrefix(fault.Message, "memory budget exceeded"):
		return false, errTooLarge
	case errors.Is(err, errTooSlow) || errors.Is(err, errLongUniq):
		return false, radar.Explain(err).Err()
	case failed:
		return false, errors.New(fault.Message)
	default:
		return result == true, err
	}
}

// fault notes that a rule failed while running.
func (s *Scan) fault(r Rule, err error) radar.Phrase {
	fault := radar.Say("the rule `%s` failed: %s", "规则 `%s` 执行出错：%s", r.Source, radar.Explain(err))
	s.Faults = append(s.Faults, fault.Err())
	return fault
}

func (r Rule) verdict(v radar.Verdict) radar.Verdict {
	v.Level, v.Reason = r.Level, radar.Join(v.Reason, radar.Say("%s by the rule `%s`", "按规则 `%[2]s` 定为%[1]s", r.Level.Phrase(), r.Source))
	v.Asked = r.Source
	return v
}

// byRules applies the first `when` rule that holds: the target's, then the group's.
func (s *Scan) byRules(e radar.Event, record radar.Fields, group *Group, v radar.Verdict) radar.Verdict {
	rules := slices.Concat(s.Rules.When, group.When)
	mayAskRepost := len(rules) > 0 && e.DuplicateOf != nil
	if mayAskRepost && s.OutOfSight != nil && s.OutOfSight(e.DuplicateOf.Target, group.ID) {
		e.DuplicateOf = nil
	}
	for _, r := range rules {
		holds, err := s.holds(r, e, s.plain(record), v)
		if err != nil {
			v.Reason = radar.Join(v.Reason, s.fault(r, err))
			return v
		}
		if holds {
			return r.verdict(v)
		}
	}
	return v
}

// byCrossing applies the first rule that a quiet number's step makes come true.
// One that would have held had the number stood still says nothing about the step.
func (s *Scan) byCrossing(e radar.Event, record radar.Fields, group *Group) (radar.Verdict, bool) {
	rules := slices.Concat(s.Rules.When, group.When)
	if len(rules) == 0 {
		return radar.Verdict{}, false
	}
	v := s.byKeywords(e, record, group, ruling{}).Verdict
	v.Reason, v.Topic = radar.Phrase{}, e.Field
	now := s.plain(record)
	still, before := e, maps.Clone(now)
	still.New = e.Old
	name := diff.TopField(e.Field)
	before[name] = plain(diff.WithNumbers(record, e.Field, func(string) radar.Value { return e.Old }).Get(name))
	for _, r := range rules {
		holds, err := s.holds(r, e, now, v)
		if err != nil {
			s.fault(r, err)
		}
		if !holds {
			continue
		}
		held, err := s.holds(r, still, before, v)
		if err == nil && !held || r.Level == radar.Low {
			return r.verdict(v), r.Level > radar.Low
		}
	}
	return radar.Verdict{}, false
}
