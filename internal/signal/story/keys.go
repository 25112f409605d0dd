package story

import (
	"math"
	"slices"
	"unicode"
)

// Keys are stored, so a change to the hashes or to what is hashed makes the
// items of the last Window unfindable.

// keyShingle is longer than the shingle that texts are compared by: a key must
// be rare among a week's items, which a stock phrase of four characters is not.
const keyShingle = 7 * glyphWeight

// bands are MinHash samples: each takes the least hashes among the first so
// many shingles. The short ones find a summary, which shares too little with
// the whole article to meet it there; the long ones see past an added lead.
var bands = [...]struct{ shingles, keys int }{{40, 4}, {160, 4}, {640, 5}, {math.MaxInt, 5}}

// Keys returns at most 20 distinct index keys, the same on every machine. Items
// that share one are worth comparing with Same.
func (p Print) Keys() []int64 {
	var keys []int64
	if p.link.page != "" {
		keys = append(keys, int64(hashString("url "+p.link.page)))
	}
	if p.title.distinct {
		keys = append(keys, int64(hashString("title "+p.title.plain)))
	}
	if !p.body.usable() {
		return keys
	}
	hashes := shingles(p.body.tokens, keyShingle, func(t token) uint64 { return t.hash })
	for _, band := range bands {
		keys = appendLeast(keys, hashes[:min(band.shingles, len(hashes))], band.keys)
	}
	return keys
}

// appendLeast adds the n least hashes that keys does not hold yet.
func appendLeast(keys []int64, hashes []uint64, n int) []int64 {
	least := make([]int64, 0, n+1)
	for _, hash := range hashes {
		key := int64(hash)
		if len(least) == n && key >= least[n-1] || slices.Contains(keys, key) {
			continue
		}
		if at, found := slices.BinarySearch(least, key); !found {
			least = slices.Insert(least, at, key)
			least = least[:min(n, len(least))]
		}
	}
	return append(keys, least...)
}

// shingles hashes, from each token on, the fewest tokens that reach the weight.
func shingles(tokens []token, weight int, hashOf func(token) uint64) []uint64 {
	hashes := make([]uint64, 0, len(tokens))
	// The hash rolls; scales[n] is the factor of the first of n+1 tokens.
	scales := []uint64{1}
	for len(scales)*glyphWeight < weight {
		scales = append(scales, scales[len(scales)-1]*hashPrime)
	}
	hash, held, first := uint64(0), 0, 0
	for last, t := range tokens {
		hash, held = chain(hash, hashOf(t)), held+t.weight()
		for ; held >= weight; first++ {
			hashes = append(hashes, mix(hash))
			hash -= hashOf(tokens[first]) * scales[last-first]
			held -= tokens[first].weight()
		}
	}
	return hashes
}

// The constants of 64-bit FNV.
const (
	hashSeed  = 14695981039346656037
	hashPrime = 1099511628211
)

func chain(hash, next uint64) uint64 { return hash*hashPrime + next }

// mix is the SplitMix64 finaliser; it spreads a hash evenly, as MinHash needs.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func hashString(s string) uint64 {
	hash := uint64(hashSeed)
	for i := range len(s) {
		hash = chain(hash, uint64(s[i]))
	}
	return mix(hash)
}

func hashWord(s string) uint64 {
	hash := uint64(hashSeed)
	for _, r := range s {
		if !isApostrophe(r) {
			hash = chain(hash, uint64(unicode.ToLower(r)))
		}
	}
	return mix(hash)
}
