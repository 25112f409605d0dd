//go:build !linux

package jq

// setCeiling does nothing: other kernels have no such limit.
func setCeiling(uint64) {}
