//go:build !linux || race

package jq

// setCeiling does nothing: other kernels have no such limit, and the race detector's own memory would pass it.
func setCeiling(uint64) {}
