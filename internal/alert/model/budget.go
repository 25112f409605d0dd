package model

import (
	"maps"
	"slices"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
)

func asks(t *config.Target, g *config.Group) bool {
	wish := t.Wish(g)
	return wish.Interest != "" || wish.WantsLine()
}

// askingGroups returns the ids of the groups in which a target asks the model. Targets without a group count as one.
func askingGroups(plan *config.Plan) []string {
	asking := map[string]bool{}
	for _, t := range plan.Targets() {
		for _, g := range t.Groups {
			if t.Enabled && asks(t, g) {
				asking[g.ID] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(asking))
}

func (s Status) isSpent() bool { return s.Spent >= s.Budget }

// hasSpentShare reports whether all that is left of the budget is kept for other groups.
// Half of it is kept in equal parts, so that a flood in one group starves no other. The rest is for whoever needs it.
func (s Status) hasSpentShare(group string) bool {
	if len(s.asking) < 2 {
		return false
	}
	part := s.Budget / (2 * len(s.asking))
	if s.SpentBy[group] < part {
		return false
	}
	kept := 0
	for _, other := range s.asking {
		kept += max(part-s.SpentBy[other], 0)
	}
	return s.Spent+kept >= s.Budget
}

func (s *Status) spend(group string) {
	if s.SpentBy == nil {
		s.SpentBy = map[string]int{}
	}
	s.SpentBy[group]++
	s.Spent++
}

func (s Status) shareTrouble(group string) radar.Phrase {
	if group == "" {
		return radar.Say("The targets without a group have used their share of the language model for today", "未分组的目标今天的大模型额度已用完")
	}
	return radar.Say("The group “%s” has used its share of the language model for today", "分组“%s”今天的大模型额度已用完", s.plan.GroupName(group))
}
