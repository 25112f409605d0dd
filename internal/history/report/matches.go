package report

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
	"plfm-radar/internal/signal/judge"
)

// matchSections has first the keyword with the weightiest match, and of equals that with the most.
func (d *edition) matchSections(ctx context.Context) (sections []Section, err error) {
	best, sizes := map[*list]merit{}, make([]int, len(d.matches))
	for _, matches := range d.matches {
		best[matches] = matches.ranked()[0].merit
	}
	slices.SortStableFunc(d.matches, func(a, b *list) int { return cmp.Or(best[b].compare(best[a]), b.count-a.count) })
	for i, matches := range d.matches {
		sizes[i] = min(matches.count, d.limit)
	}
	for i, shown := range share(sizes, max(d.limit, len(sizes))) {
		s, keyword, err := d.section(ctx, d.matches[i].best()[:shown], d.matches[i].count, d.stories, d.urgent, d.low)
		if err != nil {
			return nil, err
		}
		s.Kind, s.Keyword = Matches, keyword
		s.Heading = cmp.Or(keywordLabel(keyword), d.Say("Other matches", "其他命中"))
		same := slices.IndexFunc(sections, func(other Section) bool { return other.Heading == s.Heading })
		if same < 0 {
			sections = append(sections, s)
			continue
		}
		sections[same].Keyword = ""
		sections[same].Lines = append(sections[same].Lines, s.Lines...)
		sections[same].More += s.More
	}
	return sections, nil
}

var patternMarks = strings.NewReplacer("/", "", `\b`, "", "|", " / ")

// keywordLabel spells a keyword for people. It is empty for a pattern that is more than a choice of words.
func keywordLabel(keyword string) string {
	if !judge.IsWord(keyword) {
		keyword = patternMarks.Replace(keyword)
		if strings.ContainsAny(keyword, `\.*?()[]{}^$`) || strings.Count(keyword, "+") > strings.Count(keyword, " + ") {
			return ""
		}
	}
	return describe.Clip(keyword, maxName)
}

// share deals out room to lists of some sizes, a line at a time, so that a long list crowds out no short one.
func share(sizes []int, room int) []int {
	given := make([]int, len(sizes))
	for dealt := true; dealt; {
		dealt = false
		for i, size := range sizes {
			if room > 0 && given[i] < size {
				given[i]++
				room--
				dealt = true
			}
		}
	}
	return given
}

// quote returns the sentence that matched, where a line does not show why it is listed.
func (d *edition) quote(e radar.Event, shown string) string {
	k := d.group.Keywords
	if len(e.Tags) == 0 || k == nil || d.quotes >= maxQuotes || len(k.Match(shown).Found) > 0 {
		return ""
	}
	d.quotes++
	return d.Matched(k, e)
}
