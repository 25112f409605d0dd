package diff

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"plfm-radar/internal/radar"
)

// All of these are in bytes.
const (
	// longText is the length past which an event holds an excerpt of a text.
	longText = 4 << 10
	// maxExcerpt is the length past which an excerpt takes no more passages.
	maxExcerpt = 16 << 10
	// around is the most context on each side of a passage.
	around = 200
	// stretch is the most that is kept around a keyword.
	stretch = 1 << 10
)

// gap stands for what is left out. It is a line of its own, so that the passages around it stay apart.
const gap = "\n…\n"

// Shorten replaces an event's long texts with excerpts: the changed passages with their context, or
// the opening of a text that came or went whole. Matters says which further stretches of that to keep.
// A field's bulky list or object counts as a text.
func Shorten(e radar.Event, matters func(stretch string) bool) radar.Event {
	excerpts := map[uint32]uint32{}
	if e.Field != "" && (isBulky(e.Old) || isBulky(e.New)) {
		for _, side := range []*radar.Value{&e.Old, &e.New} {
			if side.Kind() >= radar.ListValue {
				*side = radar.Text(spelled(*side))
				hash := LineHash(side.String())
				excerpts[hash] = hash // even if nothing is cut, it has to be restored
			}
		}
	}
	noted := func(excerpt, whole string) radar.Value {
		if excerpt != whole {
			excerpts[LineHash(excerpt)] = LineHash(whole)
		}
		return radar.Text(excerpt)
	}
	switch {
	case e.Old.Kind() == radar.TextValue && e.New.Kind() == radar.TextValue:
		old, fresh := e.Old.String(), e.New.String()
		if max(len(old), len(fresh)) <= longText {
			return e
		}
		x := changedLines(old, fresh)
		if x.isFull() {
			x, e.Omitted = changedWords(e, matters)
			e.Steadied = maps.Clone(e.Steadied)
			maps.DeleteFunc(e.Steadied, func(_ uint32, line string) bool { return len(line) > longText })
		}
		e.Old, e.New = noted(x.old.String(), old), noted(x.fresh.String(), fresh)
	case e.Old.Kind() >= radar.ListValue && e.New.Kind() >= radar.ListValue:
		// They were compared whole, and their openings might not show where they differ.
	default:
		shorten := func(text string) radar.Value { return noted(abridged(text, matters), text) }
		e.Old, e.New = withTexts(e.Old, shorten), withTexts(e.New, shorten)
	}
	if len(excerpts) > 0 {
		e.Excerpts = excerpts
	}
	return e
}

func isBulky(v radar.Value) bool { return v.Kind() >= radar.ListValue && len(v.String()) > maxExcerpt }

// spelled is a value as a text. A list or an object has a line for each element or member.
func spelled(v radar.Value) string {
	var lines bytes.Buffer
	if v.Kind() < radar.ListValue || json.Indent(&lines, []byte(v.String()), "", "") != nil {
		return v.String()
	}
	return lines.String()
}

// Wholes holds the values of snapshots by the hashes of their texts, to put them back in events.
type Wholes map[uint32]radar.Value

// Add takes in a snapshot's values.
func (w Wholes) Add(s radar.Snapshot) {
	w.addFields(s.Fields)
	for _, item := range s.Items {
		w.addFields(item.Fields)
	}
}

func (w Wholes) addFields(fields radar.Fields) {
	for _, f := range fields {
		w.add(f.Value)
	}
}

func (w Wholes) add(v radar.Value) {
	if v.Kind() >= radar.ListValue || len(v.String()) > around { // a shorter text is its own excerpt
		w[LineHash(spelled(v))] = v
	}
	w.addFields(v.Object())
	for _, element := range v.List() {
		w.add(element)
	}
}

// Restore undoes Shorten as far as it has the values, and reports whether it had them all.
func (w Wholes) Restore(e radar.Event) (restored radar.Event, complete bool) {
	complete = true
	restore := func(text string) radar.Value {
		hash, isExcerpt := e.Excerpts[LineHash(text)]
		if whole, found := w[hash]; isExcerpt && found {
			return whole
		}
		complete = complete && !isExcerpt
		return radar.Text(text)
	}
	e.Old, e.New = withTexts(e.Old, restore), withTexts(e.New, restore)
	return e, complete
}

// withTexts returns a copy of a value with every text in it replaced.
func withTexts(v radar.Value, replace func(string) radar.Value) radar.Value {
	if v.Kind() == radar.TextValue {
		return replace(v.String())
	}
	return v.Map(func(member radar.Value) radar.Value { return withTexts(member, replace) })
}

// changedLines keeps changed lines whole, so that an event's NoisyLines still name them.
func changedLines(old, fresh string) *excerpt {
	x := &excerpt{}
	x.ofLines(old, fresh, func(was, now []string) { x.change(strings.Join(was, ""), strings.Join(now, "")) })
	return x
}

// changedWords is for a change whose lines are too long or too many. It leaves
// out the noise, cuts within lines, and counts the passages that find no room.
func changedWords(e radar.Event, matters func(string) bool) (x *excerpt, omitted int) {
	x = &excerpt{}
	passage := func(was, now string) {
		if x.isFull() {
			omitted++
			return
		}
		// Only the opening of a very long word is kept, and that has to show where it differs.
		if alike := alikeOpening(was, now); len(alike) > longText/2 {
			skipped := strings.TrimSuffix(alike, ending(alike, around))
			x.keep(skipped)
			was, now = was[len(skipped):], now[len(skipped):]
		}
		for _, piece := range Words(was, now) {
			switch piece.Op {
			case Kept:
				x.keep(piece.Text)
			case Deleted:
				x.change(abridged(piece.Text, matters), "")
			case Inserted:
				x.change("", abridged(piece.Text, matters))
			}
		}
	}
	old, fresh := News(e)
	x.ofLines(old, fresh, func(was, now []string) {
		if len(was) != len(now) {
			passage(strings.Join(was, ""), strings.Join(now, ""))
			return
		}
		for i := range was {
			passage(was[i], now[i])
		}
	})
	return x, omitted
}

func alikeOpening(a, b string) string {
	n := 0
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return a[:n]
}

// excerpt builds both sides of a change. What is unchanged is cut alike in both, so they differ just as the wholes do.
type excerpt struct {
	old, fresh strings.Builder
	// unchanged is what has followed the last change.
	unchanged string
	// closed is set at the first unchanged text after it is full, so that no replacement is cut in half.
	closed bool
}

func (x *excerpt) isFull() bool { return max(x.old.Len(), x.fresh.Len()) > maxExcerpt }

// ofLines goes through two texts, and hands each run of changed lines to changed.
func (x *excerpt) ofLines(old, fresh string, changed func(was, now []string)) {
	was, now := slices.Collect(strings.Lines(old)), slices.Collect(strings.Lines(fresh))
	done := 0
	for _, b := range changedBlocks(was, now, 0) {
		x.keep(strings.Join(was[done:b.oldFrom], ""))
		changed(was[b.oldFrom:b.oldTo], now[b.newFrom:b.newTo])
		done = b.oldTo
	}
	x.keep(strings.Join(was[done:], ""))
	if len(x.unchanged) > around || x.closed {
		x.unchanged = opening(x.unchanged, around) + strings.TrimSuffix(gap, "\n")
	}
	x.writeUnchanged()
}

func (x *excerpt) keep(text string) {
	if !x.closed {
		x.unchanged += text
		x.closed = x.isFull() && len(x.unchanged) > 0
	}
}

func (x *excerpt) change(old, fresh string) {
	if x.closed {
		return
	}
	isFirst := x.old.Len()+x.fresh.Len() == 0
	switch {
	case len(x.unchanged) <= 2*around:
	case isFirst:
		x.unchanged = strings.TrimPrefix(gap, "\n") + ending(x.unchanged, around)
	default:
		x.unchanged = opening(x.unchanged, around) + gap + ending(x.unchanged, around)
	}
	x.writeUnchanged()
	x.old.WriteString(old)
	x.fresh.WriteString(fresh)
}

func (x *excerpt) writeUnchanged() {
	x.old.WriteString(x.unchanged)
	x.fresh.WriteString(x.unchanged)
	x.unchanged = ""
}

// abridged returns a long text's opening, and those of its later stretches that matter.
func abridged(text string, matters func(string) bool) string {
	if len(text) <= longText {
		return text
	}
	kept := opening(text, longText)
	rest := text[len(kept):]
	matters(kept) // what the opening mentions is not looked for again
	for rest != "" && len(kept)+stretch < maxExcerpt {
		next := opening(rest, stretch)
		rest = rest[len(next):]
		if matters(next) {
			kept += gap + strings.TrimSpace(next)
		}
	}
	kept += gap
	if len(kept) >= len(text) {
		return text
	}
	return kept
}

// breaks are where a text is cut, the best first: after a line, a sentence or a word.
var breaks = []string{"\n", "。", ". ", "！", "？", "! ", "? ", " "}

// opening returns at most the first n bytes, up to a break in their second half. A line's end is left off.
func opening(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for _, mark := range breaks {
		if i := strings.LastIndex(text[:n], mark); i > n/2 {
			return strings.TrimSuffix(text[:i+len(mark)], "\n")
		}
	}
	for n > 1 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n]
}

// ending returns at most the last n bytes of a longer text, from a break in their first half.
func ending(text string, n int) string {
	text = text[len(text)-n:]
	for _, mark := range breaks {
		if _, after, found := strings.Cut(text, mark); found && len(after) > n/2 {
			return after
		}
	}
	for text != "" && !utf8.RuneStart(text[0]) {
		text = text[1:]
	}
	return text
}
