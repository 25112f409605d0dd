package fetch

import (
	"bytes"

	"plfm-radar/internal/extract/document"
)

const (
	// perPart is the weight of an element, a value or a cell.
	perPart = 80
	// perUnpacked is that of a byte in a packed file, whose parts cannot be counted beforehand.
	perUnpacked = 4
	// slight is the weight up to which any number of first readings may go on at once.
	slight = 64 << 10
)

// Weight is what reading a body counts for in the budget: its size, or more if it is packed or has many short parts.
// A small one of usual density counts for its size alone, and so never waits.
func Weight(body []byte) int {
	weight := fullWeight(body)
	if weight <= mediumBody {
		return quickWeight(body)
	}
	return weight
}

// FirstWeight is the Weight of a target's first reading, which stores all of it.
// Those come in crowds and then wait for the writer, so all but slight ones take turns.
func FirstWeight(body []byte) int {
	weight := fullWeight(body)
	if weight <= slight {
		return weight
	}
	return max(weight, smallBody+1)
}

// quickWeight spares every scan the counting of a small body's parts.
func quickWeight(body []byte) int {
	if len(body) > smallBody {
		return fullWeight(body)
	}
	return max(len(body), perUnpacked*document.UnpackedSize(body))
}

func fullWeight(body []byte) int {
	if unpacked := document.UnpackedSize(body); unpacked > 0 {
		return max(len(body), perUnpacked*unpacked)
	}
	count := func(marks string) (n int) {
		for i := range len(marks) {
			n += bytes.Count(body, []byte{marks[i]})
		}
		return n
	}
	tags, lines := count("<"), count("\n")
	parts := tags + lines + count(",")
	if mayBeTable := tags < lines/4; mayBeTable {
		parts += count(";\t|")
	}
	return max(len(body), perPart*parts)
}
