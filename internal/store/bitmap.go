package store

import "math/bits"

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

// Lowest returns the lowest ID in what is left of word i.
func Lowest(i int, word uint64) uint32 { return uint32(i*64 + bits.TrailingZeros64(word)) }
