package noise

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// sight tells noise by its looks alone.
type sight struct {
	now time.Time
	// named is true for a value that the user picked out: it is not noise for being a count, a clock or a token.
	named bool
	// headline is true for a title, whose figures are its news unless they stand in brackets.
	headline bool
	// inMostRows is true for a text that changed in most rows of its list.
	inMostRows bool
	// layout is that of the new page; nil for a field.
	layout func() Layout
	// inElection reports whether the page or document speaks of one. It may be nil.
	inElection func() bool
}

// verdict is what is made of two versions of a line.
type verdict struct {
	// kinds are the noises seen, and news is true if anything else differs.
	kinds []radar.BeliefKind
	news  bool
	// place is the line with a blank for what differs. vital is true if that is a price, a stock count or a deadline.
	place string
	vital bool
	// respelled pairs each old line that has noise with the same line as it would read with the new one's noise.
	respelled [][2]string
}

// compare takes two lines with the same frame.
func (s sight) compare(old, fresh line) (v verdict) {
	if len(old.marks) != len(fresh.marks) {
		return verdict{news: true, vital: true}
	}
	if old.badges != fresh.badges {
		v.kinds = append(v.kinds, radar.BeliefBadge)
	}
	isNoise := make([]bool, len(old.marks))
	v.place = strings.TrimSpace(fresh.masked(func(i int) bool {
		was, now := old.marks[i], fresh.marks[i]
		if old.of(was) == fresh.of(now) {
			return false
		}
		kind := s.kindOfChange(old, fresh, i)
		isNoise[i] = kind != ""
		switch {
		case kind == "":
			v.news = true
			v.vital = v.vital || fresh.isVital(now)
		case !slices.Contains(v.kinds, kind):
			v.kinds = append(v.kinds, kind)
		}
		return true
	}))
	if slices.Contains(isNoise, true) && old.badges+fresh.badges == "" && len(old.text) <= 10*shortLine {
		v.respelled = [][2]string{{old.text, old.withMarksOf(fresh, isNoise)}}
	}
	// Lines that differ in nothing that has a name, as in their spaces alone, differ all the same.
	v.news = v.news || len(v.kinds) == 0
	return v
}

func (s sight) kindOfChange(old, fresh line, i int) radar.BeliefKind {
	was, now := old.marks[i], fresh.marks[i]
	switch {
	case was.form == age && (old.isSurelyPast(was) || !fresh.isDeadline(now)) && aged(old, fresh, i):
		return radar.BeliefAge
	case was.form == age && now.form == age && fresh.says(now, stampWords, updateWords):
		return radar.BeliefAge
	case was.form != now.form || now.form == age || isSwitch(old, fresh):
		return ""
	}
	switch {
	case s.named:
	case s.agedBriefly(old, fresh, i):
		return radar.BeliefAge
	case countsDown(old, fresh, i):
		return radar.BeliefClock
	case !s.headline && s.turnsCalendar(old, fresh):
		return radar.BeliefClock
	}
	kind := s.kindOf(fresh, now)
	if kind == radar.BeliefClock && s.isRevised(old, was, fresh.of(now)) {
		return ""
	}
	return kind
}

// isSurelyPast is false for the ages that may be deadlines too: "today", and 5日前, which also means "before the 5th".
func (l line) isSurelyPast(m mark) bool {
	return m.age > 0 && (m.age < 24*time.Hour || strings.HasSuffix(l.of(m), "ago"))
}

// aged reports whether only time passed. An age that got younger tells that something happened.
func aged(old, fresh line, i int) bool {
	was, now := old.marks[i], fresh.marks[i]
	oldClock, newClock := clocks().FindString(old.of(was)), clocks().FindString(fresh.of(now))
	if oldClock != "" && newClock != "" && oldClock != newClock {
		return false
	}
	// "Closed today" does not age into "Closed 5 March".
	counted := was.age > 0 || oldClock != ""
	if now.form == moment {
		return counted
	}
	isToday := now.age == 0 && newClock != ""
	return now.form == age && (now.age >= was.age || isToday && was.age < 24*time.Hour)
}

// kindOf says which noise a mark is, whatever it was before; "" for none.
func (s sight) kindOf(l line, m mark) radar.BeliefKind {
	switch {
	case m.form == age:
		return radar.BeliefAge
	case m.form == figure && l.isSignature(m):
		return radar.BeliefToken
	case s.named || l.isDeadline(m) && !s.isHeadlinesCount(l, m):
		return ""
	case s.headline && !l.inBrackets(m):
		return ""
	case s.isStamp(l, m) || l.isServerNote():
		return radar.BeliefClock
	case m.form == moment:
		return ""
	case l.isCount(m) && !s.isStated(l, m):
		return radar.BeliefCounter
	case s.inMostRows && l.standsAmongCounts(m):
		return radar.BeliefCounter
	case l.isToken(m):
		return radar.BeliefToken
	default:
		return ""
	}
}

// isHeadlinesCount is true of the 6 in "Work starts [6 replies]", where "starts" is the headline's word.
func (s sight) isHeadlinesCount(l line, m mark) bool {
	return s.headline && countedAfter().MatchString(l.after(m))
}

// steady is equal for two lines that differ only in what looks like noise.
func (s sight) steady(l line) string {
	return l.key(l.masked(func(i int) bool { return s.kindOf(l, l.marks[i]) != "" }))
}

// lead is the words that introduce a mark: those since the mark before, or else the line's label.
func (l line) lead(m mark) string {
	before := l.before(m)
	i, _ := slices.BinarySearchFunc(l.marks, m.start, func(other mark, start int) int { return other.start - start })
	if i == 0 {
		return l.label + " " + before
	}
	between := l.text[l.marks[i-1].end:m.start]
	if len(between) < len(before) && strings.ContainsFunc(between, unicode.IsLetter) {
		return between
	}
	return before
}

func (l line) says(m mark, words ...vocabulary) bool {
	lead := l.lead(m)
	return slices.ContainsFunc(words, func(v vocabulary) bool { return v.in(lead) })
}

func (l line) isDeadline(m mark) bool { return l.says(m, deadlineWords) }

func (l line) inBrackets(m mark) bool {
	return strings.ContainsAny(l.before(m), "([（【") && strings.ContainsAny(l.after(m), ")]）】")
}

// isAll reports whether the line says nothing but the mark.
func (l line) isAll(m mark) bool {
	rest := strings.NewReplacer("UTC", "", "GMT", "").Replace(l.text[:m.start] + l.text[m.end:])
	return len(l.marks) == 1 && !strings.ContainsFunc(rest, unicode.IsLetter)
}

var (
	seconds = lazy.Regexp(`\d:\d\d:\d\d|\d秒`)
	// timeUnit matches at the start of what follows a figure's digits.
	timeUnit = lazy.Regexp(`^[\d.,]+ ?(?:(?:[mµn]?s|secs?|seconds?|milliseconds?|mins?|minutes?|h|hours?|days?)\b|毫?秒|分|小时|天)`)
	number   = lazy.Regexp(`^\d[\d.,]*[kKmMwW]?\+?$`)
)

// isStamp reports whether a mark tells when the reply was made, or how long that took.
func (s sight) isStamp(l line, m mark) bool {
	text := l.of(m)
	if m.form == figure {
		isUnixTime := len(text) >= len("1000000000") && s.isAbout(text, time.Hour)
		return isUnixTime || l.isTiming(m) || l.isAll(m) && stampWords.in(l.label)
	}
	switch {
	case l.isAppointment(m):
		return false
	case l.says(m, stampWords):
		return true
	case l.says(m, updateWords) || updateWords.in(l.after(m)) && m.start == 0:
		return clocks().MatchString(text) || s.isAbout(text, 48*time.Hour)
	case l.label == "" || vocabulary(" time date datetime ").has(strings.ToLower(l.label)):
		// A running clock has seconds, and a day beside it is the present one in some zone.
		isClock := l.isAll(m) && seconds().MatchString(text)
		return isClock && (clocks().FindString(text) == text || s.isAbout(text, 15*time.Hour))
	default:
		return false
	}
}

// isAbout reports whether a text is a moment near the scan's.
func (s sight) isAbout(text string, slack time.Duration) bool {
	at, ok := s.date(text)
	return ok && at.Sub(s.now).Abs() <= slack
}

func (s sight) date(text string) (time.Time, bool) {
	at, _, ok := value.Date(text, s.now, time.UTC, value.Locale{})
	return at, ok
}

// A count of readers stands next to its word. Points are those of a forum only before "by", or in a label.
var (
	countedAfter = lazy.Regexp(`^[万亿]?\+? ?(?:(?i:(?:page ?)?views?|(?:up)?votes?|repl(?:y|ies)|comments?|likes?|reads|hits|visits|` +
		`visitors?|viewers|retweets?|points? by|points?\W{1,4}\d+ comments?|` +
		`followers?|subscribers?|downloads|posts?\W{1,4}\d+ participants?|seeders|leechers|` +
		`(?:people|users|guests|members|others) (?:are )?(?:online|viewing|watching|looking)|` +
		`aufrufe|besucher|antworten|kommentare?|vues|réponses|commentaires?|vistas|visitas|respuestas|comentarios?|` +
		`visualizações|visualizzazioni|commenti)\b|просмотр|комментари|[次人条个位]? ?(?:` + hanCounters + `|看过|[票赞](?:$|\PL)))`)
	countedBefore = lazy.Regexp(`(?:(?i:\b(?:(?:page ?)?views|viewed|(?:up)?votes|replies|comments|likes|reads|hits|visits|visitors|` +
		`(?:view|vote|reply|comment|like|hit|visit) count|visitor(?: number| no\.| count)?|online(?: now)?|` +
		`followers|subscribers|downloads|seeders|leechers|forks|been accessed|aufrufe|besucher|antworten|kommentare|vues|visitas))|` +
		`(?i:просмотр(?:ы|ов)|комментари(?:и|ев))|조회수?|[👍👁💬❤]\x{FE0F}?|` +
		`下载(?:次数|量)|` + hanCounters + `|赞)(?:[次人]?数|量)?( ?[:：(（\[#] ?| ?)$`)
	labelsNext = lazy.Regexp(`^ ?[:：]|^ ?\d`)
)

const hanCounters = `浏览|瀏覽|阅读|閱讀|点击|點擊|访问|訪問|访客|` +
	`回复|回覆|评论|評論|跟帖|点赞|赞同|播放|观看|查看|转发|在线|人气|閲覧`

func (l line) isCount(m mark) bool {
	if !number().MatchString(l.of(m)) {
		return false
	}
	labelledAsCount := counterWords.in(l.label) && !identityWords.in(l.label) && !goodsWords.in(l.label)
	if labelledAsCount && len(l.marks) == 1 && m.start == 0 {
		return len(l.after(m)) <= len(" times")
	}
	before, after := l.before(m), l.after(m)
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, " :："))
	if unicode.Is(unicode.Sc, last) {
		return false
	}
	word := countedAfter().FindString(after)
	if found := countedBefore().FindStringSubmatch(before); found != nil {
		// In "5 views 3 seats" the word belongs to the figure before.
		next, _ := utf8.DecodeRuneInString(strings.TrimLeft(strings.TrimPrefix(after, " times"), " 万亿次人条"))
		return strings.TrimSpace(found[1]) != "" || word != "" || !unicode.IsLetter(next) || !hasDigit(before)
	}
	if strings.HasSuffix(before, "Points: ") {
		return strings.Contains(after, "Comments")
	}
	// In "Seats 7 Views 5" the word belongs to the figure after.
	first, _ := utf8.DecodeRuneInString(strings.TrimSpace(word))
	belongsToNext := labelsNext().MatchString(after[len(word):]) && unicode.IsLetter(last) && !unicode.IsLower(first)
	return word != "" && !belongsToNext
}

// standsAmongCounts reports whether a whole number is next to a count of readers, as in "Kudos 4, replies 2".
func (l line) standsAmongCounts(m mark) bool {
	const near = 20
	isNeighbour := func(other mark) bool {
		return other != m && max(other.start-m.end, m.start-other.end) <= near && l.isCount(other)
	}
	isWhole := strings.TrimFunc(l.of(m), isDigit) == "" && !strings.HasPrefix(l.after(m), "%")
	if !isWhole || len(l.text) > 10*shortLine {
		return false
	}
	return slices.ContainsFunc(l.marks, isNeighbour) && !l.isVital(m) && !isFollowed(l.clause(m))
}

var (
	hexadecimal = lazy.Regexp(`^(?:[a-z]+[-_])?(?i:[0-9a-f-]{16,})$`)
	parameter   = lazy.Regexp(`(?i)[?&;](?:[\w-]*(?:token|sig|sign|signature|nonce|sessid|session|sessionid|expires|timestamp)|_|_t|ts|sid)=$`)
)

// isSignature reports whether a mark is the value of an address's parameter that is renewed by itself.
func (l line) isSignature(m mark) bool {
	return m.start > 0 && l.text[m.start-1] == '=' && parameter().MatchString(l.before(m))
}

func (l line) isToken(m mark) bool {
	const shortest, random = 8, 20
	text := l.of(m)
	if len(text) < shortest || strings.HasPrefix(text, "/") || strings.ContainsAny(text, ".,") {
		return false
	}
	if l.says(m, tokenWords) {
		return !l.says(m, goodsWords)
	}
	hasLetter := strings.ContainsFunc(text, unicode.IsLetter)
	mixed := len(text) >= random && text != strings.ToLower(text) && text != strings.ToUpper(text) && !strings.ContainsAny(text, "-_/")
	looksRandom := hasDigit(text) && hasLetter && (mixed || hexadecimal().MatchString(text))
	// Checksums stand alone under a heading, or beside the name of their file.
	isChecksum := len(text) == 40 || len(text) >= 64 || strings.Contains(strings.TrimSuffix(l.after(m), "."), ".")
	return looksRandom && !isChecksum && !l.says(m, identityWords)
}

// isVital reports whether a mark is what no amount of changing makes noise. A countdown is not: its deadline stands still.
func (l line) isVital(m mark) bool {
	text := l.of(m)
	if m.form != figure {
		isCountdown := clocks().FindString(text) == text && seconds().MatchString(text)
		return l.isDeadline(m) && !isCountdown
	}
	around := l.label + " " + l.before(m) + text + l.after(m)
	return !timeUnit().MatchString(text+l.after(m)) && (aboutGoods(around) || l.isDeadline(m))
}
