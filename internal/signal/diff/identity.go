package diff

import (
	"cmp"
	"slices"
	"strings"

	"plfm-radar/internal/radar"
)

// absent marks a row with no partner in the other snapshot.
const absent = -1

// alignment pairs rows: from[i] is the old index of fresh row i, and to is the reverse.
// Keys pair what they can, and the rows that they leave are paired by what else they have.
type alignment struct {
	old, fresh []radar.Item
	from, to   []int
	// keyField is the field that keys are first made from.
	keyField string
	varying  varying
	headline func(title string) string

	// was and now are read only if keys leave rows on both sides.
	was, now []trace
	// rekeyed holds the fresh rows that were paired by evidence, and repeated those that follow an old one under its headline.
	rekeyed, repeated map[int]bool
	// wholesale is true if the source changed its keys as a whole, and restamped if it did so with its dates.
	wholesale, restamped bool
	// keysOnly pairs no rows that differ in their key field.
	keysOnly bool
}

// sourceKey is the key that the source last gave a row.
func sourceKey(row *radar.Item) string { return cmp.Or(row.Alias, row.Key) }

func ownKey(row *radar.Item) string { return row.Key }

func alignByKey(old, fresh []radar.Item, keyOf func(*radar.Item) string) *alignment {
	a := &alignment{old: old, fresh: fresh, from: make([]int, len(fresh)), to: slices.Repeat([]int{absent}, len(old))}
	byKey := make(map[string]int, len(old))
	for j := range old {
		byKey[keyOf(&old[j])] = j
	}
	for i := range fresh {
		j, found := byKey[keyOf(&fresh[i])]
		if !found {
			a.from[i] = absent
			continue
		}
		a.from[i], a.to[j] = j, i
	}
	return a
}

func (a *alignment) pair(j, i int) {
	if a.rekeyed == nil {
		a.rekeyed = map[int]bool{}
	}
	a.from[i], a.to[j], a.rekeyed[i] = j, i, true
}

func (a *alignment) part(i int) {
	a.to[a.from[i]], a.from[i] = absent, absent
	delete(a.rekeyed, i)
}

func (a *alignment) paired() int {
	count := 0
	for _, j := range a.from {
		if j != absent {
			count++
		}
	}
	return count
}

// isMost reports whether a count of rows is several, and over half of those that the lists could share.
func (a *alignment) isMost(count int) bool {
	return count >= 2 && 2*count > min(len(a.old), len(a.fresh))
}

// byEvidence pairs the rows that keys left, and learns what varies in the links of all that are paired.
func (a *alignment) byEvidence() {
	byKeys := a.paired()
	if byKeys == len(a.old) || byKeys == len(a.fresh) {
		a.learnLinks(nil)
		return
	}
	a.was, a.now = tracesOf(a.old, a.fresh)
	if a.headline != nil {
		a.dropBadges(a.was, a.to)
		a.dropBadges(a.now, a.from)
	}
	a.byLink()
	namesakes := a.namesakes()
	sole := slices.DeleteFunc(slices.Clone(namesakes), func(n namesake) bool { return !n.sole })
	changed := len(sole) + len(a.rekeyed)
	expected := a.varying.has(a.keyField) && !a.isMost(byKeys)
	a.wholesale = a.wholesale || expected || a.isMost(changed) && changed > byKeys
	if a.learnLinks(sole) {
		a.byLink()
		namesakes = a.namesakes()
	}
	for _, n := range namesakes {
		if a.isSame(n.old, n.fresh) {
			a.pair(n.old, n.fresh)
		}
	}
}

func (a *alignment) dropBadges(traces []trace, partners []int) {
	for i := range traces {
		if partners[i] == absent {
			traces[i].title = a.headline(traces[i].title)
		}
	}
}

func (a *alignment) keepsKeyField(j, i int) bool {
	return a.old[j].Fields.Get(a.keyField).Equal(a.fresh[i].Fields.Get(a.keyField))
}

// byLink pairs the rows that alone, on each side, have their link.
func (a *alignment) byLink() {
	holders := func(rows []radar.Item, traces []trace) map[string]int {
		sole := make(map[string]int, len(rows))
		for i := range rows {
			link := a.varying.plain(linkOf(&rows[i]))
			traces[i].link = link
			if _, shared := sole[link]; shared || link == "" {
				sole[link] = absent
			} else {
				sole[link] = i
			}
		}
		return sole
	}
	was := holders(a.old, a.was)
	for link, i := range holders(a.fresh, a.now) {
		j, found := was[link]
		isSoleHolder := found && i != absent && j != absent
		if !isSoleHolder || a.from[i] != absent || a.to[j] != absent {
			continue
		}
		if !a.keysOnly || a.keepsKeyField(j, i) {
			a.pair(j, i)
		}
	}
}

// namesake is two unpaired rows of one title. It is sole if no other unpaired row had as much in common with them.
type namesake struct {
	old, fresh int
	sole       bool
}

// likenesses are what namesakes may have in common beside the title, the most telling first.
var likenesses = []func(trace) [3]string{
	func(t trace) [3]string { return [3]string{t.date.value.String(), t.body, t.link} },
	func(t trace) [3]string { return [3]string{t.date.value.String(), t.body} },
	func(t trace) [3]string { return [3]string{t.date.value.String()} },
	func(t trace) [3]string { return [3]string{t.body} },
	func(trace) [3]string { return [3]string{} },
}

// namesakes gives each unpaired row the likeliest one of its title, in the order of the fresh list.
func (a *alignment) namesakes() (found []namesake) {
	type likeness struct {
		title  string
		shared [3]string
	}
	type group struct {
		old  []int
		size int
	}
	from, to := slices.Clone(a.from), slices.Clone(a.to)
	sought := map[string]bool{}
	for i, t := range a.now {
		if from[i] == absent && t.title != "" {
			sought[t.title] = true
		}
	}
	for _, shared := range likenesses {
		groups := map[likeness]*group{}
		for j, t := range a.was {
			if to[j] != absent || !sought[t.title] {
				continue
			}
			key := likeness{t.title, shared(t)}
			if groups[key] == nil {
				groups[key] = &group{}
			}
			groups[key].old = append(groups[key].old, j)
			groups[key].size++
		}
		if len(groups) == 0 {
			break
		}
		for i, t := range a.now {
			if g := groups[likeness{t.title, shared(t)}]; g != nil && from[i] == absent {
				g.size++
			}
		}
		// From the bottom up, so that of several alike rows it is the top one that is new.
		for i, t := range slices.Backward(a.now) {
			g := groups[likeness{t.title, shared(t)}]
			if from[i] != absent || g == nil || len(g.old) == 0 {
				continue
			}
			j := g.old[len(g.old)-1]
			g.old, from[i], to[j] = g.old[:len(g.old)-1], j, i
			found = append(found, namesake{j, i, g.size == 2})
		}
	}
	slices.SortFunc(found, func(m, n namesake) int { return m.fresh - n.fresh })
	return found
}

// isSame weighs the evidence on two rows of one title. In doubt they are two, and the new one is told.
func (a *alignment) isSame(j, i int) bool {
	was, now := a.was[j], a.now[i]
	sameDate, sameBody := was.date.stays(now.date), was.body != "" && was.body == now.body
	switch {
	case a.keepsKeyField(j, i) && was.link == now.link:
		return true // only the suffix that tells it from others of its key has changed
	case a.keysOnly:
		return false
	case a.keyField == radar.FieldTitle && was.link == now.link:
		return true // only a badge came or went
	case was.date.renewed(now.date) && !a.restamped:
		return a.wholesale && sameBody // partRepeats has the last word
	case sameDate && now.date.exact() && !renumbered(was.link, now.link):
		return true
	case a.wholesale:
		isAnother := renumbered(was.link, now.link) || otherFile(linkOf(&a.old[j]), linkOf(&a.fresh[i]))
		return sameDate || sameBody || !isAnother
	case renumbered(was.link, now.link), !sameBody && gainsNumber(was.link, now.link):
		return false // issued again, while the other rows kept their links
	default:
		if !a.keepsPlace(j, i) {
			return false
		}
		return sameDate || sameBody || was.link != now.link && corrected(was.link, now.link)
	}
}

// gainsNumber reports whether a plain link's path has a number that it lacked, as that of another page does.
func gainsNumber(was, now string) bool {
	_, path, _ := strings.Cut(now, "/")
	if end := strings.IndexAny(path, "?;#"); end >= 0 {
		path = path[:end]
	}
	known := numbersIn(was)
	return slices.ContainsFunc(numbersIn(path), func(number string) bool { return !slices.Contains(known, number) })
}

func numbersIn(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' })
}

// keepsPlace reports whether a row has the same neighbour as before, on one side at least.
func (a *alignment) keepsPlace(j, i int) bool {
	above := i > 0 && j > 0 && a.from[i-1] == j-1
	below := i+1 < len(a.from) && a.from[i+1] == j+1
	return above || below || len(a.old) == 1 && len(a.fresh) == 1
}
