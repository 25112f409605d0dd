package diff

import (
	"math/bits"
	"unicode"
)

// SimHash is a 64-bit sketch in which similar texts differ in few bits. It only
// ever lowers a level: it misses small changes, so it must not decide whether one happened.
type SimHash uint64

// Sketch hashes every three characters in a row, which serves Chinese and
// English alike. Case and white space are left out.
func Sketch(text string) SimHash {
	var votes [64]int
	var window uint64
	for _, r := range text {
		if unicode.IsSpace(r) {
			continue
		}
		window = (window<<21 | uint64(unicode.ToLower(r))) & (1<<63 - 1)
		hash := scramble(window)
		for bit := range votes {
			votes[bit] += int(hash>>bit&1)*2 - 1
		}
	}
	var sketch SimHash
	for bit, vote := range votes {
		if vote > 0 {
			sketch |= 1 << bit
		}
	}
	return sketch
}

// Distance counts the bits in which two sketches differ.
func (s SimHash) Distance(t SimHash) int { return bits.OnesCount64(uint64(s ^ t)) }

// scramble is the SplitMix64 finaliser. Sketches are stored, so it must not change.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
