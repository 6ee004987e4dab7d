package agents

import (
	"cmp"
	"encoding/binary"
	"math"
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

// Ends are the marks of a parallel: a set for the children that have ended, and one for those that have failed.
// If the sets are longer than a word, their sizes follow, in the halves of one.
type Ends []uint64

// Ends returns those of node i.
func (m *Memory) Ends(i program.Index) Ends {
	return unsafe.Slice((*uint64)(unsafe.Pointer(m.Word(&m.Insts[i], int(m.Insts[i].Arg)))), program.EndWords(len(m.Children[i])))
}

// Add marks a child that has not ended before.
func (e Ends) Add(place int, failed bool) {
	words, count := len(e)/2, uint64(1)
	if Bits(e).Add(place); failed {
		Bits(e[words:]).Add(place)
		count += 1 << 32
	}
	if words > 1 {
		e[2*words] += count
	}
}

// Count returns the sizes of the sets.
func (e Ends) Count() (ended, failed int64) {
	if len(e) == 2 {
		return int64(bits.OnesCount64(e[0])), int64(bits.OnesCount64(e[1]))
	}
	return int64(uint32(e[len(e)-1])), int64(e[len(e)-1] >> 32)
}

// Has reports whether a child's bit is set.
func (b Bits) Has(place int) bool { return b[place/64]&(1<<(place%64)) != 0 }

// Add sets a child's bit.
func (b Bits) Add(place int) { b[place/64] |= 1 << (place % 64) }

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

// Remaining counts the bits that are not set, in groups, so that finding each in turn does not read all the words each time.
type Remaining struct {
	Left   int
	bits   Bits
	groups [math.MaxInt16/64/groupWords + 1]int16
}

const groupWords = 16

// Count begins with the bits of some children.
func (r *Remaining) Count(b Bits, children int) {
	r.bits, r.Left = b, children
	for i, word := range b {
		set := bits.OnesCount64(word)
		r.Left -= set
		r.groups[i/groupWords] += int16(64 - set)
	}
}

// Add sets the bit of a child, which is not set.
func (r *Remaining) Add(place int) {
	r.bits.Add(place)
	r.groups[place/64/groupWords]--
	r.Left--
}

// Nth is [Bits.Unset].
func (r *Remaining) Nth(n int) int {
	group := 0
	for ; n >= int(r.groups[group]); group++ {
		n -= int(r.groups[group])
	}
	return group*groupWords*64 + r.bits[group*groupWords:].Unset(n)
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
		clear(m.Ends(i))
	}
	for place, mark := range marks {
		switch {
		case mark != Done && mark != Failed:
		case form == program.EndMarks:
			m.Ends(i).Add(place, mark == Failed)
		default:
			m.Bits(i, 0).Add(place)
		}
	}
}
