package importer

import (
	"math"
	"runtime"
	"runtime/debug"
)

// spareMemory has a large import collect its garbage sooner, where the heap would otherwise grow to twice what is in use.
// It leaves a limit alone that someone else has set. The result ends it.
func spareMemory(entries int) (end func()) {
	// perEntry is about one and a half times what an entry, with its target, takes at the most.
	const large, perEntry = 20_000, 3 << 10
	if entries < large || debug.SetMemoryLimit(-1) != math.MaxInt64 {
		return func() {}
	}
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	debug.SetMemoryLimit(int64(memory.HeapAlloc) + int64(entries)*perEntry)
	return func() {
		debug.SetMemoryLimit(math.MaxInt64)
		runtime.GC() // so that the next goal is not twice the import's peak
	}
}
