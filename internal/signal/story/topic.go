package story

import (
	"cmp"
	"math"
	"slices"
	"time"
)

const (
	// TopicWindow is how long after its first headline a topic takes in reworded ones.
	TopicWindow = 24 * time.Hour
	// MaxRecent is the most headlines that are kept for comparing.
	MaxRecent = 20_000
	// The next three bound the work for one title: the headlines looked at under each
	// of its terms, those compared in full, and the members of a topic that must not contradict it.
	maxPerTerm  = 48
	maxCompared = 6
	maxMembers  = 12
)

// bar is what is asked of two headlines in one kind of script.
type bar struct {
	likeness float64
	// blank is the weight from which a swapped passage is another subject, and no longer a synonym.
	blank float64
}

// A rewording breaks up pairs of characters, so Chinese is asked for less than a text of words.
var glyphBar, wordBar = bar{likeness: 0.26, blank: 1.9}, bar{likeness: 0.32, blank: 0.3}

const (
	// doubt is the weight of three rare characters. It is held against every pair, so that short titles must agree more.
	doubt = 1.5
	// minFirstShare of the lighter's weight is asked against a topic's first headline, so that it cannot drift.
	minFirstShare = 0.3
	// unseen titles are counted with the recent ones, since a handful cannot tell what is rare.
	unseen = 100
)

var kindWeights = [...]float64{oneGlyph: 0.31, twoGlyphs: 0.25, oneWord: 0.62, oneFigure: 0.6}

// Headline is an item's title, as filed for the topics of those that follow.
type Headline struct {
	// Item, Target and Story are ids. Story is Item for the one that began it.
	Item, Target, Story int64
	At                  time.Time
	Title               string
}

// Recent holds the latest headlines, and finds those that a new one rewords. The zero value is ready.
type Recent struct {
	headlines []Headline
	// dropped counts those that have left. A headline's number is its index plus that.
	dropped uint32
	// byTerm and byStory hold numbers, in rising order.
	byTerm  map[term][]uint32
	byStory map[int64][]uint32
	// narrow is true if byTerm takes no terms but those that it has.
	narrow bool
}

// LateFor returns a Recent to hold the late headlines for some titles. It files only the terms that those will look for.
func LateFor(titles []string) *Recent {
	late := &Recent{byTerm: map[term][]uint32{}, byStory: map[int64][]uint32{}, narrow: true}
	for _, title := range titles {
		for _, t := range readWording(title).wording {
			late.byTerm[t] = nil
		}
	}
	return late
}

// Add files a headline, which must be later than the others.
func (r *Recent) Add(h Headline) {
	if len(r.headlines) == MaxRecent {
		r.dropOldest()
	}
	if r.byTerm == nil {
		r.byTerm, r.byStory = map[term][]uint32{}, map[int64][]uint32{}
	}
	number := r.dropped + uint32(len(r.headlines))
	r.headlines = append(r.headlines, h)
	r.byStory[h.Story] = append(r.byStory[h.Story], number)
	for _, t := range readWording(h.Title).wording {
		holders, known := r.byTerm[t]
		repeated := len(holders) > 0 && holders[len(holders)-1] == number
		if !repeated && (known || !r.narrow) {
			r.byTerm[t] = append(holders, number)
		}
	}
}

// Expire forgets the headlines that are too old for a title that arrives now.
func (r *Recent) Expire(now time.Time) {
	for len(r.headlines) > 0 && now.Sub(r.headlines[0].At) > TopicWindow {
		r.dropOldest()
	}
}

func (r *Recent) dropOldest() {
	oldest := r.headlines[0]
	r.headlines = r.headlines[1:]
	dropFirst(r.byStory, oldest.Story, r.dropped, false)
	for _, t := range readWording(oldest.Title).wording {
		dropFirst(r.byTerm, t, r.dropped, r.narrow)
	}
	r.dropped++
}

// dropFirst takes a number from the front of a key's list, if it stands there.
func dropFirst[K comparable](lists map[K][]uint32, key K, number uint32, keepKey bool) {
	switch list := lists[key]; {
	case len(list) == 0 || list[0] != number:
	case len(list) > 1 || keepKey:
		lists[key] = list[1:]
	default:
		delete(lists, key)
	}
}

func (r *Recent) numbered(number uint32) Headline { return r.headlines[number-r.dropped] }

// weight is that of its kind for a term that no other recent title has, and falls as more have it.
func (r *Recent) weight(t term) float64 {
	holders := len(r.byTerm[t])
	if holders <= 1 {
		return kindWeights[t.kind()]
	}
	titles := float64(len(r.headlines)) + unseen
	return kindWeights[t.kind()] * math.Log(titles/float64(holders)) / math.Log(titles)
}

// weighed is a headline with what its terms weigh among the recent ones.
type weighed struct {
	headline
	// weights go with terms, and whole is their sum.
	weights []float64
	whole   float64
}

func (r *Recent) weigh(title string) weighed {
	w := weighed{headline: readHeadline(title)}
	w.weights = make([]float64, len(w.terms))
	for i, t := range w.terms {
		w.weights[i] = r.weight(t)
		w.whole += w.weights[i]
	}
	return w
}

// sharedWith is the weight of the terms that two headlines both have.
func (w weighed) sharedWith(other weighed) (shared float64) {
	for i, j := 0, 0; i < len(w.terms) && j < len(other.terms); {
		switch {
		case w.terms[i] < other.terms[j]:
			i++
		case w.terms[i] > other.terms[j]:
			j++
		default:
			shared += w.weights[i]
			i++
		}
	}
	return shared
}

// longestPassageOf is the weight of the heaviest unbroken passage of another headline that this one has too.
func (w weighed) longestPassageOf(other weighed) (longest float64) {
	passage := 0.0
	for _, t := range other.wording {
		i, found := slices.BinarySearch(w.terms, t)
		if !found {
			passage = 0
			continue
		}
		passage += w.weights[i]
		longest = max(longest, passage)
	}
	return longest
}

// Related returns the headline, of another target, that a title rewords most closely.
// Late holds any that came after those in r; it may be nil.
func (r *Recent) Related(title string, target int64, late *Recent) (best Headline, found bool) {
	own := r.weigh(title)
	closest := 0.0
	for _, candidate := range cmp.Or(late, r).candidates(own, target) {
		likeness := r.likeness(own, r.weigh(candidate.Title))
		if likeness > closest && r.admits(own, candidate, late) {
			best, closest, found = candidate, likeness, true
		}
	}
	return best, found
}

// candidates returns the headlines of other targets that have most in common with one.
func (r *Recent) candidates(own weighed, target int64) (likeliest []Headline) {
	holders := make([][]uint32, len(own.terms))
	count := 0
	for i, t := range own.terms {
		all := r.byTerm[t]
		holders[i] = all[max(len(all)-maxPerTerm, 0):]
		count += len(holders[i])
	}
	shared := make(map[uint32]float64, min(count, len(r.headlines)))
	for i, numbers := range holders {
		for _, number := range numbers {
			shared[number] += own.weights[i]
		}
	}
	var numbers []uint32
	for number, weight := range shared {
		if weight >= doubt/2 && r.numbered(number).Target != target {
			numbers = append(numbers, number)
		}
	}
	slices.SortFunc(numbers, func(a, b uint32) int {
		return cmp.Or(cmp.Compare(shared[b], shared[a]), cmp.Compare(a, b))
	})
	for _, number := range numbers[:min(len(numbers), maxCompared)] {
		likeliest = append(likeliest, r.numbered(number))
	}
	return likeliest
}

// likeness is what two headlines share against what they say, or 0 if that is too little to go by.
// Their longest shared passage counts half: it is mostly the name of a person, film or team, of whom there is other news too.
func (r *Recent) likeness(a, b weighed) float64 {
	needed := wordBar
	if slices.ContainsFunc(a.tokens, token.isGlyph) {
		needed = glyphBar
	}
	shared, lighter, heavier := a.sharedWith(b), min(a.whole, b.whole), max(a.whole, b.whole)
	if atMost := shared / (lighter + doubt); atMost < needed.likeness {
		return 0
	}
	discount := min(a.longestPassageOf(b), b.longestPassageOf(a), shared) / 2
	// The lighter counts most, since a long headline may hold the whole of a short one.
	said := math.Pow(lighter-discount, 0.75) * math.Pow(heavier-discount, 0.25)
	likeness := (shared - discount) / (said + doubt)
	if likeness < needed.likeness || r.blank(a.wording, b.wording) >= needed.blank {
		return 0
	}
	return likeness
}

// blank is for two headlines that are one sentence but for a passage, as those of a template are.
// It returns the weight of the lighter such passage, or 0 for any other two.
func (r *Recent) blank(a, b []term) float64 {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	if slices.ContainsFunc(a, func(t term) bool { return slices.Contains(b, t) }) {
		return 0
	}
	return min(r.weightOf(a), r.weightOf(b))
}

func (r *Recent) weightOf(terms []term) (sum float64) {
	for _, t := range terms {
		sum += r.weight(t)
	}
	return sum
}

// admits reports whether a headline may join the topic of one that it is like:
// it must be near the topic's first too, and be contradicted by none.
func (r *Recent) admits(own weighed, like Headline, late *Recent) bool {
	members := slices.Concat(r.members(like.Story), late.members(like.Story))
	first := members[0]
	if first.Item != like.Story { // the topic began before the window
		return false
	}
	if began := r.weigh(first.Title); own.sharedWith(began) < minFirstShare*min(own.whole, began.whole) {
		return false
	}
	own.readClaims()
	return !slices.ContainsFunc(append(members, like), func(member Headline) bool {
		theirs := readHeadline(member.Title)
		theirs.readClaims()
		return own.contradicts(theirs)
	})
}

func (r *Recent) members(story int64) (first []Headline) {
	if r == nil {
		return nil
	}
	numbers := r.byStory[story]
	for _, number := range numbers[:min(len(numbers), maxMembers)] {
		first = append(first, r.numbered(number))
	}
	return first
}
