package store

import "slices"

// Sorter sorts lists by ID, stably, in linear time, and with no allocation once it has grown.
type Sorter[T any] struct {
	// A key is an ID in the high half and the element's index in the low.
	keys, spareKeys []uint64
	spare           []T
}

// Add notes the ID of the next element of the list to be sorted.
func (s *Sorter[T]) Add(id uint32) { s.keys = append(s.keys, uint64(id)<<32|uint64(len(s.keys))) }

// Sort sorts the list whose IDs were added, and forgets them.
func (s *Sorter[T]) Sort(list []T) {
	if !slices.IsSorted(s.keys) {
		s.sortKeys()
		s.spare = append(s.spare[:0], list...)
		for i, key := range s.keys {
			list[i] = s.spare[uint32(key)]
		}
		clear(s.spare)
	}
	s.keys = s.keys[:0]
}

// sortKeys is a radix sort, a byte at a time, unless there are too few keys to pay for its tables.
func (s *Sorter[T]) sortKeys() {
	if len(s.keys) < 48 {
		slices.Sort(s.keys)
		return
	}
	var allBits uint64
	for _, key := range s.keys {
		allBits |= key
	}
	for shift := uint(32); allBits>>shift != 0; shift += 8 {
		from, to := s.keys, slices.Grow(s.spareKeys[:0], len(s.keys))[:len(s.keys)]
		var next [256]int32
		for _, key := range from {
			next[byte(key>>(shift%64))]++
		}
		var before int32
		for digit, count := range &next {
			next[digit], before = before, before+count
		}
		for _, key := range from {
			place := &next[byte(key>>(shift%64))]
			to[*place] = key
			*place++
		}
		s.keys, s.spareKeys = to, from
	}
}
