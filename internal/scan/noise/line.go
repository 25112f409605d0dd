package noise

import (
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"plfm-radar/internal/extract/value"
	"plfm-radar/internal/radar/lazy"
)

const (
	// Of a line past shortLine bytes, only the surroundings of its digits are searched. One past longLine is not read.
	shortLine, longLine = 200, 32 << 10
	// reach is how many bytes on each side of a mark say what it is.
	reach = 48
	// blank stands for a mark in the name of a place.
	blank = "…"
)

type form uint8

const (
	figure form = iota // a number, or a word with digits in it
	moment
	age
)

// mark is a part of a line that may change while the line stays the same one.
type mark struct {
	form       form
	start, end int
	age        time.Duration
}

// line is a text cut at its marks.
type line struct {
	// label is the field's name, or the neighbouring line that says what a bare figure is.
	label string
	// text is without badges.
	text   string
	badges string
	marks  []mark
}

const (
	month   = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?`
	weekday = `(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6}|(?:星期|周)[一二三四五六日天])`
	day     = `(?:\d{4}[-/.年] ?\d\d?[-/.月] ?\d\d?日?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?月\d\d?日|\b\d\d-\d\d\b|` +
		`\d\d?(?:st|nd|rd|th)? ` + month + `(?:,? \d{4})?|` + month + ` \d\d?(?:st|nd|rd|th)?\b(?:,? \d{4})?)`
	clock = `(?:[上下]午 ?)?\d\d?(?::\d\d(?::\d\d(?:\.\d+)?)?|[时点]\d\d?分(?:\d\d?秒)?)(?: ?[AaPp][Mm]\b)?(?:Z|[+-]\d\d:?\d\d)?`
)

var (
	moments = lazy.Regexp(`(?:` + weekday + `,? )?` + day + `(?:,? ?` + weekday + `)?(?:(?:T|,? at |,? ?)` + clock + `)?|` + clock)
	clocks  = lazy.Regexp(clock)
	badges  = lazy.Regexp(`[\[(（【] ?(?i:new|hot|新|最新|热|熱) ?!?[\])）】]|(?:NEW|HOT)\b!?|^(?:NEW|HOT)|` +
		`\b(?:NEU|NOUVEAU|NUEVO)\b!?|新着|^[Nn]ew!?$|[Nn]ew!|\p{Ll}New$|` +
		`🆕|🔥|^[新热熱] |(?:最?新|[热熱]|[ \p{Han}][Nn]ew)$`)
	// inCapitals is a value that only begins like a badge, as NEW YORK does.
	inCapitals = lazy.Regexp(`(?:^|: )(?:NEW|HOT)(?: [A-Z]{2,})+$`)
	// none is a count of nought in words.
	none = lazy.Regexp(`\b[Nn]o (comments|replies|votes)(?: yet)?\b`)
)

// badgeTraces spare most lines the search for a badge.
var badgeTraces = []string{"NEW", "NEU", "NOUVEAU", "NUEVO", "New", "new", "HOT", "Hot", "hot", "新", "热", "熱", "🆕", "🔥"}

func readLine(label, text string) line {
	l := line{label: label, text: text}
	if len(text) > longLine {
		return l
	}
	l.dropBadges()
	if strings.Contains(text, "o comments") || strings.Contains(text, "o replies") || strings.Contains(text, "o votes") {
		l.text = none().ReplaceAllString(l.text, "0 $1")
	}
	for _, span := range searched(l.text) {
		l.findMarks(span[0], span[1])
	}
	return l
}

func (l *line) dropBadges() {
	holds := func(word string) bool { return strings.Contains(l.text, word) }
	if len(l.text) > 2*shortLine || !slices.ContainsFunc(badgeTraces, holds) || inCapitals().MatchString(l.text) {
		return
	}
	l.text = badges().ReplaceAllStringFunc(l.text, func(badge string) string {
		// A badge that is glued to a headline was matched with the headline's last letter.
		kept := ""
		if _, size := utf8.DecodeRuneInString(badge); strings.EqualFold(badge[size:], "new") {
			kept = badge[:size]
		}
		l.badges += badge[len(kept):]
		return kept
	})
}

// searched returns the stretches of a text that may hold marks.
func searched(text string) (spans [][2]int) {
	if len(text) <= shortLine {
		return [][2]int{{0, len(text)}}
	}
	isCut := func(i int) bool { return text[i] == ' ' || text[i] >= utf8.RuneSelf && utf8.RuneStart(text[i]) }
	for i := 0; i < len(text); i++ {
		if !isDigit(rune(text[i])) && i != len(text)-1 {
			continue
		}
		done := 0
		if len(spans) > 0 {
			done = spans[len(spans)-1][1]
		}
		start, end := max(i-reach/2, done), max(min(i+reach/2, len(text)), done)
		for start > done && !isCut(start) {
			start--
		}
		for end < len(text) && !isCut(end) {
			end++
		}
		if len(spans) > 0 && start == done {
			spans[len(spans)-1][1] = end
		} else {
			spans = append(spans, [2]int{start, end})
		}
	}
	return spans
}

// findMarks takes the ages of a stretch, the moments between those, and the figures between those.
func (l *line) findMarks(from, to int) {
	at := from
	for _, found := range value.Ages(l.text[from:to]) {
		if from+found.Start < at {
			continue
		}
		l.findMoments(at, from+found.Start)
		at = from + found.End
		l.marks = append(l.marks, mark{form: age, start: from + found.Start, end: at, age: found.Length})
	}
	l.findMoments(at, to)
}

func (l *line) findMoments(from, to int) {
	at := from
	if hasDigit(l.text[from:to]) {
		for _, span := range moments().FindAllStringIndex(l.text[from:to], -1) {
			start, end := from+span[0], from+span[1]
			joinedBefore := start > 0 && (l.text[start-1] == '-' || isDigit(rune(l.text[start-1])))
			joinedAfter := end < len(l.text) && l.text[end] == '-'
			inToken := joinedBefore || joinedAfter
			if inToken && !strings.Contains(l.text[start:end], ":") {
				continue
			}
			l.findFigures(at, start)
			at = end
			l.marks = append(l.marks, mark{form: moment, start: start, end: end})
		}
	}
	l.findFigures(at, to)
}

func (l *line) findFigures(from, to int) {
	const longWord = 20
	for start := from; start < to; start++ {
		end := start
		for end < to && l.inFigure(end) {
			end++
		}
		if word := l.text[start:end]; hasDigit(word) || len(word) >= longWord {
			l.marks = append(l.marks, mark{form: figure, start: start, end: end})
		}
		start = end
	}
}

func (l *line) inFigure(i int) bool {
	switch c := l.text[i]; {
	case c == '.' || c == ',':
		return i > 0 && i+1 < len(l.text) && isDigit(rune(l.text[i-1])) && isDigit(rune(l.text[i+1]))
	case c|0x20 >= 'a' && c|0x20 <= 'z':
		return true
	default:
		return isDigit(rune(c)) || strings.IndexByte("_+/-", c) >= 0
	}
}

func (l line) of(m mark) string { return l.text[m.start:m.end] }

// before and after are the words around a mark.
func (l line) before(m mark) string {
	return strings.ToValidUTF8(l.text[max(m.start-reach, 0):m.start], "")
}

func (l line) after(m mark) string {
	return strings.ToValidUTF8(l.text[m.end:min(m.end+reach, len(l.text))], "")
}

// masked spells the line with a blank for each mark that hide chooses.
func (l line) masked(hide func(i int) bool) string {
	var out strings.Builder
	done := 0
	for i, m := range l.marks {
		if hide(i) {
			out.WriteString(l.text[done:m.start])
			out.WriteString(blank)
			done = m.end
		}
	}
	out.WriteString(l.text[done:])
	return out.String()
}

// withMarksOf spells the line with the other's marks in place of the chosen ones.
func (l line) withMarksOf(other line, chosen []bool) string {
	var out strings.Builder
	done := 0
	for i, m := range l.marks {
		if chosen[i] {
			out.WriteString(l.text[done:m.start] + other.of(other.marks[i]))
			done = m.end
		}
	}
	return out.String() + l.text[done:]
}

// pattern is the line with a blank for every mark.
func (l line) pattern() string { return l.masked(func(int) bool { return true }) }

// frame is equal for two lines that differ only in their marks and badges.
func (l line) frame() string { return l.key(l.pattern()) }

var plainEndings = strings.NewReplacer("ies", "y", "s", "", "万", "", "亿", "")

// key lets "1 reply" be the same line as "2 replies", and 9999 views as 1万.
func (l line) key(masked string) string {
	pieces := strings.Split(masked, blank)
	for i := 1; i < len(pieces); i++ {
		word := countedAfter().FindString(pieces[i])
		if word == "" && countedBefore().MatchString(pieces[i-1][max(len(pieces[i-1])-reach, 0):]) && strings.HasPrefix(pieces[i], "万") {
			word = "万"
		}
		pieces[i] = plainEndings.Replace(word) + pieces[i][len(word):]
	}
	return l.label + "\n" + strings.Join(strings.Fields(strings.Join(pieces, blank)), " ")
}
