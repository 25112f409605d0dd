package noise

import (
	"slices"
	"strings"
	"time"

	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar/lazy"
)

// This file holds the signs that something with the looks of noise is what its page is there to say.

const (
	// ruleWords make a count an allowance, as in "3 visits a month".
	ruleWords vocabulary = " allowed permitted limit limited maximum max minimum at_most at_least up_to per each may_have must " +
		"needs needed required a_day a_week a_month a_year at_a 限 最多 至少 不超过 不少于 须 每人 每位 以内 工作日 "
	electionWords vocabulary = " election elections electoral candidate candidates ballot ballots precinct precincts referendum " +
		"turnout constituency wahl 选举 選舉 候选 候選 得票 选票 计票 开票 開票 "
	voteWords vocabulary = " vote votes 票 "
	// looseStampWords have other uses beside a time, as in "lunch is served from 12:00".
	looseStampWords vocabulary = " served built now stand jour 北京时间 "

	// pointWords name figures that people follow as they move. machineWords take that back.
	pointWords vocabulary = " free places spaces spots vacancies vacant beds desks rooms rate rates yield version release " +
		"temperature score 汇率 利率 收益率 净值 指数 空位 余位 车位 床位 版本 温度 水位 比分 "
	machineWords vocabulary = " memory mem disk heap ram cpu cache hit limit ratelimit quota 内存 "
	chartWords   vocabulary = " bestsellers best_sellers chart charts most_read most_popular waiting_list waitlist stops itinerary " +
		"顺序 名次 候补 排序 "
)

// clause is the words that go with a mark: up to the punctuation on either side.
func (l line) clause(m mark) string {
	const stops = ".,;|·。，；[]【】"
	before, after := l.before(m), l.after(m)
	if i := strings.LastIndexAny(before, stops); i >= 0 {
		before = before[i:]
	}
	if i := strings.IndexAny(after, stops); i >= 0 {
		after = after[:i]
	}
	return before + " " + after
}

// isStated reports whether a figure beside a counter's word is a rule or a result, and no count of readers.
func (s sight) isStated(l line, m mark) bool {
	clause := l.clause(m)
	isLabelled := strings.HasSuffix(strings.TrimSpace(l.before(m)), ":") || strings.HasSuffix(l.before(m), "：")
	if !isLabelled && ruleWords.in(clause) {
		return true
	}
	if !voteWords.in(l.label + " " + clause) {
		return false
	}
	// A forum shows its votes with its replies or views.
	inForum := slices.ContainsFunc(l.marks, func(other mark) bool {
		return other != m && l.isCount(other) && !voteWords.in(l.clause(other))
	})
	ofSomeone := tally().MatchString(l.text) && !vocabulary(" rating score total 评分 ").in(l.text)
	return !inForum && (ofSomeone || s.inElection != nil && s.inElection())
}

// tally is a line such as "Ann Lee: 412 votes" or "412 votes (31%)".
var tally = lazy.Regexp(`^\PN{2,40}[:：] ?[\d.,]+ ?(?i:votes|票)$|[\d.,]+ ?(?i:votes|票)\W{1,3}[\d.,]+ ?%|%\W{1,3}[\d.,]+ ?(?i:votes|票)`)

// speaksOfElection looks at the opening of a text or a document.
func speaksOfElection(text string) bool { return electionWords.in(text[:min(len(text), 10*shortLine)]) }

// isAppointment reports whether a time that follows a stamp's word says when something takes place.
func (l line) isAppointment(m mark) bool {
	lead, text := l.lead(m), l.of(m)
	if !looseStampWords.in(lead) || seconds().MatchString(text) {
		return false
	}
	return appointed().MatchString(lead) && clocks().FindString(text) == text || strings.ContainsFunc(l.after(m), isHan)
}

var appointed = lazy.Regexp(`(?i)\b(?:from|until|between|now at) $`)

// isRevised reports whether a date of the last update had stood for so long that it was no running stamp.
func (s sight) isRevised(old line, was mark, now string) bool {
	const stood = 30 * 24 * time.Hour
	if was.form != moment || !old.says(was, updateWords) {
		return false
	}
	from, _, wasDate := value.Date(old.of(was), s.now, time.UTC, value.Locale{})
	to, _, isDate := value.Date(now, s.now, time.UTC, value.Locale{})
	return wasDate && isDate && to.Sub(from) > stood
}

// isSwitch is true for a field such as `online` that went between 0 and 1.
func isSwitch(old, fresh line) bool {
	isBit := func(l line) bool { return l.text == "0" || l.text == "1" }
	return isBit(old) && isBit(fresh) && slices.Contains(latinWords(fresh.label), "online")
}

// isFollowed reports whether a place names a figure that stays news however often it moves.
func isFollowed(place string) bool { return pointWords.in(place) && !machineWords.in(place) }

var measurement = lazy.Regexp(`\d[.,]\d|\d ?%`)

// isUnderHeading reports whether a line's figure is what the page's main heading announces.
func isUnderHeading(heading, place, text string) bool {
	if isFollowed(heading) && measurement().MatchString(text) && !machineWords.in(place) {
		return true
	}
	words := slices.DeleteFunc(latinWords(heading), func(word string) bool { return len(word) <= len("the") })
	if len(words) == 0 {
		return strings.ContainsFunc(heading, isHan) && strings.Contains(place, heading)
	}
	said := latinWords(place)
	return !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(said, word) })
}

// isRanked reports whether the heading over a stretch of look-alike lines calls them a ranking.
func (s shuffle) isRanked(from int) bool {
	const farthest, longestHeading = 100, 80
	for i := from - 1; i >= max(from-farthest, 0); i-- {
		look := s.look(s.fresh[i])
		if look == s.look(s.fresh[from]) {
			continue
		}
		if len(s.fresh[i]) <= longestHeading && (rankingWords + chartWords).in(s.fresh[i]) {
			return headingLook().MatchString(look) || strings.HasSuffix(s.fresh[i], ":") || strings.HasSuffix(s.fresh[i], "：")
		}
		if headingLook().MatchString(look) {
			return false
		}
	}
	return false
}

var headingLook = lazy.Regexp(`^(?:h[1-6]|caption|legend|dt)\b|title|head`)
