package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestGrowthFollowsTheHeap(t *testing.T) {
	t.Setenv("GOGC", "")
	await := func(want uint64) {
		t.Helper()
		percent := []metrics.Sample{{Name: "/gc/gogc:percent"}}
		for range 1000 {
			runtime.GC()
			if metrics.Read(percent); percent[0].Value.Uint64() == want {
				return
			}
			time.Sleep(5 * time.Millisecond)
		}
		t.Fatalf("the heap may grow by %d%%, want %d%%", percent[0].Value.Uint64(), want)
	}
	Allow(Slack{400, 32 << 20})
	await(400)
	held := make([]byte, 100<<20)
	await(leastGrowth)
	runtime.KeepAlive(held)
	await(400)
}
