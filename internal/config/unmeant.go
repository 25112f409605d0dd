package config

import (
	"strings"
	"time"

	"plfm-radar/internal/config/keyword"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// This file warns of settings that mean what the manual says, and hardly what their writer meant.

// LacksUnit reports whether a duration is a bare number other than 0.
func LacksUnit(text string) bool {
	figure := typed(text)
	return strings.Trim(figure, "0123456789.") == "" && strings.ContainsAny(figure, "123456789")
}

// warnOfSeconds is for an interval such as 10, which was probably meant in minutes or hours.
func warnOfSeconds(check checker, interval time.Duration) {
	if text := textOf(check.node, "interval"); LacksUnit(text) && interval <= time.Minute {
		check.warn(radar.At("interval"), "interval %s has no unit, so it means seconds; write %[1]ss, or %[1]sm for minutes",
			"检查间隔（interval）%s 没有单位，会按秒计算；请写成 %[1]s秒 或 %[1]s分钟", text)
	}
}

// mixedPhrase is two words in different scripts, which in a list of keywords are as likely one as two.
var mixedPhrase = lazy.Regexp(`^(?:[\w .-]+ \p{Han}+|\p{Han}+ \w[\w .-]*)$`)

// warnOfSeveral is for an entry that the editor's box would have read as something else.
func warnOfSeveral(check checker, setting, word string) {
	tidy := strings.Join(strings.Fields(word), " ")
	if strings.HasPrefix(word, "/") || keyword.ReadsAs(word, tidy) || mixedPhrase().MatchString(word) {
		return
	}
	reading, err := keyword.Read(word)
	var meant []string
	if len(reading.Wanted) > 0 {
		meant = append(meant, setting+": "+spellKeywords(reading.Wanted))
	}
	if len(reading.Excluded) > 0 {
		meant = append(meant, "exclude: "+radar.TextList(reading.Excluded).String())
	}
	switch {
	case err != nil:
		check.warn(radar.At(setting), "`%s` is one keyword, found only as it is written; brackets group nothing",
			"`%s` 会被当作一个关键词，只有原样出现才算命中；括号不能用来组合关键词", word)
	case len(meant) > 0:
		check.warn(radar.At(setting), "`%s` is one keyword, found only as it is written; did you mean `%s`?",
			"`%s` 会被当作一个关键词，只有原样出现才算命中；是否想写 `%s`？", word, strings.Join(meant, ", "))
	}
}

func spellKeywords(keywords []keyword.Keyword) string {
	var weights radar.Fields
	for _, k := range keywords {
		if k.Weight == "" {
			return radar.TextList(keyword.Reading{Wanted: keywords}.Words()).String()
		}
		weights.Set(k.Word, radar.NumberLiteral(k.Weight))
	}
	return radar.Object(weights).String()
}
