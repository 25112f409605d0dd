package store

import (
	"database/sql"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
)

// An event's body sums up the verdicts of all its groups, and may name other targets. A member of some groups reads it anew.

// bodyColumn is where the column e.body goes.
type bodyColumn struct {
	sql.Scanner
	event *radar.Event
}

// verdictsAsJSON follows e.body in a member's query. An empty reason is the event's own.
const verdictsAsJSON = `(SELECT '[' || string_agg('{"Rank":' || level || ',"Score":' || COALESCE(score, 'null') ||
	',"Tags":' || tags || ',"Reason":' || COALESCE(NULLIF(reason, ''), '{}') || '}', ',') || ']'
	FROM verdicts WHERE event_id = e.id AND ` + ownGroup + `)`

// judgedBy reads verdictsAsJSON, and sums up those verdicts alone in the event.
func judgedBy(e *radar.Event) column[[]byte] {
	return func(data []byte) error {
		var stored []struct {
			radar.Verdict
			// Rank is the level, whose JSON is otherwise its name.
			Rank int
		}
		if err := packed(&stored)(data); err != nil {
			return err
		}
		verdicts := make([]radar.Verdict, len(stored))
		for i, v := range stored {
			verdicts[i] = v.Verdict
			verdicts[i].Level = radar.Level(v.Rank)
			if v.Reason.IsZero() {
				verdicts[i].Reason = e.Reason
			}
		}
		e.SumUp(verdicts)
		return nil
	}
}

// forgetOtherTargets takes out of an event what it says of targets that are out of sight.
func (s *Sight) forgetOtherTargets(e *radar.Event) {
	e.Sources = slices.DeleteFunc(e.Sources, func(target string) bool { return !s.Sees(target) })
	if len(e.Sources) < 2 {
		e.Sources = nil
	}
	for _, earlier := range []**radar.ItemRef{&e.DuplicateOf, &e.RelatedTo} {
		if *earlier != nil && !s.Sees((*earlier).Target) {
			*earlier = nil
			// The first part of a reason is about the item itself, and the last names that target.
			e.Reason.EN, _, _ = strings.Cut(e.Reason.EN, "; ")
			e.Reason.ZH, _, _ = strings.Cut(e.Reason.ZH, "；")
		}
	}
	if e.Type == radar.Cheapest && !s.Sees(e.Overtaken) {
		e.Overtaken, e.Reason, e.Remark = "", radar.Phrase{}, radar.Phrase{}
	}
}
