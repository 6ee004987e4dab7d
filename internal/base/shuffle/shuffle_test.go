package shuffle

import (
	"cmp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func itself(n uint64) uint64 { return n }

func TestShuffleIsAStableSortByHash(t *testing.T) {
	var s Shuffler[uint64]
	half := func(n uint64) uint64 { return n / 2 }
	for _, length := range []uint64{1000, 0, 1, 2, 3, 64} {
		var items []uint64
		for n := range length {
			items = append(items, length-n)
		}
		want := slices.Clone(items)
		slices.SortStableFunc(want, func(a, b uint64) int { return cmp.Compare(Mix(Mix(half(a))^7), Mix(Mix(half(b))^7)) })
		s.Shuffle(items, 7, half)
		assert.Equal(t, want, items)
	}
}

func TestEachOrderIsAsLikely(t *testing.T) {
	var s Shuffler[uint64]
	seen := map[[4]uint64]int{}
	for seed := range uint64(24_000) {
		items := [4]uint64{1, 2, 3, 4}
		s.Shuffle(items[:], Mix(seed), itself)
		seen[items]++
	}
	assert.Len(t, seen, 24)
	for order, count := range seen {
		assert.InDelta(t, 1000, count, 125, "%v is four standard deviations out", order)
	}
}
