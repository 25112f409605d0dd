package noise

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"plfm-radar/internal/radar"
)

// maxLines bounds the changed lines of one text that are looked into. More are news.
const maxLines = 2000

// part is one difference within an event.
type part struct {
	verdict
	// old and fresh are its lines, and states what they say without their noise.
	old, fresh []string
	states     [2]string
	// learnable is true if changing all the time would make it noise. reworded is true if more than figures differ.
	learnable, reworded bool
}

// entry is a line of a text. Two are the same if their labels are too.
type entry struct{ label, text string }

// side is one version of a text.
type side struct {
	entries []entry
	// own indexes the entries that the other version lacks.
	own []int
	// layout is nil where no line is to be taken for the site's furniture.
	layout func() Layout
}

func newSide(label, text string, layout func() Layout) side {
	lines := slices.DeleteFunc(strings.Split(text, "\n"), func(line string) bool { return line == "" })
	s := side{entries: make([]entry, len(lines)), layout: layout}
	for i, text := range lines {
		s.entries[i] = entry{label, text}
		if label == "" && isBare(text) {
			s.entries[i].label = labelBeside(lines, i)
		}
	}
	return s
}

// isBare reports whether a line is a short value, which leaves it to a neighbour to say what it is.
func isBare(text string) bool {
	const longest = 40
	if len(text) > longest || !hasDigit(text) {
		return false
	}
	hasOwnLabel := strings.Contains(text, "：") || strings.Contains(text, ": ")
	return !hasOwnLabel && len(latinWords(text)) <= 2
}

// labelBeside finds "Views" above a figure, or "views" below it.
func labelBeside(lines []string, i int) string {
	const longest = 24
	isLabel := func(j int, lower bool) bool {
		if j < 0 || j >= len(lines) || len(lines[j]) > longest || hasDigit(lines[j]) {
			return false
		}
		first, _ := utf8.DecodeRuneInString(lines[j])
		known := (counterWords + goodsWords + deadlineWords + stampWords + updateWords + tokenWords + identityWords).in(lines[j])
		return known && lower == (unicode.IsLower(first) && !strings.HasSuffix(lines[j], ":"))
	}
	switch {
	case isLabel(i+1, true):
		return lines[i+1]
	case isLabel(i-1, false):
		return lines[i-1]
	default:
		return ""
	}
}

func (s side) speaksOfElection() bool {
	const opening = 100
	return slices.ContainsFunc(s.entries[:min(len(s.entries), opening)], func(e entry) bool { return speaksOfElection(e.text) })
}

// anchor names the line above another, whatever its figures.
func (s side) anchor(i int) string { return readLine("", clip(s.entries[i-1].text)).pattern() }

// findOwn counts lines, wherever they stand. Shared ends are left out, so that of equal lines the one that changed is taken.
func findOwn(old, fresh *side) {
	start, end := 0, 0
	shorter := min(len(old.entries), len(fresh.entries))
	for start < shorter && old.entries[start] == fresh.entries[start] {
		start++
	}
	for start+end < shorter && old.entries[len(old.entries)-1-end] == fresh.entries[len(fresh.entries)-1-end] {
		end++
	}
	for _, pair := range [][2]*side{{old, fresh}, {fresh, old}} {
		s, other := pair[0], pair[1]
		inPlace := func(i int) bool { return len(s.entries) == len(other.entries) && s.entries[i] == other.entries[i] }
		left := map[entry]int{}
		for i := start; i < len(other.entries)-end; i++ {
			if !inPlace(i) {
				left[other.entries[i]]++
			}
		}
		for i := start; i < len(s.entries)-end; i++ {
			if inPlace(i) {
				continue
			}
			if left[s.entries[i]]--; left[s.entries[i]] < 0 {
				s.own = append(s.own, i)
			}
		}
	}
}

// textChange works out the parts in which two texts differ.
type textChange struct {
	sight
	old, fresh side
	lines      map[entry]line
	steadied   map[entry]string
	// became maps an old line's index to that of the line that it turned into.
	became map[int]int
	parts  []part
}

func (s sight) textParts(old, fresh side) []part {
	findOwn(&old, &fresh)
	if s.inElection == nil {
		s.inElection = sync.OnceValue(fresh.speaksOfElection)
	}
	if len(old.own)+len(fresh.own) > maxLines {
		return []part{{verdict: verdict{news: true, vital: true}}}
	}
	c := textChange{sight: s, old: old, fresh: fresh, lines: map[entry]line{}, steadied: map[entry]string{}, became: map[int]int{}}
	if len(old.own) > 0 && len(fresh.own) > 0 {
		c.pair(c.withoutNoise)
		c.pair(func(e entry) string { return c.read(e).frame() })
	}
	c.unpaired()
	c.reordered()
	if len(c.parts) == 0 { // only empty lines differ
		return []part{{verdict: verdict{news: true, vital: true}}}
	}
	return c.parts
}

func (c *textChange) read(e entry) line {
	l, known := c.lines[e]
	if !known {
		l = readLine(e.label, e.text)
		c.lines[e] = l
	}
	return l
}

// withoutNoise keeps what steady says of a line, which is the costliest part of reading it.
func (c *textChange) withoutNoise(e entry) string {
	text, known := c.steadied[e]
	if !known {
		text = c.steady(c.read(e))
		c.steadied[e] = text
	}
	return text
}

// pair takes the lines with equal keys for two versions of one line.
func (c *textChange) pair(key func(entry) string) {
	waiting := map[string][]int{}
	for _, i := range c.old.own {
		k := key(c.old.entries[i])
		waiting[k] = append(waiting[k], i)
	}
	c.fresh.own = slices.DeleteFunc(c.fresh.own, func(j int) bool {
		now := c.read(c.fresh.entries[j])
		k := key(c.fresh.entries[j])
		if len(waiting[k]) == 0 {
			return false
		}
		i := waiting[k][0]
		waiting[k] = waiting[k][1:]
		c.became[i] = j
		was := c.read(c.old.entries[i])
		v := c.compare(was, now)
		if v.news && len(now.text) <= shortLine && smallPrint().MatchString(now.text) && c.kindOfLine(c.fresh, j) != "" {
			v = verdict{kinds: []radar.BeliefKind{radar.BeliefFurniture}}
		}
		if v.place != "" && j > 0 && !strings.ContainsFunc(v.place, unicode.IsLetter) { // a bare figure is known by the line above it
			v.place = c.fresh.anchor(j) + " ¶ " + v.place
		}
		c.parts = append(c.parts, part{
			verdict: v, learnable: len(now.marks) > 0 && (len(v.place) > shortLine || !isFollowed(v.place)),
			old: []string{c.old.entries[i].text}, fresh: []string{c.fresh.entries[j].text},
			states: [2]string{c.withoutNoise(c.old.entries[i]), c.withoutNoise(c.fresh.entries[j])},
		})
		return true
	})
	c.old.own = slices.DeleteFunc(c.old.own, func(i int) bool { _, paired := c.became[i]; return paired })
}

// unpaired makes parts of the lines that came or went. Those that follow the same lasting line are one part.
func (c *textChange) unpaired() {
	const mostRotating = 10
	passages := map[string]int{}
	passage := func(anchor string, kind radar.BeliefKind) *part {
		if kind != "" {
			c.parts = append(c.parts, part{verdict: verdict{kinds: []radar.BeliefKind{kind}}})
			return &c.parts[len(c.parts)-1]
		}
		if _, begun := passages[anchor]; !begun {
			passages[anchor] = len(c.parts)
			c.parts = append(c.parts, part{verdict: verdict{news: true, place: anchor + " ¶ " + blank}, reworded: true})
		}
		return &c.parts[passages[anchor]]
	}
	// "New" in the place of "Used" is a value. Beside a line that came with it, it is a badge.
	replaces := sync.OnceValue(func() map[string][2]entry { return soleLines(c.old, c.fresh) })
	kindOf := func(s side, i int, anchor string) radar.BeliefKind {
		kind := c.kindOfLine(s, i)
		if kind != radar.BeliefBadge {
			return kind
		}
		pair, isReplacement := replaces()[anchor]
		if isReplacement && c.isBadge(pair[0]) != c.isBadge(pair[1]) {
			return ""
		}
		return kind
	}
	allNews := true
	for i, anchor := range c.fresh.anchored() {
		p := passage(anchor, kindOf(c.fresh, i, anchor))
		allNews = allNews && p.news
		p.fresh = append(p.fresh, c.fresh.entries[i].text)
	}
	for i, anchor := range c.old.anchored() {
		old := c.old
		// A line that gave way to news is part of that, which spares reading the old page's layout.
		if n, begun := passages[anchor]; begun && allNews && len(c.parts[n].old) < len(c.parts[n].fresh) {
			old.layout = nil
		}
		p := passage(anchor, kindOf(old, i, anchor))
		p.old = append(p.old, old.entries[i].text)
	}
	isVital := func(text string) bool { return len(text) <= shortLine && aboutGoods(text) }
	for _, n := range passages {
		p := &c.parts[n]
		p.states = [2]string{strings.Join(p.old, "\n"), strings.Join(p.fresh, "\n")}
		p.vital = slices.ContainsFunc(p.old, isVital) || slices.ContainsFunc(p.fresh, isVital)
		if len(p.old) == 1 && len(p.fresh) == 1 && c.isShuffledWithin(p.old[0], p.fresh[0], p.place) {
			p.kinds, p.news = []radar.BeliefKind{radar.BeliefOrder}, false
		}
		p.learnable = len(p.old) == len(p.fresh) && len(p.fresh) <= mostRotating && 2*len(p.fresh) < len(c.fresh.entries)
	}
}

// anchored yields the index of each of a side's own lines, with the anchor of the run of them that it is in.
func (s side) anchored() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		anchor := ""
		for k, i := range s.own {
			if i > 0 && (k == 0 || s.own[k-1] != i-1) {
				anchor = s.anchor(i)
			}
			if !yield(i, anchor) {
				return
			}
		}
	}
}

// soleLines returns, by their anchor, the places where one line went and one came.
func soleLines(old, fresh side) map[string][2]entry {
	went, came := map[string][]entry{}, map[string][]entry{}
	for i, anchor := range old.anchored() {
		went[anchor] = append(went[anchor], old.entries[i])
	}
	for i, anchor := range fresh.anchored() {
		came[anchor] = append(came[anchor], fresh.entries[i])
	}
	sole := map[string][2]entry{}
	for anchor, lines := range went {
		if len(lines) == 1 && len(came[anchor]) == 1 {
			sole[anchor] = [2]entry{lines[0], came[anchor][0]}
		}
	}
	return sole
}

func (c *textChange) isBadge(e entry) bool {
	const longest = 12
	if len(e.text) > longest {
		return false
	}
	l := c.read(e)
	return l.badges != "" && strings.TrimSpace(l.text) == ""
}

// kindOfLine says which noise a line is that came or went; "" for none.
func (c *textChange) kindOfLine(s side, i int) radar.BeliefKind {
	if c.isBadge(s.entries[i]) {
		return radar.BeliefBadge
	}
	text := s.entries[i].text
	// Building the layout is costly, and a sentence is no entry of a menu.
	isSentence := strings.HasSuffix(text, ".") || strings.HasSuffix(text, "。")
	mayBeFurniture := len(text) <= 4*shortLine && (!isSentence || smallPrint().MatchString(text))
	if s.layout != nil && mayBeFurniture && s.layout().isFurniture(text) {
		return radar.BeliefFurniture
	}
	return ""
}

// reordered adds a part for each stretch in which the lasting lines changed places.
func (c *textChange) reordered() {
	var was, now []entry
	for i, e := range c.old.entries {
		if j, paired := c.became[i]; paired {
			e = c.fresh.entries[j]
		}
		if _, gone := slices.BinarySearch(c.old.own, i); !gone {
			was = append(was, e)
		}
	}
	for j, e := range c.fresh.entries {
		if _, came := slices.BinarySearch(c.fresh.own, j); !came {
			now = append(now, e)
		}
	}
	if slices.Equal(was, now) {
		return
	}
	s := c.shuffleOf(was, now)
	for _, stretch := range s.stretches() {
		from, to := stretch[0], stretch[1]
		p := part{verdict: verdict{kinds: []radar.BeliefKind{radar.BeliefOrder}}}
		for i := from; i < to; i++ {
			p.old, p.fresh = append(p.old, was[i].text), append(p.fresh, now[i].text)
		}
		if !s.isHarmless(from, to) || s.isRanked(from) {
			p.verdict = verdict{news: true, vital: true}
		}
		c.parts = append(c.parts, p)
	}
}

func (c *textChange) shuffleOf(was, now []entry) shuffle {
	// Counts that rise take one another's values, which is no change of order.
	texts := map[string]string{}
	keys := func(entries []entry) []string {
		keys := make([]string, len(entries))
		for i, e := range entries {
			keys[i] = e.label + "\n" + e.text
			if len(c.became) > 0 && len(e.text) <= shortLine && len(entries) <= maxLines {
				keys[i] = c.steady(c.read(e))
			}
			texts[keys[i]] = e.text
		}
		return keys
	}
	looks := map[string]string{}
	return shuffle{old: keys(was), fresh: keys(now), look: func(key string) string {
		look, known := looks[key]
		if !known {
			var layout Layout
			if c.layout != nil {
				layout = c.layout()
			}
			look = layout.look(texts[key])
			looks[key] = look
		}
		return look
	}}
}

// clip keeps the name of a place short.
func clip(text string) string {
	const longest = 120
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + blank
}
