package diff

import (
	"plfm-radar/internal/radar"
)

// expiry tells which of the old rows were pushed out by the arrivals rather
// than withdrawn: those with no surviving row beyond them. Pinned rows do not
// count as survivors. It also notes, on the fresh rows, which ones look pinned.
func (a alignment) expiry(arrived []int) func(old int) bool {
	// Work as if rows arrive at the top: depth is the distance from that end.
	fromTop := a.arrivesAtTop(arrived)
	depth := func(i, length int) int {
		if fromTop {
			return i
		}
		return length - 1 - i
	}
	entry := min(depth(arrived[0], len(a.fresh)), depth(arrived[len(arrived)-1], len(a.fresh)))

	// The tail is the run of rows that kept their places at the far end.
	tail := 0
	for tail < min(len(a.old), len(a.fresh)) &&
		a.to[depth(len(a.old)-1-tail, len(a.old))] == depth(len(a.fresh)-1-tail, len(a.fresh)) {
		tail++
	}
	inner := len(a.old) - tail
	var neighbour *radar.Item // the row just inside the tail, if it left
	if inner > 0 && a.to[depth(inner-1, len(a.old))] == absent {
		neighbour = &a.old[depth(inner-1, len(a.old))]
	}

	deepest := -1
	for d := range a.old {
		i := a.to[depth(d, len(a.old))]
		if i == absent || depth(i, len(a.fresh)) < entry {
			continue // gone, or standing ahead of the arrivals as a pinned row does
		}
		row := &a.fresh[i]
		if d < inner {
			row.Outlasted = 0
		} else if neighbour != nil {
			row.Outlasted++
			if tail <= maxPinned && (row.Outlasted > 1 || newer(row, neighbour)) {
				continue
			}
		}
		deepest = d
	}
	return func(old int) bool { return depth(old, len(a.old)) > deepest }
}

// maxPinned is the most rows believed to be pinned at a list's far end.
const maxPinned = 3

// arrivesAtTop finds the end that new rows enter by: the survivors that moved stand on the other side.
func (a alignment) arrivesAtTop(arrived []int) bool {
	head, tail := 0, 0
	for head < len(a.from) && a.from[head] == head {
		head++
	}
	for head+tail < len(a.from) && tail < len(a.old) && a.from[len(a.from)-1-tail] == len(a.old)-1-tail {
		tail++
	}
	above, below := 0, 0
	for i := head; i < len(a.from)-tail; i++ {
		if a.from[i] == absent {
			continue
		}
		if i < arrived[len(arrived)-1] {
			above++
		}
		if i > arrived[0] {
			below++
		}
	}
	if above != below {
		return below > above
	}
	// Nothing moved. Newest first is the rule, unless most of the list stands above the arrivals.
	return 2*head <= len(a.from)
}

func newer(a, b *radar.Item) bool {
	first, ok := a.Fields.Get(radar.FieldPublished).Time()
	second, okToo := b.Fields.Get(radar.FieldPublished).Time()
	return ok && okToo && first.After(second)
}
