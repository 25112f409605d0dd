package jq

import (
	"runtime/debug"
	"slices"
	"sync"
	"syscall"
)

// detectsRaces is no build tag, so that a build with the race detector compiles and lints this file too.
var detectsRaces = sync.OnceValue(func() bool {
	build, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
})

// setCeiling has the kernel refuse memory past a size, which ends the process.
func setCeiling(size uint64) {
	if detectsRaces() { // the detector's own memory would pass it
		return
	}
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_DATA, &limit) == nil {
		limit.Cur = min(size, limit.Max)
		_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &limit) // where it is forbidden, the watcher remains
	}
}
