package scan

import (
	"context"
	"strings"
	"unicode"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// addQuestions leaves an event that would alert for the language model to read, for each group that asks for that.
func (c *commit) addQuestions(ctx context.Context, e radar.Event, verdicts []radar.Verdict) error {
	if c.Plan.Model == nil || !c.isProse(e) {
		return nil
	}
	for _, v := range verdicts {
		wish := c.Target.Wish(c.Plan.Group(v.Group))
		// What is high, or has its level from a rule, is what the user asked for in so many words.
		mayLower := wish.Interest != "" && v.Level == radar.Normal && v.Asked == ""
		if v.Level == radar.Low || !mayLower && !wish.WantsLine() {
			continue
		}
		q := store.Question{Event: e.ID, Group: v.Group, Level: v.Level, MayLower: mayLower, Since: c.Now()}
		if err := c.tx.AddQuestion(ctx, q); err != nil {
			return err
		}
	}
	return nil
}

// isProse is true of an event about a whole item or a text, and false of health, prices, stock, numbers, dates and links.
func (c *commit) isProse(e radar.Event) bool {
	isVariant := e.Item != "" && c.Target.Kind() == radar.KindProduct
	switch {
	case isVariant || e.Type.IsHealth():
		return false
	case e.IsWholeItem() || e.Type == radar.Climbing || e.Type == radar.Peaked:
		return true
	default:
		isText := e.Field != "" && (e.FieldType == "" || e.FieldType == radar.TypeText)
		return isText && isWordsOrNull(e.Old) && isWordsOrNull(e.New)
	}
}

// isWordsOrNull is false of a figure that is kept as text, such as "€89".
func isWordsOrNull(v radar.Value) bool {
	return v.IsNull() || v.Kind() == radar.TextValue && strings.ContainsFunc(v.String(), unicode.IsLetter)
}
