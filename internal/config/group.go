package config

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/judge"
)

func (c *compiler) addUngrouped(check checker, report reportSpec) {
	const nine = 9 * 60
	g := &Group{Channels: c.plan.channelsFor("")}
	g.Daily, g.Weekly = report.over(check, Schedule{Minute: nine}, Schedule{Minute: nine, Weekly: true, Day: time.Monday})
	c.plan.Ungrouped, c.plan.groups[""] = g, g
}

func (r reportSpec) over(check checker, daily, weekly Schedule) (_, _ Schedule) {
	if r.Daily != nil {
		if daily = Schedule(*r.Daily); daily.Weekly {
			check.fail(radar.At("report", "daily"), `report.daily takes a time alone, such as "09:00"`, `report.daily 只填时间，如 "09:00"`)
		}
	}
	if r.Weekly != nil {
		if weekly = Schedule(*r.Weekly); !weekly.Weekly && !weekly.Off {
			check.report(radar.Problems{{Path: radar.At("report", "weekly"), Phrase: radar.Say(`report.weekly takes a day and a time, such as "mon 09:00"`,
				`report.weekly 应填星期和时间，如 "mon 09:00" 或 "周一 09:00"`)}})
		}
	}
	return daily, weekly
}

func (c *compiler) addGroup(e entry) {
	check, identified := c.identify(e, e.node, func(id string) bool { return c.plan.groups[id] != nil })
	spec := decode[groupSpec](check, e.node, nil)
	g := &Group{
		Group: judge.Group{ID: spec.ID, Conditions: c.conditions(check, spec.conditionsSpec, nil), Keywords: keywords(check, spec)},
		Name:  cmp.Or(spec.Name, spec.ID), Origin: e.origin, Channels: c.channelsNamed(check, spec.Channels, "channels"),
		Mentions: spec.Mentions, Spread: spec.Spread, ReportOnly: spec.ReportOnly, timing: spec.Alerts,
	}
	g.wish = c.wish(check, spec.Wish)
	g.Interested = g.wish.hasInterest()
	g.namesChannels = len(g.Channels) > 0
	if !g.namesChannels {
		g.Channels = c.plan.channelsFor(g.ID)
	}
	g.Daily, g.Weekly = spec.Report.over(check, c.plan.Ungrouped.Daily, c.plan.Ungrouped.Weekly)
	if g.Spread == 1 {
		check.fail(radar.At("spread"), "spread counts targets, and must be 2 at least", "spread 是目标的个数，至少为 2")
	}
	if g.ReportOnly && g.Daily.Off && g.Weekly.Off {
		check.warn(radar.At("report_only"), "report_only is set and both reports are off, so its changes are never sent",
			"已设为只发报告（report_only），但日报和周报都已关闭，因此不会发出任何消息")
	}
	if identified {
		c.plan.Groups, c.plan.groups[g.ID] = append(c.plan.Groups, g), g
	}
}

// keywords returns nil for a group that has none.
func keywords(check checker, spec groupSpec) *judge.Keywords {
	rules := judge.KeywordRules{Keywords: spec.Keywords.keywords, Weighted: spec.Keywords.weighted, Exclude: spec.Exclude, MatchCase: spec.MatchCase}
	if spec.Threshold != nil {
		if rules.Threshold = *spec.Threshold; rules.Threshold <= 0 || len(rules.Keywords) == 0 {
			check.report(radar.Problems{{Path: radar.At("threshold"), Phrase: radar.Say("threshold must be above 0, and needs keywords",
				"阈值（threshold）必须大于 0，且需要先填写关键词")}})
		}
	}
	if len(rules.Keywords)+len(rules.Exclude) == 0 {
		return nil
	}
	for _, k := range rules.Keywords {
		warnOfSeveral(check, "keywords", k.Word)
	}
	for _, word := range rules.Exclude {
		warnOfSeveral(check, "exclude", word)
	}
	compiled, problems := judge.NewKeywords(rules)
	check.report(problems)
	if light, needed := compiled.Light(); len(light) > 0 {
		check.warn(radar.At("keywords"), "too light to alert alone, which takes a weight of %g: %s",
			"这些关键词的权重不到 %g，单独出现时不会提醒：%s", needed, strings.Join(light, ", "))
	}
	return compiled
}

// ruleKey is all that a compiled `when` rule depends on.
type ruleKey struct {
	source, fields string
	level          radar.Level
}

// rule compiles a rule once, however many targets have it from a template.
func (c *compiler) rule(source string, level radar.Level, fields []string) (judge.Rule, error) {
	key := ruleKey{source, fmt.Sprintf("%q", fields), level}
	if known, found := c.rules[key]; found {
		return known, nil
	}
	rule, err := judge.NewRule(source, level, fields)
	if err == nil {
		c.rules[key] = rule
	}
	return rule, err
}

// conditions checks those of a group or target, which may name the given fields.
func (c *compiler) conditions(check checker, s conditionsSpec, fields []string) judge.Conditions {
	conditions := judge.Conditions{AlertOn: s.AlertOn}
	var problems radar.Problems
	for i, spec := range s.When {
		if spec.Level == 0 {
			problems.Add(radar.At("when", strconv.Itoa(i), "level"), "a `when` rule needs a level: low, normal or high",
				"`when` 规则缺少级别：low、normal 或 high")
		}
		rule, err := c.rule(spec.If, spec.Level, fields)
		if at := radar.At("when", strconv.Itoa(i), "if"); spec.If == "" {
			problems.Add(at, "a `when` rule needs a condition, such as `if: price < 1500`", "`when` 规则缺少条件，如 `if: price < 1500`")
		} else if err != nil {
			problems.Add(at, "%s", "%s", radar.Explain(err))
		}
		conditions.When = append(conditions.When, rule)
	}
	check.report(problems)
	return conditions
}
