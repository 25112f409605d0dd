// Package delta spells any bytes as their difference from similar ones.
//
// zstd can do that with a dictionary, but whatever its window, only its slowest level finds its way in one of
// 10 MB, at over a hundred times the cost. The format is stored, so it must not change: the CRC-32 of
// the result, then steps. A step is a count of new bytes, those bytes, a count of bytes to copy
// from the base, and where they start. Counts and places are unsigned varints.
package delta

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"math/bits"
)

// block is the length of the pieces by which a place in the base is found.
const block = 16

// ErrDamaged means that a difference is cut short, altered, or not of this base.
var ErrDamaged = errors.New("a difference does not fit what it rests on")

// Make returns the difference that turns base into result, in linear time.
func Make(base, result []byte) []byte {
	difference := binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(result))
	places := indexOf(base)
	done, shift := 0, 0
	for at := 0; at+block <= len(result); {
		// After a replacement of equal length the base simply goes on.
		from := at + shift
		if !startsAlike(base, from, result[at:]) {
			from = int(*places.slot(result[at:]))
		}
		if !startsAlike(base, from, result[at:]) {
			at++
			continue
		}
		for at > done && from > 0 && result[at-1] == base[from-1] {
			at--
			from--
		}
		length := commonLength(base[from:], result[at:])
		difference = appendStep(difference, result[done:at], length, from)
		shift = from - at
		at += length
		done = at
	}
	return appendStep(difference, result[done:], 0, 0)
}

func appendStep(difference, added []byte, copied, from int) []byte {
	difference = binary.AppendUvarint(difference, uint64(len(added)))
	difference = append(difference, added...)
	difference = binary.AppendUvarint(difference, uint64(copied))
	return binary.AppendUvarint(difference, uint64(from))
}

// index holds, by its hash, where a block of the base starts. Its length is a power of two.
type index []uint32

func indexOf(base []byte) index {
	places := make(index, 1<<bits.Len(uint(len(base)/block)))
	// Backwards, so that of equal blocks the first stays, from which the longest run can follow.
	for at := len(base) - block; at >= 0; at -= block {
		*places.slot(base[at:]) = uint32(at)
	}
	return places
}

func (places index) slot(data []byte) *uint32 {
	const odd = 0x9e3779b97f4a7c15
	first, second := binary.LittleEndian.Uint64(data), binary.LittleEndian.Uint64(data[8:])
	hash := (bits.RotateLeft64(first*odd, 32) ^ second) * odd
	return &places[hash>>bits.LeadingZeros64(uint64(len(places)-1))]
}

func startsAlike(base []byte, from int, data []byte) bool {
	return from+block <= len(base) && [block]byte(base[from:]) == [block]byte(data)
}

func commonLength(a, b []byte) (length int) {
	const stride = 128
	most := min(len(a), len(b))
	for length+stride <= most && bytes.Equal(a[length:length+stride], b[length:length+stride]) {
		length += stride
	}
	for length < most && a[length] == b[length] {
		length++
	}
	return length
}

// Apply takes base through each difference in turn, and checks the last result. It may overwrite base.
func Apply(base []byte, differences ...[]byte) ([]byte, error) {
	var spare []byte
	for i, difference := range differences {
		if len(difference) < crc32.Size {
			return nil, ErrDamaged
		}
		if spare == nil {
			spare = make([]byte, 0, len(base))
		}
		result, err := appendResult(spare[:0], base, difference[crc32.Size:])
		if err != nil {
			return nil, err
		}
		isLast := i == len(differences)-1
		if isLast && crc32.ChecksumIEEE(result) != binary.BigEndian.Uint32(difference) {
			return nil, ErrDamaged
		}
		base, spare = result, base
	}
	return base, nil
}

func appendResult(result, base, steps []byte) ([]byte, error) {
	damaged := false
	number := func(most int) int {
		n, size := binary.Uvarint(steps)
		if size <= 0 || n > uint64(most) {
			damaged = true
			return 0
		}
		steps = steps[size:]
		return int(n)
	}
	for len(steps) > 0 {
		added := number(len(steps))
		if added > len(steps) {
			return nil, ErrDamaged
		}
		result = append(result, steps[:added]...)
		steps = steps[added:]
		copied := number(len(base))
		from := number(len(base) - copied)
		if damaged {
			return nil, ErrDamaged
		}
		result = append(result, base[from:from+copied]...)
	}
	return result, nil
}
