package fetch

import (
	"math/bits"
	"sync"
)

// Most replies change nothing and are dropped at once. Reading the next into the same memory
// spares the collector, and the system's work on fresh pages, which is a third of such a scan.
const (
	leastSpareBits = 15
	mostSpareBits  = 22

	leastSpare, mostSpare = 1 << leastSpareBits, 1 << mostSpareBits
)

// spares has a pool for each power of two.
var spares [mostSpareBits + 1]sync.Pool

// newBuffer returns an empty buffer that holds at least size bytes.
func newBuffer(size int) []byte {
	if size < leastSpare || size > mostSpare {
		return make([]byte, 0, size)
	}
	power := bits.Len(uint(size - 1))
	if spare, found := spares[power].Get().(*[]byte); found {
		return *spare
	}
	return make([]byte, 0, 1<<power)
}

// Recycle lets later replies have the memory of a body. It is optional, and only for a body
// that is not shared, and of which no part is kept. Texts that were extracted from it are such parts.
func Recycle(body []byte) {
	size := cap(body)
	if size >= leastSpare && size <= mostSpare && bits.OnesCount(uint(size)) == 1 {
		spares[bits.Len(uint(size-1))].Put(new(body[:0]))
	}
}
