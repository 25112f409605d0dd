// Package heap is the process's one policy for collecting garbage.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
)

// Go lets the heap double between collections. That is many collections for a small heap, and much memory for a large one.
// Here it grows by a fixed amount, but by no less and no more than these percentages.
const leastGrowth, mostGrowth = 40, 400

var (
	slack   atomic.Uint64
	started sync.Once
)

// Allow lets about so many bytes of garbage gather between collections, unless GOGC is set.
func Allow(garbage uint64) {
	slack.Store(garbage)
	if os.Getenv("GOGC") == "" {
		started.Do(adjust)
	}
}

// adjust sets the next collection's goal, and has itself called after that collection.
func adjust() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(growth(live[0].Value.Uint64(), slack.Load()))
	runtime.AddCleanup(new(*byte), func(struct{}) { adjust() }, struct{}{})
}

// growth is the percentage by which a heap of live bytes may grow.
func growth(live, garbage uint64) int {
	const smallest = 4 << 20 // the runtime counts a smaller heap as this
	return int(min(max(100*garbage/max(live, smallest), leastGrowth), mostGrowth))
}
