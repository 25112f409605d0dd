package store

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/signal/describe"
)

const (
	// maxIndexed bounds the characters of one event or item that are searchable, so that its words fit PostgreSQL's 1 MB.
	maxIndexed = 50_000
	// maxDocumentWords does so for files, and keeps a row within what PostgreSQL indexes.
	maxDocumentWords = 20_000
	// maxWord cuts hashes and the like, in the index and the query alike.
	maxWord = 32
	// leadIn is how many bytes before the first difference of two texts are indexed with it.
	leadIn = 300
)

// script says how a character joins its neighbours into words.
type script int

const (
	separator script = iota
	letter
	digit
	// unspaced scripts mark no word boundaries, so they are indexed by characters and by pairs.
	// Characters with their positions are quicker to index, but a search for a rare pair would then walk two long lists.
	unspaced
)

func scriptOf(r rune) script {
	switch {
	case r >= '一' && r <= '鿿', r >= 0x0e00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.So)):
		return unspaced
	case unicode.IsDigit(r):
		return digit
	case unicode.IsLetter(r), unicode.IsMark(r) && !unicode.Is(unicode.Variation_Selector, r):
		return letter
	default:
		return separator
	}
}

// words cuts text into tokens, each once. They hold no sign that either engine's query
// language gives a meaning. A query needs no single characters where it has pairs.
func words(text string, query bool) []string {
	text = cases.Fold().String(norm.NFKC.String(strings.ToValidUTF8(text, "\ufffd")))
	// A Chinese character makes up to two tokens, and an English word of six bytes one.
	wide := (len(text) - utf8.RuneCountInString(text)) / 2
	expected := min(len(text)/8+wide, 4000)
	tokens, seen := make([]string, 0, expected), make(map[string]struct{}, expected)
	add := func(token string) {
		if seen[token] = struct{}{}; len(seen) > len(tokens) {
			tokens = append(tokens, token)
		}
	}
	for text != "" {
		kind, length := nextRun(text)
		run := text[:length]
		text = text[length:]
		switch kind {
		case letter, digit:
			add(firstCharacters(strings.ReplaceAll(run, ",", ""), maxWord))
		case unspaced:
			previous := 0
			for i, r := range run {
				end := i + utf8.RuneLen(r)
				if !query || end-i == len(run) {
					add(run[i:end])
				}
				if i > 0 {
					add(run[previous:end])
				}
				previous = i
			}
		case separator:
		}
	}
	return tokens
}

// nextRun measures the leading characters of one script. 1,599 is one run.
func nextRun(text string) (kind script, length int) {
	for i, r := range text {
		if i == 0 {
			kind = scriptOf(r)
		} else if scriptOf(r) != kind && (kind != digit || !isThousands(text[i:])) {
			return kind, i
		}
	}
	return kind, len(text)
}

func isThousands(text string) bool {
	after, found := strings.CutPrefix(text, ",")
	after = firstCharacters(after, 4)
	digits := strings.TrimSuffix(after, strings.TrimLeftFunc(after, unicode.IsDigit))
	return found && utf8.RuneCountInString(digits) == 3
}

func firstCharacters(text string, count int) string {
	if len(text) <= count {
		return text
	}
	for i := range text {
		if count == 0 {
			return text[:i]
		}
		count--
	}
	return text
}

// Filters are words too. Each starts with a sign that no word of a text can hold.
func itemWord(keyHash int64) string      { return "§i" + strconv.FormatUint(uint64(keyHash), 36) }
func levelWord(level radar.Level) string { return "§l" + strconv.Itoa(int(level)) }

// A target's and a group's words hold the level, so that a level which they never reach is a miss at once.
func targetWord(row int64, level radar.Level) string {
	return "§t" + strconv.Itoa(int(level)) + strconv.FormatInt(row, 36)
}

func groupWord(group string, level radar.Level) string {
	return "§g" + strconv.Itoa(int(level)) + strconv.FormatUint(uint64(hash(group)), 36)
}

// excerpt gathers the searchable text of one row, up to maxIndexed characters.
type excerpt struct {
	strings.Builder
	length int
}

func (x *excerpt) add(text string, limit int) {
	text = firstCharacters(text, min(maxIndexed-x.length, limit))
	x.length += utf8.RuneCountInString(text)
	x.WriteString(text)
	x.WriteByte(' ')
}

func (x *excerpt) value(v radar.Value) {
	switch v.Kind() {
	case radar.TextValue, radar.NumberValue:
		x.add(v.String(), maxIndexed)
	case radar.ListValue:
		for _, element := range v.List() {
			if x.length < maxIndexed {
				x.value(element)
			}
		}
	case radar.ObjectValue:
		x.fields(v.Object())
	case radar.NullValue, radar.BoolValue:
	}
}

// fields takes the title first and the body last, so that a long body crowds nothing out.
func (x *excerpt) fields(fields radar.Fields) {
	title, content := fields.Get(radar.FieldTitle), fields.Get(radar.FieldContent)
	x.value(title)
	for _, f := range fields {
		switch f.Name {
		case radar.FieldTitle, radar.FieldContent, radar.FieldURL, radar.FieldPublished, radar.FieldAttached:
		case radar.FieldSummary:
			if content.IsNull() {
				x.value(f.Value)
			}
		default:
			if x.length < maxIndexed {
				x.value(f.Value)
			}
		}
	}
	x.value(content)
	for _, file := range fields.Attachments() {
		x.add(file.Name+" "+file.Text, maxIndexed)
	}
}

// change takes the lines that only one of two texts has, starting a little before they first differ.
func (x *excerpt) change(old, fresh string) {
	old, fresh = linesNotIn(old, fresh), linesNotIn(fresh, old)
	same := 0
	for same < min(len(old), len(fresh)) && old[same] == fresh[same] {
		same++
	}
	start := max(0, same-leadIn)
	for start > 0 && !utf8.RuneStart(old[start]) {
		start--
	}
	old, fresh = old[start:], fresh[start:]
	room := maxIndexed - x.length
	x.add(fresh, room-min(room/3, utf8.RuneCountInString(old)))
	x.add(old, room)
}

func linesNotIn(text, other string) string {
	known := map[string]bool{}
	for line := range strings.SplitSeq(other, "\n") {
		known[line] = true
	}
	return strings.Join(slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return known[line] }), "\n")
}

// labels takes what the pages call an event in either language, such as 价格 or "sold out".
func (x *excerpt) labels(e radar.Event) {
	if e.Old.Kind() == radar.TextValue && e.New.Kind() == radar.TextValue {
		e.Old, e.New = radar.Text(""), radar.Text("") // comparing them would be wasted
	}
	for _, language := range []radar.Language{radar.English, radar.Chinese} {
		change := describe.Reader{Language: language, Zone: time.UTC}.Event(e, 0)
		x.add(change.Label, maxIndexed/8)
		if e.FieldType == radar.TypeStock {
			x.add(change.Old+" "+change.New, maxIndexed/8)
		}
	}
}

func itemWords(fields radar.Fields) []string {
	var x excerpt
	x.fields(fields)
	return append(words(x.String(), false), documentWords(fields)...)
}

// documentWords are the distinct words of an item that has files, which are searched for what is deep inside them.
func documentWords(fields radar.Fields) (distinct []string) {
	files := fields.Attachments()
	if len(files) == 0 {
		return nil
	}
	seen := map[string]bool{}
	for _, file := range append(files, radar.Attachment{Text: fields.Get(radar.FieldContent).String()}) {
		for _, word := range words(file.Name+" "+file.Text, false) {
			if len(distinct) == maxDocumentWords {
				return distinct
			}
			if !seen[word] {
				seen[word], distinct = true, append(distinct, word)
			}
		}
	}
	return distinct
}

func eventWords(target int64, e *radar.Event, verdicts []radar.Verdict) []string {
	var x excerpt
	x.add(e.Title, maxIndexed/4)
	x.add(e.Field, maxIndexed/4)
	x.labels(*e)
	reason := commonReason(*e, len(verdicts))
	x.add(reason.EN+" "+reason.ZH, maxIndexed/4)
	switch {
	case e.Type.IsHealth() || e.Type == radar.Summary: // the reason says it all
	case e.Old.Kind() == radar.TextValue && e.New.Kind() == radar.TextValue:
		x.change(e.Old.String(), e.New.String())
	default:
		x.value(e.New)
		x.value(e.Old)
	}
	tokens := words(x.String(), false)
	tokens = append(tokens, reasonWords(*e, verdicts, reason)...)
	if e.Item != "" {
		tokens = append(tokens, itemWord(hash(e.Item)))
	}
	tokens = append(tokens, targetWord(target, radar.Low))
	for level := radar.Normal; level <= e.Level; level++ {
		tokens = append(tokens, levelWord(level), targetWord(target, level))
	}
	for _, v := range verdicts {
		for level := radar.Low; level <= v.Level && v.Group != ""; level++ {
			tokens = append(tokens, groupWord(v.Group, level))
		}
	}
	return tokens
}
