package agents

import "math/bits"

// bitmap is a set of IDs, 64 to a word.
type bitmap []uint64

func (b *bitmap) add(id uint32) {
	for int(id/64) >= len(*b) {
		*b = append(*b, 0)
	}
	(*b)[id/64] |= 1 << (id % 64)
}

func (b bitmap) remove(id uint32) {
	if int(id/64) < len(b) {
		b[id/64] &^= 1 << (id % 64)
	}
}

func (b *bitmap) set(id uint32, in bool) {
	if in {
		b.add(id)
	} else {
		b.remove(id)
	}
}

func (b bitmap) has(id uint32) bool { return b.word(int(id/64))&(1<<(id%64)) != 0 }

// word returns the bits of the IDs from 64*i on.
func (b bitmap) word(i int) uint64 {
	if uint(i) < uint(len(b)) {
		return b[i]
	}
	return 0
}

// lowest returns the lowest ID in what is left of word i.
func lowest(i int, word uint64) uint32 { return uint32(i*64 + bits.TrailingZeros64(word)) }

// shrink drops the empty words at the end, so that an empty set has length zero.
func (b *bitmap) shrink() {
	for len(*b) > 0 && (*b)[len(*b)-1] == 0 {
		*b = (*b)[:len(*b)-1]
	}
}

func (b bitmap) removeWord(i int, ids uint64) {
	if i < len(b) {
		b[i] &^= ids
	}
}
