package store

import (
	"iter"
	"math/bits"
)

// Bitmap is a set of IDs, 64 to a word.
type Bitmap []uint64

// Add puts id in the set.
func (b *Bitmap) Add(id uint32) {
	for int(id/64) >= len(*b) {
		*b = append(*b, 0)
	}
	(*b)[id/64] |= 1 << (id % 64)
}

// Remove takes id out of the set.
func (b Bitmap) Remove(id uint32) {
	if int(id/64) < len(b) {
		b[id/64] &^= 1 << (id % 64)
	}
}

// Has reports whether id is in the set.
func (b Bitmap) Has(id uint32) bool { return b.Word(int(id/64))&(1<<(id%64)) != 0 }

// Word returns the bits of the IDs from 64*i on.
func (b Bitmap) Word(i int) uint64 {
	if i < len(b) {
		return b[i]
	}
	return 0
}

// All yields the IDs in order. It reads each word once, so the ID at hand may be removed.
func (b Bitmap) All() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for i, word := range b {
			for ; word != 0; word &= word - 1 {
				if !yield(uint32(i*64 + bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}
