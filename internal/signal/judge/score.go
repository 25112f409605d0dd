package judge

import (
	"math"
	"strings"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/diff"
)

// BaselineSpan is how far back a group's usual score is taken from.
const BaselineSpan = 7 * 24 * time.Hour

// threshold is the score from which an item is normal, over a baseline.
func (k *Keywords) threshold(baseline float64) float64 {
	if k.Threshold > 0 {
		return k.Threshold
	}
	return max(3*baseline, baseline+5)
}

// Moving reports whether the threshold follows the group's recent scores.
func (k *Keywords) Moving() bool { return k.Scores() && k.Weighted && k.Threshold == 0 }

// Light returns the keywords that cannot alert alone even in the quietest week, and the weight they would need.
func (k *Keywords) Light() (words []string, needed float64) {
	needed = k.threshold(0)
	for _, keyword := range k.Keywords {
		if keyword.Weight > 0 && keyword.Weight < needed && (k.Weighted || k.Threshold > 0) {
			words = append(words, keyword.Word)
		}
	}
	return words, needed
}

// byKeywords lets a group's keywords decide on items, and on the new lines of a whole page.
func (s *Scan) byKeywords(e radar.Event, record radar.Fields, group *Group, r ruling) ruling {
	k, wholePage := group.Keywords, s.Rules.Shape.WholePage && e.Item == ""
	isVariant := e.Item != "" && s.Rules.Shape.Kind == radar.KindProduct
	hasWords := e.Item != "" || wholePage || e.Type == radar.Spike
	if k == nil || isVariant || !hasWords {
		return r
	}
	k = k.Sharing(s.texts)
	var m Match
	if wholePage {
		m = k.Match(addedLines(e))
	} else {
		m = k.MatchItem(record)
	}
	arrival := wholePage || s.isSurge(e) || e.Type == radar.Added && e.IsWholeItem()
	if !arrival && m.Excluded == "" && len(m.Found) == 0 && e.Old.Kind() == radar.TextValue {
		m = k.Match(e.Old.String()) // an edit that removes the keyword matters too
	}
	for _, keyword := range m.Found {
		r.Tags = append(r.Tags, keyword.Word)
	}
	if arrival && k.Scores() {
		r.Score = rounded(m.Score)
	}
	verdict := func(level radar.Level, reason radar.Phrase) ruling {
		if e.Type == radar.Spike {
			reason = radar.Join(r.Reason, reason)
		}
		if len(m.Files) > 0 {
			reason = radar.Say("%s, in the attachment %s", "%s，见附件 %s", reason, strings.Join(m.Files, ", "))
		}
		r.Level, r.Reason, r.routine = level, reason, false
		return r
	}
	switch {
	case r.noise:
		return r
	case m.Excluded != "":
		return verdict(radar.Low, excludedBy(m.Excluded))
	case !k.Scores():
		return r
	case len(m.Found) == 0:
		return verdict(radar.Low, radar.Say("no keyword matches", "没有命中关键词"))
	case !arrival:
		return r
	}
	r.Topic = m.Found[0].Word
	if !k.Weighted && k.Threshold == 0 {
		return verdict(radar.Normal, radar.Say("matches %s", "命中 %s", strings.Join(r.Tags, ", ")))
	}
	return verdict(s.byScore(m, group))
}

// isSurge is true of a spike that a keyword makes news. A burst of views on a notice is none,
// and nor are a few places on a ranking: `climbing` and `peaked` tell of the moves that are.
func (s *Scan) isSurge(e radar.Event) bool {
	isHeat := s.Rules.Shape.Kind == radar.KindRank && e.Field != radar.FieldRank
	return e.Type == radar.Spike && (e.Item == "" || isHeat)
}

func excludedBy(word string) radar.Phrase {
	return radar.Say("holds the excluded word %s", "含有排除词 %s", word)
}

func (s *Scan) byScore(m Match, group *Group) (radar.Level, radar.Phrase) {
	baseline := 0.0
	if group.Keywords.Moving() {
		baseline = s.Past.Baseline(group)
	}
	threshold := group.Keywords.threshold(baseline)
	const slack = 1e-9 // a mean such as 5/3 is not exact, and 3 times it must still be 5
	level := radar.Low
	switch {
	case m.Score+slack >= 1.5*threshold:
		level = radar.High
	case m.Score+slack >= threshold:
		level = radar.Normal
	}
	var parts []string
	for _, keyword := range m.Found {
		parts = append(parts, keyword.Word+" "+rounded(keyword.Weight).String())
	}
	return level, radar.Say("score %s (%s), threshold %s", "得分 %s（%s），阈值 %s",
		rounded(m.Score), strings.Join(parts, ", "), rounded(math.Ceil(threshold*100-slack)/100))
}

func addedLines(e radar.Event) string {
	var lines []string
	for _, hunk := range diff.Lines(diff.News(e)) {
		lines = append(lines, hunk.New...)
	}
	return strings.Join(lines, "\n")
}
