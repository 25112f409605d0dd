package value

import (
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/radar/lazy"
)

// Age is a stretch of running text that says how long ago something was.
type Age struct {
	Start, End int
	Length     time.Duration
}

var clockAfterDay = lazy.Regexp(`^(?:,? at |,? ?)\d\d?:\d\d(?::\d\d)?(?: ?[ap]m\b)?`)

// Ages finds "2 hours ago", 3分钟前, "just now" and "yesterday 12:30" in a text, in the order that they stand.
func Ages(text string) []Age {
	s := lower(text)
	ages := countedAges(s)
	add := func(words wordList, length time.Duration) {
		word, start := words.find(s)
		if start < 0 || slices.ContainsFunc(ages, func(a Age) bool { return a.Start < start+len(word) && start < a.End }) {
			return
		}
		end := start + len(word)
		if strings.Contains(s[end:], ":") {
			end += len(clockAfterDay().FindString(s[end:]))
		}
		ages = append(ages, Age{start, end, length})
	}
	add(justNow, 0)
	for _, day := range dayWords {
		if day.shift <= 0 {
			add(day.words, time.Duration(-day.shift)*dayLength)
		}
	}
	for _, period := range lastPeriods {
		add(period.names, period.length)
	}
	slices.SortFunc(ages, func(a, b Age) int { return a.Start - b.Start })
	return ages
}

func countedAges(s string) (ages []Age) {
	if !agoAfter.in(s) && !agoBefore.in(s) {
		return nil
	}
	var age Age
	for _, m := range findAmounts(s) {
		count, length, ok := amount(m)
		if !ok {
			continue
		}
		goesOn := age.End > 0 && age.End <= m.start() && joiners.has(strings.TrimSpace(s[age.End:m.start()]))
		if !goesOn {
			age = Age{Start: m.start()}
		}
		age.End = m.end()
		age.Length += time.Duration(count * float64(length))
		rest := skipSpace(s[age.End:])
		for word := range strings.SplitSeq(string(agoAfter), "|") {
			if wordList(word).starts(rest) {
				age.End = len(s) - len(rest) + len(word)
			}
		}
		if age.End > m.end() || endsWithAgo(s[:age.Start]) {
			ages = append(ages, age)
			age = Age{}
		}
	}
	return ages
}
