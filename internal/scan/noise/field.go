package noise

import (
	"slices"
	"strings"
	"sync"
	"time"

	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
	"plfm-radar/internal/signal/diff"
)

var element = lazy.Regexp(`\[(?:\d+|[^\]"=]+=(?:"(?:[^"\\]|\\.)*"|[^\]]*))\]`)

// placeOf is a field's path with a star for each element of an array, as `ignore_fields` spells it.
func placeOf(path string) string {
	if !strings.Contains(path, "[") {
		return path
	}
	return element().ReplaceAllLiteralString(path, "[*]")
}

// nameOf is the last name in a path.
func nameOf(place string) string {
	place = strings.TrimRight(place, `[*]"`)
	return place[strings.LastIndexAny(place, `."`)+1:]
}

// fieldPart looks at the change of a field, or of a member of a JSON document.
func (s *Sieve) fieldPart(e radar.Event) part {
	place := placeOf(e.Field)
	name := nameOf(place)
	p := part{verdict: verdict{news: true, place: place}, states: [2]string{e.Old.String(), e.New.String()}}
	if e.FieldType == radar.TypePrice || e.FieldType == radar.TypeStock {
		p.vital = true
		return p
	}
	traits := s.Shape.Fields
	if e.Item != "" {
		traits = s.Shape.ItemFields
	}
	named := traits[diff.TopField(e.Field)].Named
	isProse := slices.Contains([]string{radar.FieldTitle, radar.FieldContent, radar.FieldSummary, "notes"}, name)
	isShortText := e.New.Kind() == radar.TextValue && len(p.states[1]) <= shortLine
	// A row's byline, such as "Ann · 2 hours ago · 5 replies", was not named for its count.
	mayBeByline := e.Item != "" && named && isShortText
	isByline := mayBeByline && len(readLine("", p.states[1]).marks) > 1 && !counterWords.in(name)
	look := sight{now: s.At, named: named && !isProse && !isByline, headline: name == radar.FieldTitle}
	look.inMostRows = e.Item != "" && !look.headline && s.widespread[e.Field]
	look.inElection = sync.OnceValue(func() bool {
		isAbout := func(f radar.Field) bool {
			return speaksOfElection(f.Name) || f.Value.Kind() == radar.TextValue && speaksOfElection(f.Value.String())
		}
		const opening = 20
		fields := s.State.Snapshot.Fields
		return speaksOfElection(place) || slices.ContainsFunc(fields[:min(len(fields), opening)], isAbout)
	})
	if s.rebuilt[e.Field] && e.Item != "" {
		p.kinds, p.news = []radar.BeliefKind{radar.BeliefClock}, false
		return p
	}
	if look.headline && differsByBadge(p.states[0], p.states[1]) {
		p.kinds, p.news = []radar.BeliefKind{radar.BeliefBadge}, false
		return p
	}
	isSupplied := s.Shape.Kind == radar.KindProduct && !named
	if isSupplied && diff.TopField(e.Field) == radar.FieldSpecs && isShuffled(entriesOf(e.Old), entriesOf(e.New)) {
		p.kinds, p.news = []radar.BeliefKind{radar.BeliefOrder}, false
		return p
	}
	// Shops show their promotions in turns. One that lowers the price is told by the price.
	if isSupplied && e.Field == radar.FieldPromo {
		p.learnable = true
		return p
	}
	v := look.values(name, e.Old, e.New)
	// Every field of a list has a name. A stamp or token that is renewed in most rows at once tells nothing of any.
	if v.news && look.named && e.Item != "" && s.widespread[e.Field] {
		look.named = false
		if loose := look.values(name, e.Old, e.New); !loose.news && !slices.Contains(loose.kinds, radar.BeliefCounter) {
			v = loose
		}
	}
	p.kinds, p.news, p.respelled = v.kinds, v.news, v.respelled
	p.vital = v.vital || isShortText && v.news && aboutGoods(p.states[1])
	p.vital = p.vital || namesGoods(place, name) || deadlineWords.in(name) && e.FieldType == radar.TypeDate
	if v.news && e.New.Kind() >= radar.ListValue { // an array that is compared whole may hold prices
		p.vital = p.vital || goodsWords.in(p.states[1][:min(len(p.states[1]), 10*shortLine)])
	}
	p.learnable = e.Type == radar.Modified && !named && !look.headline && !isFollowed(place)
	return p
}

// values compares two values of a field with a name.
func (s sight) values(name string, old, fresh radar.Value) (v verdict) {
	merge := func(other verdict) {
		for _, kind := range other.kinds {
			if !slices.Contains(v.kinds, kind) {
				v.kinds = append(v.kinds, kind)
			}
		}
		v.news, v.vital = v.news || other.news, v.vital || other.vital
		v.respelled = append(v.respelled, other.respelled...)
	}
	switch {
	case old.Equal(fresh):
	case namesGoods(name, name) && !updateWords.in(name):
		return verdict{news: true, vital: true}
	case !s.named && tokenWords.in(name) && isOpaque(old) && isOpaque(fresh):
		return verdict{kinds: []radar.BeliefKind{radar.BeliefToken}}
	case old.Kind() == radar.BoolValue && isBadgeName(name) && !s.named:
		return verdict{kinds: []radar.BeliefKind{radar.BeliefBadge}}
	case old.Kind() < radar.ListValue && fresh.Kind() < radar.ListValue:
		for _, p := range s.textParts(newSide(name, old.String(), nil), newSide(name, fresh.String(), nil)) {
			merge(p.verdict)
		}
	case old.Kind() != fresh.Kind() || len(old.List()) != len(fresh.List()) || len(old.Object()) != len(fresh.Object()):
		v.news = true
	case old.Kind() == radar.ListValue && !(rankingWords + chartWords).in(name) && isShuffled(old.List(), fresh.List()):
		return verdict{kinds: []radar.BeliefKind{radar.BeliefOrder}}
	default:
		for i := 0; i < len(old.List()) && !v.news; i++ {
			merge(s.values(name, old.List()[i], fresh.List()[i]))
		}
		for i, member := range old.Object() {
			other := fresh.Object()[i]
			if other.Name != member.Name {
				return verdict{news: true}
			}
			if merge(s.values(member.Name, member.Value, other.Value)); v.news {
				break
			}
		}
	}
	return v
}

// isOpaque is false for a value that may be a word, a small number or a span of years.
func isOpaque(v radar.Value) bool {
	const short, long = 6, 16
	text := v.String()
	if v.Kind() >= radar.ListValue || strings.Contains(text, " ") {
		return false
	}
	return len(text) >= long || len(text) >= short && hasDigit(text) && !strings.Contains(text, "-")
}

func isBadgeName(name string) bool {
	return vocabulary(" new is_new isnew is_hot ").has(strings.Join(latinWords(name), "_"))
}

// entriesOf cuts a text such as "Red, Blue" into its entries.
func entriesOf(v radar.Value) (entries []radar.Value) {
	for entry := range strings.FieldsFuncSeq(v.String(), func(r rune) bool { return strings.ContainsRune(",;，；、|", r) }) {
		entries = append(entries, radar.Text(strings.TrimSpace(entry)))
	}
	return entries
}

// isShuffled is false for numbers and switches, whose places in an array say what they are.
func isShuffled(old, fresh []radar.Value) bool {
	if len(old) != len(fresh) {
		return false
	}
	balance := map[string]int{}
	for i := range old {
		text := old[i].String()
		if old[i].Kind() < radar.TextValue || old[i].Kind() == radar.TextValue && number().MatchString(text) {
			return false
		}
		balance[text]++
		balance[fresh[i].String()]--
	}
	// Where values repeat, as in a week's "open" and "closed", it is their places that count.
	if len(balance) != len(old) {
		return false
	}
	for _, count := range balance {
		if count != 0 {
			return false
		}
	}
	return true
}

// widespread finds the fields that changed in most rows.
func widespread(events []radar.Event, rows int) map[string]bool {
	const fewest = 3
	counts, fields := map[string]int{}, map[string]bool{}
	for _, e := range events {
		if e.Item == "" || e.Type != radar.Modified {
			continue
		}
		if counts[e.Field]++; counts[e.Field] >= fewest && 2*counts[e.Field] > rows {
			fields[e.Field] = true
		}
	}
	return fields
}

// rebuiltDates finds the date fields in which most rows moved on to one moment, as when a site stamps them at every build,
// or in which past dates moved by the same hours, as when its clocks change.
func rebuiltDates(events []radar.Event, rows int, scanned time.Time) map[string]bool {
	const together, widestZone = 10 * time.Minute, 14 * time.Hour
	type batch struct {
		field string
		at    time.Time
		shift time.Duration
	}
	rebuilt, counts := map[string]bool{}, map[batch]int{}
	count := func(b batch) {
		if counts[b]++; counts[b] > 1 && 2*counts[b] > rows {
			rebuilt[b.field] = true
		}
	}
	for _, e := range events {
		if e.Type == radar.Added && e.IsWholeItem() {
			rows--
		}
	}
	for _, e := range events {
		if e.Item == "" || e.FieldType != radar.TypeDate || e.Field != radar.FieldPublished && !updateWords.in(e.Field) {
			continue
		}
		was, wasDate := e.Old.Time()
		now, isDate := e.New.Time()
		if !wasDate || !isDate {
			continue
		}
		if now.After(was) {
			count(batch{field: e.Field, at: now.Round(together)})
		}
		if shift := now.Sub(was); shift.Abs() <= widestZone && was.Before(scanned) {
			count(batch{field: e.Field, shift: shift})
		}
	}
	return rebuilt
}
