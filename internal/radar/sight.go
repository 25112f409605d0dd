package radar

import "slices"

// SeesSecrets reports whether the user may be shown addresses and texts that could hold a key.
func (u User) SeesSecrets() bool { return u.Role == Admin || u.Role == Editor }

// SumUp gives the event the highest level and score among some verdicts, with that level's reason and all their tags.
func (e *Event) SumUp(verdicts []Verdict) {
	e.Level, e.Score, e.Tags = 0, Value{}, nil
	for _, v := range verdicts {
		best, scored := e.Score.Float()
		score, ok := v.Score.Float()
		higher := ok && (!scored || score > best)
		if higher {
			e.Score = v.Score
		}
		if v.Level > e.Level || v.Level == e.Level && higher {
			e.Level, e.Reason = v.Level, v.Reason
		}
		for _, tag := range v.Tags {
			if !slices.Contains(e.Tags, tag) {
				e.Tags = append(e.Tags, tag)
			}
		}
	}
}
