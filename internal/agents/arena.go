package agents

import (
	"reflect"
	"unsafe"

	"github.com/archebt/arche-bt/internal/base/value"
)

// Handle names a block of the arena: a page in its high bits, and an offset in the low. Zero is none.
// It is half the size of a pointer, and the collector need not look at it.
type Handle uint32

const (
	offsetBits = 13
	// grain is the unit of an offset, in bytes.
	grain     = 4
	pageBytes = grain << offsetBits
	// firstPageBytes keeps a type cheap that only a few agents use. Later pages double.
	firstPageBytes = 256
)

// arena hands out blocks of types that are known only at run time. They are
// allocated as that type, so the collector sees their pointers, and never move.
type arena struct {
	// bases, owners and lengths, in blocks, are indexed by page. The first is never used.
	bases   []unsafe.Pointer
	owners  []*Pool
	lengths []int
	// vacant are the pages that were given up.
	vacant                  []int
	pools                   map[reflect.Type]*Pool
	branchPools, eventPools listPools
	loan                    loan
}

// Pool holds the blocks of one type. All trees share it.
type Pool struct {
	block       reflect.Type
	size        uintptr
	hasPointers bool
	// free blocks are zero. The last is given out first, so an agent that trades one frame for another keeps its place.
	free []Handle
	made int
	// number counts the pools before it.
	number int
}

// Pool returns the pool for blocks that hold a type.
func (t *Table) Pool(of reflect.Type) *Pool { return t.arena.pool(of) }

func (a *arena) pool(of reflect.Type) *Pool {
	hasPointers := value.HasPointers(of)
	if !hasPointers { // few sizes, so that frames of different calls can take each other's place
		of = reflect.ArrayOf(blockWords(of.Size()), reflect.TypeFor[uint64]())
	}
	if a.pools[of] == nil {
		a.pools[of] = &Pool{block: of, size: of.Size(), hasPointers: hasPointers, number: len(a.pools)}
	}
	return a.pools[of]
}

func blockWords(size uintptr) int {
	if size <= 8 {
		return 1
	}
	return int(size+15) / 16 * 2
}

func (a *arena) at(h Handle) unsafe.Pointer {
	return unsafe.Add(a.bases[h>>offsetBits], h%(1<<offsetBits)*grain)
}

func (a *arena) alloc(p *Pool) Handle {
	free := a.freeList(p)
	if len(*free) == 0 {
		a.refill(p)
	}
	h := (*free)[len(*free)-1]
	*free = (*free)[:len(*free)-1]
	return h
}

func (a *arena) grow(p *Pool) {
	count := max(1, min(max(p.made, firstPageBytes/int(p.size)), pageBytes/int(p.size)))
	if len(a.vacant) == 0 {
		a.vacant = append(a.vacant, a.addPage())
	}
	page := a.vacant[len(a.vacant)-1]
	if a.vacant = a.vacant[:len(a.vacant)-1]; page >= 1<<(32-offsetBits) {
		panic("bttask: the agents' memory is full, at 16 GB")
	}
	a.bases[page], a.owners[page] = reflect.New(reflect.ArrayOf(count, p.block)).UnsafePointer(), p
	a.lengths[page] = count
	p.made += count
	for i := count - 1; i >= 0; i-- {
		p.free = append(p.free, Handle(page<<offsetBits)|Handle(uintptr(i)*p.size/grain))
	}
}

func (a *arena) addPage() (page int) {
	a.bases, a.owners, a.lengths = append(a.bases, nil), append(a.owners, nil), append(a.lengths, 0)
	return len(a.bases) - 1
}

// free zeroes a block, if there is one, and takes it back.
func (a *arena) free(h Handle) {
	if h == 0 {
		return
	}
	p := a.owners[h>>offsetBits]
	if p.hasPointers {
		value.At(p.block, a.at(h)).SetZero()
	} else {
		clear(unsafe.Slice((*byte)(a.at(h)), p.size))
	}
	free := a.freeList(p)
	*free = append(*free, h)
}

func (a *arena) used() (blocks int) {
	for _, p := range a.pools {
		blocks += p.made - len(p.free)
	}
	return blocks
}

// clear frees every block. The pools remain, since trees refer to them.
func (a *arena) clear() {
	if a.bases, a.owners, a.lengths, a.vacant = []unsafe.Pointer{nil}, []*Pool{nil}, []int{0}, nil; a.pools == nil {
		a.pools = map[reflect.Type]*Pool{}
	}
	for _, p := range a.pools {
		p.free, p.made = nil, 0
	}
}

// Trim gives up the pages of the pools that nobody uses, such as those of a tree that was replaced.
func (t *Table) Trim() {
	a := &t.arena
	for page, p := range a.owners {
		if p != nil && p.made == len(p.free) {
			a.bases[page], a.owners[page] = nil, nil
			a.vacant = append(a.vacant, page)
		}
	}
	for _, p := range a.pools {
		if p.made == len(p.free) {
			p.free, p.made = nil, 0
		}
	}
}

// Alloc returns a block of zeros.
func (t *Table) Alloc(p *Pool) Handle { return t.arena.alloc(p) }

// Free takes a block back, if there is one.
func (t *Table) Free(h Handle) { t.arena.free(h) }

// Block returns where a block is, or nil for none.
func (t *Table) Block(h Handle) unsafe.Pointer { return t.arena.at(h) }
