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

// Slack is how much garbage may gather between collections: Percent of the live heap, but no more than Bytes.
type Slack struct{ Percent, Bytes uint64 }

var (
	// Usual is for a command, which is as Go has it until the heap is large.
	Usual = Slack{100, 128 << 20}
	// Lasting is for a server. Go would let its heap double.
	Lasting = Slack{75, 24 << 20}
	// Brief is for a round of scans, whose live heap is small and whose pages are large, so that collections would come every few scans.
	Brief = Slack{400, 64 << 20}
)

// leastGrowth is the percentage below which collecting would take most of the processor.
const leastGrowth = 40

var (
	slack     atomic.Pointer[Slack]
	started   sync.Once
	expecting sync.Mutex
)

// Allow sets the slack, unless GOGC is set.
func Allow(s Slack) {
	if os.Getenv("GOGC") == "" {
		slack.Store(&s)
		setGoal()
		started.Do(afterCollection)
	}
}

// Expect has garbage collected sooner as the heap nears so many bytes more than it has, until the result is called.
// It is for work whose peak is known. A lower limit stands, and so does that of other such work.
func Expect(bytes int64) (end func()) {
	if !expecting.TryLock() {
		return func() {}
	}
	runtime.GC()
	before := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(before, int64(live())+bytes))
	return func() {
		debug.SetMemoryLimit(before)
		runtime.GC() // so that the next goal does not rest on the peak
		expecting.Unlock()
	}
}

// afterCollection has the goal set anew after each collection.
func afterCollection() {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		setGoal()
		afterCollection()
	}, struct{}{})
}

func live() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func setGoal() {
	s := slack.Load()
	growth := min(s.Percent, 100*s.Bytes/max(live(), 1))
	debug.SetGCPercent(int(max(growth, leastGrowth)))
}
