package judge

import "plfm-radar/internal/radar"

// Follows reports whether a group is told how a ranking's entry fares: its keywords would alert on the entry.
func (s *Scan) Follows(group *Group, record radar.Fields) bool {
	return group.Keywords.Scores() && s.asArrival(group, record).Level > radar.Low
}

func (s *Scan) asArrival(group *Group, record radar.Fields) ruling {
	arrival := radar.Event{Type: radar.Added, Item: "any", New: radar.Object(record)}
	return s.byKeywords(arrival, record, group, rule(radar.Low, radar.Phrase{}))
}

// Course judges the event of a story that climbs or has peaked. Reasons holds, by id, the groups that hear of it.
func (s *Scan) Course(e *radar.Event, record radar.Fields, reasons map[string]radar.Phrase) []radar.Verdict {
	return s.settle(e, func(group *Group) (radar.Verdict, bool) {
		why, hears := reasons[group.ID]
		if !hears {
			return radar.Verdict{}, false
		}
		r := rule(radar.Normal, why)
		r.Tags = s.asArrival(group, record).Tags
		return s.byRules(*e, record, group, s.byTriggers(*e, group, r)), true
	})
}
