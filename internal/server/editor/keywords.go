package editor

import (
	"slices"
	"strings"

	"plfm-radar/internal/config/keyword"
	"plfm-radar/internal/radar"
)

// understood is a box of keywords as the radar reads it.
type understood struct{ Wanted, Excluded []keyword.Keyword }

// Understood is nil for a control that holds no keywords, or whose text cannot be read.
func (c *control) Understood() *understood {
	if c.Widget != asKeywords && c.Widget != asExcluded {
		return nil
	}
	reading, err := keyword.Read(c.Value())
	if err != nil {
		return nil
	}
	u := &understood{Wanted: reading.Wanted}
	if c.Widget == asExcluded {
		u.Wanted, reading.Excluded = nil, append(reading.Words(), reading.Excluded...)
	}
	for _, word := range reading.Excluded {
		u.Excluded = append(u.Excluded, keyword.Keyword{Word: word})
	}
	return u
}

func writeKeywords(v radar.Value) string {
	var lines []string
	for _, pair := range v.Object() {
		lines = append(lines, keyword.Write(keyword.Keyword{Word: pair.Name, Weight: pair.Value.String()}))
	}
	for _, word := range v.List() {
		lines = append(lines, keyword.Write(keyword.Keyword{Word: word.String()}))
	}
	if v.Kind() == radar.TextValue {
		return keyword.Write(keyword.Keyword{Word: v.String()})
	}
	return strings.Join(lines, "\n")
}

// readKeywords leaves out the words after a minus, which belong to another setting.
func readKeywords(text string) (radar.Value, error) {
	reading, err := keyword.Read(text)
	if err != nil || len(reading.Wanted) == 0 {
		return radar.Value{}, err
	}
	var plain []string
	var weights radar.Fields
	for _, k := range reading.Wanted {
		if k.Weight == "" {
			plain = append(plain, k.Word)
		} else {
			weights.Set(k.Word, radar.NumberLiteral(k.Weight))
		}
	}
	switch {
	case weights == nil:
		return radar.TextList(plain), nil
	case plain != nil:
		return radar.Value{}, radar.Say("“%s” has no weight. Give every keyword one, as in “%[1]s: 5”, or none.",
			"“%s”没有权重。请给每个关键词都写上权重（如“%[1]s: 5”），或者都不写。", plain[0]).Err()
	default:
		return radar.Object(weights), nil
	}
}

func readExcluded(text string) (radar.Value, error) {
	reading, err := keyword.Read(text)
	words := append(reading.Words(), reading.Excluded...)
	if err != nil || len(words) == 0 {
		return radar.Value{}, err
	}
	if slices.ContainsFunc(reading.Wanted, func(k keyword.Keyword) bool { return k.Weight != "" }) {
		return radar.Value{}, radar.Say("These words take no weight. If the colon is part of one, put it in quotes.",
			"排除词不带权重。如果冒号是词的一部分，请给它加上引号。").Err()
	}
	return radar.TextList(words), nil
}
