// Package benchmarks measures the whole radar: its CPU, memory and disk. It holds no product code.
package benchmarks
