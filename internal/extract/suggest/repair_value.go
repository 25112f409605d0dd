package suggest

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/html/atom"

	"plfm-radar/internal/extract"
	"plfm-radar/internal/extract/list"
	"plfm-radar/internal/extract/locate"
	"plfm-radar/internal/extract/page"
	"plfm-radar/internal/extract/seq"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/radar/lazy"
)

// A sighting is believed from this score: an exact value, or a like one with something else in its favour.
const (
	believed     = 0.7
	maxSightings = 3
	// maxParts bounds how much of one element or array is searched.
	maxParts = 200
	// maxDrift is how far a number may have moved along with a redesign.
	maxDrift = 0.3
)

// likeness is 1 for the same value, about a half for one that may have become of it, and else 0.
func likeness(last, v radar.Value, t radar.FieldType) float64 {
	was, isNumber := last.Float()
	now, stillNumber := v.Float()
	switch {
	case v.IsNull():
		return 0
	case v.Kind() == radar.BoolValue && last.Kind() == radar.BoolValue:
		// There are only two, so being equal says little.
		if t == radar.TypeStock && v.Equal(last) {
			return 0.8
		}
		return 0.5
	case v.String() == last.String():
		if len(v.String()) == 1 {
			return 0.6
		}
		return 1
	case isNumber && stillNumber:
		if drift := math.Abs(now-was) / math.Abs(was); drift <= maxDrift {
			return 0.6 - drift/3
		}
	case t != radar.TypeDate && t != radar.TypeURL && last.Kind() == radar.TextValue && v.Kind() == radar.TextValue:
		if a, b := len(last.String()), len(v.String()); a < 2*b && b < 2*a {
			if shared := overlap(shingles(last.String(), 2), shingles(v.String(), 2)); shared >= 0.6 {
				return 0.9 * shared
			}
		}
	}
	return 0
}

func shingles(text string, size int) map[string]bool {
	set, runes := map[string]bool{}, []rune(text)
	for i := 0; i+size <= len(runes); i++ {
		set[string(runes[i:i+size])] = true
	}
	return set
}

func overlap(a, b map[string]bool) float64 {
	shared := 0
	for s := range a {
		if b[s] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(1, len(a)+len(b)))
}

var vagueWords = seq.Set("div span p a b i li ul td tr h data class id nth child of type")

// hints returns the words that a field's element or member may still go by.
func hints(f extract.Field) map[string]bool {
	selector := f.Select[strings.LastIndexAny(f.Select, " >./")+1:]
	all := slices.Concat(page.SplitName(f.Name), page.SplitName(selector))
	return seq.Set(strings.Join(seq.Filter(all, func(w string) bool { return !vagueWords[w] && len(w) > 2 }), " "))
}

type sighting[T any] struct {
	at    T
	value radar.Value
	score float64
}

// likeliest returns the best sightings; none if two values are equally likely, as a wrong value is worse than none.
func likeliest[T any](all []sighting[T]) []sighting[T] {
	all = seq.Filter(all, func(s sighting[T]) bool { return s.score >= believed })
	slices.SortStableFunc(all, func(a, b sighting[T]) int { return cmp.Compare(b.score, a.score) })
	if slices.ContainsFunc(all, func(s sighting[T]) bool { return s.score > all[0].score-0.05 && !s.value.Equal(all[0].value) }) {
		return nil
	}
	return seq.Head(seq.Filter(all, func(s sighting[T]) bool { return s.value.Equal(all[0].value) }), maxSightings)
}

var attributeEnd = lazy.Regexp(`@([\w:-]+)$`)

// spot is an element, or one of its attributes.
type spot struct {
	*page.Block
	attribute string
}

func (s spot) spell(selector string) string {
	if s.attribute == "" {
		return selector
	}
	return locate.WithAttribute(selector, s.attribute)
}

// spotter reads a field from any element: from its text, and from the attribute that the field used to read.
type spotter struct {
	attributes []string
	probes     []*extract.Probe
	fieldType  radar.FieldType
	// maxWidth spares reading every container's text.
	maxWidth int
}

func (o markupSite) spotter(f extract.Field, last radar.Value) spotter {
	s := spotter{maxWidth: 2*page.Width(last.String()) + 40}
	if f.Regex != "" || f.Exclude != "" {
		s.maxWidth += 200
	}
	attributes := []string{""}
	if m := attributeEnd().FindStringSubmatch(f.Select); m != nil {
		attributes = []string{m[1], ""}
	}
	for _, attribute := range attributes {
		f.Select = spot{attribute: attribute}.spell(".")
		if probe := o.parsed.Probe(f, o.base, o.now); probe != nil {
			s.attributes, s.probes, s.fieldType = append(s.attributes, attribute), append(s.probes, probe), probe.Type()
		}
	}
	return s
}

func (s spotter) each(n *page.Block, visit func(spot, radar.Value)) {
	for i, probe := range s.probes {
		switch {
		case s.attributes[i] != "":
		case s.fieldType == radar.TypeURL:
			if n.Attr("href")+n.Attr("src") == "" {
				continue
			}
			// A wrapper has the text of its one child, which is read in its turn.
		case n.Width == 0 || n.Width > s.maxWidth || n.End-n.Order > maxParts || onlyWraps(n):
			continue
		}
		if v := probe.Markup(n.Node); !v.IsNull() {
			visit(spot{n, s.attributes[i]}, v)
		}
	}
}

func onlyWraps(n *page.Block) bool {
	return slices.ContainsFunc(n.Kids, func(kid *page.Block) bool { return kid.Width == n.Width })
}

func (o markupSite) sightings(f extract.Field, last radar.Value) []string {
	s := o.spotter(f, last)
	spots := seq.Map(o.productBlocks(f, s.fieldType, last), func(b *page.Block) spot { return spot{Block: b} })
	// The reader's word on the price to pay stands, even if no selector can read what it found.
	settled := f.Name == radar.FieldPrice && !o.product().Price.IsNull() && len(s.attributes) == 1
	if len(spots) == 0 && !settled {
		spots = o.likeSpots(f, last, s)
	}
	return seq.Map(seq.Head(spots, maxSightings), func(at spot) string {
		if at.attribute == "" && s.fieldType != radar.TypeURL {
			at.Block = namedWrapper(at.Block)
		}
		return at.spell(locate.Element(at.Block))
	})
}

// namedWrapper returns the nearest block with the same text that has a name to be selected by, or else the outermost.
func namedWrapper(n *page.Block) *page.Block {
	for n.Anchors() == nil && !n.IsHeading() {
		if n.Parent.Width != n.Width || n.Parent.DataAtom == atom.Body || n.Parent.Parent == nil {
			break
		}
		n = n.Parent
	}
	return n
}

// likeSpots finds a value that the product reader does not know of, by its likeness to the last.
func (o markupSite) likeSpots(f extract.Field, last radar.Value, s spotter) []spot {
	names := hints(f)
	var all []sighting[spot]
	for _, n := range o.page.Blocks[1:] {
		s.each(n, func(at spot, v radar.Value) {
			score := likeness(last, v, s.fieldType)
			if score == 0 {
				return
			}
			named := goesBy(n, names) || goesBy(n.Parent, names) && n.Parent.Width <= n.Width+8
			if o.mayHold(f, s.fieldType, at, named) {
				all = append(all, sighting[spot]{at, v, score + at.favour(f.Name, named)})
			}
		})
	}
	return seq.Map(likeliest(all), func(found sighting[spot]) spot { return found.at })
}

// mayHold rules out another product's price or stock, a former price, and a number that only happens to read as a stock state.
func (o markupSite) mayHold(f extract.Field, t radar.FieldType, at spot, named bool) bool {
	switch t {
	case radar.TypePrice:
		// A mere wrapper would pass for whatever price is first in it.
		isWrapper := at.attribute == "" && at.OwnWidth == 0
		return !isWrapper && o.product().Owns(at.Block) && (f.Name != radar.FieldPrice || !at.Unpaid())
	case radar.TypeStock:
		return o.product().Owns(at.Block) && (named || at.attribute != "" || at.Says(page.WordStock))
	default:
		return true
	}
}

// favour weighs what speaks for and against an element, beside its value.
func (s spot) favour(name string, named bool) (score float64) {
	if named || name == radar.FieldTitle && (s.IsHeading() || s.Parent.IsHeading()) {
		score += 0.25
	}
	if s.Anchors() != nil || s.DataAtom == atom.H1 {
		score += 0.06
	}
	if s.Hidden || s.Role().Has(page.Furniture) {
		score -= 0.25
	}
	// Of an element and a box that starts with it, the element is meant.
	return score - float64(min(s.Width, 100))/1000
}

// goesBy reports whether a block's class, id or the like has one of some words.
func goesBy(b *page.Block, words map[string]bool) bool {
	names := b.Attr("class") + " " + b.Attr("id") + " " + b.Attr("itemprop") + " " + b.Attr("data-testid")
	return slices.ContainsFunc(page.SplitName(names), func(word string) bool { return words[word] })
}

// regionLike returns the element whose text is closest to an old text; nil if none has half of it.
func (o markupSite) regionLike(text string) (best *page.Block) {
	const size = 5
	old := shingles(text, size)
	kept, top := make([]int, len(o.page.Blocks)), 0.5
	for _, n := range slices.Backward(o.page.Blocks[1:]) {
		if n.Hidden {
			continue
		}
		if own := shingles(n.Own(), size); len(own) > 0 {
			shared := 0
			for s := range own {
				if old[s] {
					shared++
				}
			}
			kept[n.Order] += page.Width(n.Own()) * shared / len(own)
		} else if n.Own() != "" && len(text) < 1<<12 && strings.Contains(text, n.Own()) {
			kept[n.Order] += page.Width(n.Own())
		}
		kept[n.Parent.Order] += kept[n.Order]
	}
	whole := page.Width(text)
	for _, n := range o.page.Blocks[1:] {
		score := 2 * float64(min(kept[n.Order], whole)) / float64(max(1, n.Width+whole))
		// Of wrappers with the same text, the innermost that has a name.
		if score > top || score == top && isBetterWrapper(n, best) {
			best, top = n, score
		}
	}
	// The old text may be all in one paragraph of a region that has grown.
	if best != nil && best.Anchors() == nil && best.Parent.Anchors() != nil && 4*best.Parent.Width <= 5*best.Width {
		return best.Parent
	}
	return best
}

// isBetterWrapper reports whether n lies within the best wrapper so far, and no name is lost by taking it instead.
func isBetterWrapper(n, best *page.Block) bool {
	if best == nil || !best.Holds(n) {
		return false
	}
	if n.Anchors() != nil {
		return true
	}
	bestHasName := best.Anchors() != nil || best.DataAtom == atom.Main || best.DataAtom == atom.Article
	return !bestHasName && n.Own() == ""
}

// jsonSite is a reply in JSON.
type jsonSite struct {
	parsed *extract.Parsed
	rules  extract.Rules
	now    time.Time
}

func (s jsonSite) sightings(f extract.Field, last radar.Value) []string {
	itself := f
	itself.Select = "$"
	probe := s.parsed.Probe(itself, s.rules, s.now)
	if probe == nil {
		return nil
	}
	names := hints(f)
	var all []sighting[string]
	list.WalkJSON(s.parsed.JSON(), list.Member{Path: "$"}, maxParts, func(m list.Member, raw any) {
		if !list.Scalar(raw) && (last.Kind() < radar.ListValue || m.Depth > 4) {
			return
		}
		v := probe.JSON(raw)
		score := likeness(last, v, probe.Type())
		if score == 0 {
			return
		}
		if _, isText := raw.(string); probe.Type() == radar.TypeStock && !isText {
			score = 0.5 // any count or flag reads as a stock state
		}
		path := page.SplitName(m.Path)
		path = path[max(0, len(path)-3):]
		words, isPrice := page.WordsOf(m.Path), probe.Type() == radar.TypePrice
		if slices.ContainsFunc(path, func(w string) bool { return names[w] }) || isPrice && words.Has(page.WordPrice) {
			score += 0.3
		}
		if f.Name == radar.FieldPrice && words.Has(page.WordFormer|page.WordStruck|page.WordIncidental|page.WordOthers) {
			return
		}
		score -= 0.06 * float64(strings.Count(m.Path, "["))
		// A list price gives way to any other price that is believed.
		if f.Name == radar.FieldPrice && len(path) > 1 && isListPrice(path[len(path)-2:]) {
			score = min(score, believed)
		}
		all = append(all, sighting[string]{m.Path, v, score})
	})
	return seq.Map(likeliest(all), func(s sighting[string]) string { return s.at })
}

func isListPrice(name []string) bool {
	words := page.WordsOf(strings.Join(name, "-"))
	return words.Has(page.WordFallback) && !words.Has(page.WordSale)
}
