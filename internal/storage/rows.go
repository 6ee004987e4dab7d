package storage

import (
	"cmp"
	"math"
	"slices"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/components"
)

// Column is a component that leaves reach through their run.
type Column struct {
	ID ID
	// Index is the column's place in the tables of [Rows]. It is never 0, which a zero value would have.
	Index uint8

	size uintptr
	Reader
}

// Column returns the one column for a component.
func (s *Store) Column(id ID) *Column {
	if i := slices.IndexFunc(s.columns, func(c *Column) bool { return c != nil && c.ID == id }); i >= 0 {
		return s.columns[i]
	}
	s.columns = append(s.columns, &Column{ID: id, Index: uint8(len(s.columns)), size: s.TypeOf(id).Size(), Reader: s.Reader})
	return s.columns[len(s.columns)-1]
}

// ZeroColumn is the mistake of using a Component that was never assigned.
const ZeroColumn = "bttask: this Component is zero; get it from Access"

// Lookup returns the column's component of any handle, or nil, and reports whether the entity exists.
func (c *Column) Lookup(entity Entity) (found unsafe.Pointer, exists bool) {
	at, exists := c.private.locate(entity)
	if !exists {
		return nil, false
	}
	return cell(c.private.layoutsOf(at.arch), layoutOffset(c.ID), at.index), true
}

// Rows is what user code sees at a time: a chunk of a pass, or the one agent of an instant leaf or hook.
// The exported fields are for the loop, and for the accessor, that Go must be able to inline.
type Rows struct {
	// Round names the row that user code may use now. It may use no other:
	// the chunk moves on, and the row would be another agent's or nobody's.
	Round Round
	// The rounds up to End are neighbouring rows, whose tasks begin at Tasks.
	End   Round
	Tasks unsafe.Pointer
	// These say, by [Column.Index], where the chunk's agents have each component that has been asked for. It is Direct, from
	// its start on, if the rows are the agents themselves, and otherwise Gathered in a list. What is not so is [notFound].
	Direct, Gathered [256]*Column
	Starts           [256]unsafe.Pointer
	Lists            [256]*List

	store *Store
	world *ecs.World
	pass  *Pass
	chunk chunk
	first *components.TaskTree
	// copies holds the cursors of scattered runners, or that of the one agent.
	copies [ChunkSize]components.TaskTree
	// picked are the rows of the chunk that are to be yielded, and taken counts those before End.
	picked []uint8
	taken  int
	picks  [ChunkSize]uint8
	filled []uint8
	// again are the first and the last column that this pass has gathered.
	again [2]*Column
}

// notFound equals no column, not even a nil one.
var notFound = new(Column)

// List has an entry for each row of a chunk.
type List [ChunkSize]unsafe.Pointer

// Round has a row in its low byte, and above that counts chunks and calls.
type Round uint64

// Init prepares rows that will not be copied.
func (r *Rows) Init(s *Store) {
	r.store, r.world, r.first = s, s.world, &r.copies[0]
	for i := range r.Direct {
		r.Direct[i], r.Gathered[i] = notFound, notFound
	}
}

// Expire ends the round, and moves on to row 0 of a new chunk or call.
func (r *Rows) Expire() { r.Round = (r.Round | math.MaxUint8) + 1 }

// Only returns the cursor of the one row that there is outside a pass.
func (r *Rows) Only() *components.TaskTree { return &r.copies[0] }

// InPass reports whether the rows are a chunk of one.
func (r *Rows) InPass() bool { return r.pass != nil }

// Check panics unless a round is the one at hand.
func (r *Rows) Check(round Round) {
	if round != r.Round {
		panic("bttask: a Run was used after the call, or the round of the loop, that gave it; keep its Agent or Ticket instead")
	}
}

// Cursor returns the cursor of a round, which must be the one at hand.
func (r *Rows) Cursor(round Round) *components.TaskTree {
	r.Check(round)
	return cursorAt(r.first, uint8(round))
}

// Cursors returns those of the chunk.
func (r *Rows) Cursors() []components.TaskTree { return unsafe.Slice(r.first, r.chunk.length) }

// Runner returns the entity in a row.
func (r *Rows) Runner(row int) Entity {
	if r.chunk.archetype == nil {
		return r.pass.scattered[r.chunk.from+row]
	}
	return r.chunk.archetype.entities[r.chunk.from+row]
}

// AllAlive reports whether the agents of all the rows are. If so, and if all the rows are
// wanted, it gathers two of the columns that the last chunk needed as it goes, which is cheaper than apart.
func (r *Rows) AllAlive(allWanted bool) bool {
	cursors, world := r.Cursors(), r.world
	if a, b := r.again[0], r.again[1]; a != nil && allWanted {
		if !r.store.gatherAlive(r.Lists[a.Index], r.Lists[b.Index], cursors, a.ID, b.ID) {
			return false
		}
		r.Gathered[a.Index], r.Gathered[b.Index] = a, b
		r.filled = append(r.filled, a.Index, b.Index)
		return true
	}
	for row := range cursors {
		if !world.Alive(cursors[row].Agent) {
			return false
		}
	}
	return true
}

// AreAgents reports whether the rows are the agents themselves.
func (r *Rows) AreAgents() bool { return r.chunk.archetype != nil && r.chunk.archetype.direct }

// allRows is never written.
var allRows = func() (rows [ChunkSize]uint8) {
	for row := range rows {
		rows[row] = uint8(row)
	}
	return rows
}()

// Seek moves on to a chunk of a pass, with all its rows picked.
func (r *Rows) Seek(p *Pass, index int) {
	if r.pass == nil {
		r.again = [2]*Column{}
	}
	r.Leave()
	s, c := r.store, p.chunks[index]
	r.pass, r.chunk, r.picked = p, c, allRows[:c.length]
	if a := c.archetype; a != nil {
		r.first = (*components.TaskTree)(unsafe.Add(a.query.Get(s.cursor), uintptr(c.from)*unsafe.Sizeof(*r.first)))
		return
	}
	for row, runner := range p.scattered[c.from:][:c.length] {
		r.copies[row] = *(*components.TaskTree)(s.world.GetUnchecked(runner, s.cursor))
	}
}

// Room returns room for a choice of rows, to be given to [Rows.Pick].
func (r *Rows) Room() *[ChunkSize]uint8 { return &r.picks }

// Pick narrows the chunk down to the first so many rows in its room. Their agents must be alive.
func (r *Rows) Pick(count int) { r.picked = r.picks[:count] }

// Take moves on to the next stretch of picked rows, and reports whether there is one. The tasks have a size.
func (r *Rows) Take(size uintptr) bool {
	left := r.picked[r.taken:]
	if len(left) == 0 {
		return false
	}
	first, length := int(left[0]), 1
	if a := r.chunk.archetype; a == nil {
		r.Tasks = r.world.GetUnchecked(r.Runner(first), r.pass.task)
	} else {
		if int(left[len(left)-1]) == first+len(left)-1 {
			length = len(left)
		}
		for length < len(left) && int(left[length]) == first+length {
			length++
		}
		r.Tasks = unsafe.Add(a.query.Get(r.pass.task), uintptr(r.chunk.from+first)*size)
	}
	r.Round = r.Round&^math.MaxUint8 | Round(first)
	r.End, r.taken = r.Round+Round(length), r.taken+length
	return true
}

// Drop takes an agent's rows off those that are yet to be yielded.
func (r *Rows) Drop(agent Entity) {
	cursors, current := r.Cursors(), uint8(r.Round)
	r.picked = slices.DeleteFunc(r.picks[:copy(r.picks[:], r.picked)], func(row uint8) bool { return row > current && cursors[row].Agent == agent })
	r.End, r.taken = r.Round+1, slices.Index(r.picked, current)+1
}

// Leave forgets the chunk.
func (r *Rows) Leave() {
	r.Expire()
	for _, index := range r.filled {
		r.Direct[index], r.Gathered[index] = notFound, notFound
	}
	r.pass, r.chunk, r.filled, r.first, r.picked, r.taken = nil, chunk{}, r.filled[:0], &r.copies[0], nil, 0
}

// Find returns a component of a round's agent, or nil.
// In a pass, it notes where to find that of the other rows of the chunk.
func (r *Rows) Find(round Round, column *Column) unsafe.Pointer {
	if round == r.Round && r.pass == nil && column != nil && column.world == r.world {
		if agent := r.copies[0].Agent; column.world.Alive(agent) {
			return column.world.GetUnchecked(agent, column.ID)
		}
		return nil
	}
	return r.findInPass(round, column)
}

func (r *Rows) findInPass(round Round, column *Column) unsafe.Pointer {
	agent := r.Cursor(round).Agent
	switch {
	case column == nil:
		panic(ZeroColumn)
	case column.world != r.world:
		panic("bttask: this Component belongs to another world; get it from Access with this world's plugin")
	}
	r.fill(column)
	return r.store.Get(agent, column.ID)
}

func (r *Rows) fill(column *Column) {
	i := column.Index
	if r.filled = append(r.filled, i); r.AreAgents() {
		if start := r.chunk.archetype.query.Get(column.ID); start != nil {
			r.Direct[i], r.Starts[i] = column, unsafe.Add(start, uintptr(r.chunk.from)*column.size)
			return
		}
	}
	if r.Lists[i] == nil {
		r.Lists[i] = new(List)
	}
	r.Gathered[i], r.again = column, [2]*Column{cmp.Or(r.again[0], column), column}
	r.store.gather(r.Lists[i], r.picked, r.first, column.ID)
}

func cursorAt(first *components.TaskTree, row uint8) *components.TaskTree {
	return (*components.TaskTree)(unsafe.Add(unsafe.Pointer(first), uintptr(row)*unsafe.Sizeof(*first)))
}
