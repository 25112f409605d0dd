//go:build !race

package jq

import "syscall"

// setCeiling has the kernel refuse memory past a size, which ends the process.
func setCeiling(size uint64) {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_DATA, &limit) == nil {
		limit.Cur = min(size, limit.Max)
		_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &limit) // where it is forbidden, the watcher remains
	}
}
