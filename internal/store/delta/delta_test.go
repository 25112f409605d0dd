package delta

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"slices"
	"testing"
)

// rows makes markup whose rows differ only in a short text.
func rows(chance *rand.Rand, count int) (page []byte) {
	for range count {
		page = fmt.Appendf(page, `<tr class="row"><td class="name">%x</td><td class="state">open</td></tr>`, chance.Uint64())
	}
	return page
}

func edited(chance *rand.Rand, page []byte) []byte {
	from := chance.IntN(len(page) + 1)
	to := from + chance.IntN(min(len(page)-from, 300)+1)
	switch chance.IntN(3) {
	case 0:
		return slices.Concat(page[from:to], page[:from], page[to:])
	case 1:
		return slices.Concat(page[:from], page[to:])
	default:
		return slices.Concat(page[:from], rows(chance, chance.IntN(3)), page[to:])
	}
}

func TestAChainOfDifferencesGivesEveryVersion(t *testing.T) {
	chance := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		first := rows(chance, chance.IntN(40))
		var differences [][]byte
		for page := first; len(differences) < 10; {
			next := edited(chance, page)
			differences = append(differences, Make(page, next))
			if got, err := Apply(bytes.Clone(first), differences...); err != nil || !bytes.Equal(got, next) {
				t.Fatalf("got %q, %v; want %q", got, err, next)
			}
			page = next
		}
	}
}

func TestADifferenceFollowsTheChangeAndNotTheSize(t *testing.T) {
	chance := rand.New(rand.NewPCG(3, 4))
	for _, base := range [][]byte{rows(chance, 100), rows(chance, 100_000), bytes.Repeat([]byte("<br>"), 1<<20)} {
		result := edited(chance, edited(chance, slices.Concat(rows(chance, 1), base[:len(base)-70])))
		if size := len(Make(base, result)); size > 500 {
			t.Errorf("four edits of %d bytes take %d", len(base), size)
		}
	}
}

func TestDamageIsNeverTakenForAVersion(t *testing.T) {
	chance := rand.New(rand.NewPCG(5, 6))
	base := rows(chance, 20)
	result := edited(chance, slices.Concat(rows(chance, 1), base))
	difference := Make(base, result)
	for i := range difference {
		flipped := bytes.Clone(difference)
		flipped[i] ^= 1 << (i % 8)
		for _, damaged := range [][]byte{flipped, difference[:i]} {
			if got, err := Apply(bytes.Clone(base), damaged); !errors.Is(err, ErrDamaged) && !bytes.Equal(got, result) {
				t.Errorf("damage at byte %d gives %q, %v", i, got, err)
			}
		}
	}
	if _, err := Apply(rows(chance, 20), difference); !errors.Is(err, ErrDamaged) {
		t.Errorf("another base gives %v", err)
	}
}

func FuzzApplyUndoesMake(f *testing.F) {
	f.Add([]byte("the price of the kettle is 89 euros"), []byte("today the price of the kettle is 84 euros"))
	f.Fuzz(func(t *testing.T, base, result []byte) {
		if got, err := Apply(bytes.Clone(base), Make(base, result)); err != nil || !bytes.Equal(got, result) {
			t.Errorf("got %q, %v", got, err)
		}
	})
}

func FuzzApplyRefusesWhatIsDamaged(f *testing.F) {
	base := []byte("the price of the kettle is 89 euros")
	f.Add(base, Make(base, []byte("today the price of the kettle is 84 euros")))
	f.Add(base, []byte("\x00\x00\x00\x00\x00\xff\xff\xff\xff\xff\xff\xff\xff\xff\x01\x00"))
	f.Fuzz(func(t *testing.T, base, difference []byte) {
		got, err := Apply(bytes.Clone(base), difference)
		if err != nil && !errors.Is(err, ErrDamaged) {
			t.Errorf("the error is %v", err)
		}
		if err == nil && crc32.ChecksumIEEE(got) != binary.BigEndian.Uint32(difference) {
			t.Errorf("%q is taken for the result", got)
		}
	})
}
