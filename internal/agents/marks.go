package agents

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/archebt/arche-bt/internal/program"
)

// Bits has a bit for each child of a node, by its place.
type Bits []uint64

// Bits returns the first or second set in the marks of node i.
func (m *Memory) Bits(i program.Index, set int) Bits {
	words := program.BitWords(len(m.Children[i]))
	return unsafe.Slice((*uint64)(unsafe.Pointer(m.Word(&m.Insts[i], int(m.Insts[i].Arg)+set*words))), words)
}

// CountEnded returns how many bits are set in each of the two sets of a node.
func (m *Memory) CountEnded(n *program.Inst, children int) (ended, failed int64) {
	words := program.BitWords(children)
	sets := unsafe.Slice((*uint64)(unsafe.Pointer(m.Word(n, int(n.Arg)))), 2*words)
	return int64(Bits(sets[:words]).Count()), int64(Bits(sets[words:]).Count())
}

// Has reports whether a child's bit is set.
func (b Bits) Has(place int) bool { return b[place/64]&(1<<(place%64)) != 0 }

// Add sets a child's bit.
func (b Bits) Add(place int) { b[place/64] |= 1 << (place % 64) }

// Count returns how many are set.
func (b Bits) Count() (count int) {
	for _, word := range b {
		count += bits.OnesCount64(word)
	}
	return count
}

// Unset returns the place of the nth bit that is not set, counted from 0. It may lie beyond the last child.
func (b Bits) Unset(n int) int {
	for i, word := range b {
		if left := bits.OnesCount64(^word); n >= left {
			n -= left
			continue
		}
		for ; n > 0; n-- {
			word |= word + 1
		}
		return i*64 + bits.TrailingZeros64(^word)
	}
	return len(b) * 64
}

// Ranking lists places of children, from worst to best, after its own length.
type Ranking struct {
	bytes []byte
	wide  bool
}

// Ranking returns the marks of node i.
func (m *Memory) Ranking(i program.Index) Ranking {
	children := len(m.Children[i])
	size := program.RankSize(children)
	return Ranking{unsafe.Slice((*byte)(unsafe.Pointer(m.Word(&m.Insts[i], int(m.Insts[i].Arg)))), (1+children)*size), size > 1}
}

func (r Ranking) get(entry int) int {
	if r.wide {
		return int(binary.LittleEndian.Uint16(r.bytes[2*entry:]))
	}
	return int(r.bytes[entry])
}

func (r Ranking) put(entry, number int) {
	if r.wide {
		binary.LittleEndian.PutUint16(r.bytes[2*entry:], uint16(number))
	} else {
		r.bytes[entry] = byte(number)
	}
}

// Set replaces the list with one that has the best first.
func (r Ranking) Set(places []int) {
	r.put(0, len(places))
	for rank, place := range places {
		r.put(len(places)-rank, place)
	}
}

// Best returns the best child that is left, if any is.
func (r Ranking) Best() (place int, found bool) { return r.get(r.get(0)), r.get(0) > 0 }

// Remove takes a child off the list. It is the best one, unless the tree was edited.
func (r Ranking) Remove(place int) {
	length := r.get(0)
	entry := length
	for entry > 0 && r.get(entry) != place {
		entry--
	}
	if entry == 0 {
		return
	}
	for ; entry < length; entry++ {
		r.put(entry, r.get(entry+1))
	}
	r.put(0, length-1)
}

// The marks of a node, in the form that saves hold, are a number for each child.
// Unmarked is that of a child which is yet to run. A ranking adds the child's rank to Ranked.
const (
	Unmarked = iota
	Done
	Failed
	Ranked
)

// Marks appends the number for each child of node i.
func (m *Memory) Marks(marks []int, i program.Index) []int {
	first := len(marks)
	for place := range m.Children[i] {
		switch form := m.Program.Marks(i); {
		case form == program.EndMarks && m.Bits(i, 1).Has(place):
			marks = append(marks, Failed)
		case form == program.RankMarks || m.Bits(i, 0).Has(place):
			marks = append(marks, Done)
		default:
			marks = append(marks, Unmarked)
		}
	}
	if m.Program.Marks(i) == program.RankMarks {
		ranking := m.Ranking(i)
		for rank := range ranking.get(0) {
			marks[first+ranking.get(ranking.get(0)-rank)] = Ranked + rank
		}
	}
	return marks
}

// SetMarks restores what [Memory.Marks] gave. In a ranking, the children that are unmarked come last.
func (m *Memory) SetMarks(i program.Index, marks []int) {
	form := m.Program.Marks(i)
	if form == program.RankMarks {
		var places []int
		for place, mark := range marks {
			if mark == Unmarked || mark >= Ranked {
				places = append(places, place)
			}
		}
		slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(uint(marks[a]-1), uint(marks[b]-1)) })
		m.Ranking(i).Set(places)
		return
	}
	if clear(m.Bits(i, 0)); form == program.EndMarks {
		clear(m.Bits(i, 1))
	}
	for place, mark := range marks {
		if mark == Done || mark == Failed {
			m.Bits(i, 0).Add(place)
		}
		if mark == Failed && form == program.EndMarks {
			m.Bits(i, 1).Add(place)
		}
	}
}
