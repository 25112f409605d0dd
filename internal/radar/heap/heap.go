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
	// Lasting is for a server. Go would let its heap double.
	Lasting = Slack{75, 24 << 20}
	// Brief is for a round of scans, whose live heap is small and whose pages are large, so that collections would come every few scans.
	Brief = Slack{400, 64 << 20}
)

// leastGrowth is the percentage below which collecting would take most of the processor.
const leastGrowth = 40

var (
	slack   atomic.Pointer[Slack]
	started sync.Once
)

// Allow sets the slack, unless GOGC is set.
func Allow(s Slack) {
	if os.Getenv("GOGC") == "" {
		slack.Store(&s)
		setGoal()
		started.Do(afterCollection)
	}
}

// afterCollection has the goal set anew after each collection.
func afterCollection() {
	runtime.AddCleanup(new(*byte), func(struct{}) {
		setGoal()
		afterCollection()
	}, struct{}{})
}

func setGoal() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	s := slack.Load()
	growth := min(s.Percent, 100*s.Bytes/max(live[0].Value.Uint64(), 1))
	debug.SetGCPercent(int(max(growth, leastGrowth)))
}
