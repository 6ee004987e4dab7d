// Package shuffle puts items in a random order that depends on a seed and on their keys, and not on the order in which they came.
package shuffle

import (
	"math/bits"
	"slices"
)

// Mix is the output function of SplitMix64. No two numbers give the same result.
func Mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Shuffler holds room that is used again.
type Shuffler[T any] struct {
	given, sorted []ranked[T]
	starts        []uint32
}

type ranked[T any] struct {
	rank uint64
	item T
}

// Shuffle sorts items by a hash of their keys, in linear time. Those with one key keep their order.
func (s *Shuffler[T]) Shuffle(items []T, seed uint64, key func(T) uint64) {
	if len(items) < 2 {
		return
	}
	// The hashes are even, so a counting sort by their first bits leaves next to nothing for an insertion sort.
	width := bits.Len(uint(len(items)))
	s.given, s.starts = s.given[:0], slices.Grow(s.starts[:0], 1<<width+1)[:1<<width+1]
	clear(s.starts)
	for _, item := range items {
		rank := Mix(Mix(key(item)) ^ seed)
		s.given = append(s.given, ranked[T]{rank, item})
		s.starts[rank>>(64-width)+1]++
	}
	for bucket := range 1 << width {
		s.starts[bucket+1] += s.starts[bucket]
	}
	s.sorted = slices.Grow(s.sorted[:0], len(items))[:len(items)]
	for _, r := range s.given {
		next := &s.starts[r.rank>>(64-width)]
		s.sorted[*next] = r
		*next++
	}
	for i, r := range s.sorted {
		for ; i > 0 && s.sorted[i-1].rank > r.rank; i-- {
			s.sorted[i] = s.sorted[i-1]
		}
		s.sorted[i] = r
	}
	for i := range items {
		items[i] = s.sorted[i].item
	}
}
