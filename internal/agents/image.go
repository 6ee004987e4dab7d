package agents

import (
	"reflect"
	"slices"

	"github.com/archebt/arche-bt/internal/base/value"
)

// Image is a copy of a table. It can be read like one, on any goroutine, but gives out no blocks.
type Image struct {
	Table
	// pages hold the arena's blocks, and free the handles of those that each pool had to spare.
	pages []*value.Buffer
	free  map[*Pool][]Handle
}

// Copy fills an image, and uses its room again.
func (t *Table) Copy(image *Image) {
	image.copy(t)
	from, to := &t.arena, &image.arena
	to.owners, to.bases = append(to.owners[:0], from.owners...), append(to.bases[:0], from.bases...)
	for page, p := range from.owners {
		if page == len(image.pages) {
			image.pages = append(image.pages, nil)
		}
		if p == nil {
			continue
		}
		if image.pages[page] == nil || image.pages[page].Type != p.block {
			image.pages[page] = value.NewBuffer(p.block)
		}
		image.pages[page].Take(from.bases[page], from.lengths[page])
		to.bases[page] = image.pages[page].At(0)
	}
	if image.free == nil {
		image.free = map[*Pool][]Handle{}
	}
	for _, p := range from.pools {
		image.free[p] = append(image.free[p][:0], p.free...)
	}
}

// Buffers yields those that hold the blocks.
func (image *Image) Buffers(yield func(*value.Buffer) bool) {
	for page, p := range image.arena.owners {
		if p != nil && !yield(image.pages[page]) {
			return
		}
	}
}

// Restore puts back an image of this table.
func (t *Table) Restore(image *Image) {
	t.copy(&image.Table)
	t.arena.restore(image)
	t.MarkAllChanged()
}

// copy takes all of another table but its arena, and what is no state of the agents.
func (t *Table) copy(from *Table) {
	own := *t
	*t = *from
	t.arena, t.ahead, t.changes, t.clock.rate = own.arena, own.ahead, own.changes, own.clock.rate

	t.records, t.extras, t.timings = own.records.copy(from.records), own.extras.copy(from.extras), own.timings.copy(from.timings)
	t.alarms, t.earliest = own.alarms.copy(from.alarms), append(own.earliest[:0], from.earliest...)
	t.due, t.polled, t.rung = own.due.copy(from.due), own.polled.copy(from.polled), own.rung.copy(from.rung)
	t.resting, t.paced = own.resting.copy(from.resting), own.paced.copy(from.paced)
	t.doomed, t.unsignalled = own.doomed.copy(from.doomed), own.unsignalled.copy(from.unsignalled)
	t.early = copyMap(own.early, from.early, func(s *Stream) *Stream { return new(*s) })
	t.detours = copyMap(own.detours, from.detours, slices.Clone)
}

func (b bitmap) copy(from bitmap) bitmap { return append(b[:0], from...) }

// copy keeps the pages that the other lacks, as zeros.
func (p paged[T]) copy(from paged[T]) paged[T] {
	for page := range uint32(max(len(p.pages), len(from.pages))) {
		if from.find(page<<pageBits) != nil {
			p.at(page << pageBits)
			*p.pages[page] = *from.pages[page]
		} else if p.find(page<<pageBits) != nil {
			clear(p.pages[page][:])
		}
	}
	return p
}

func copyMap[K comparable, V any](room, from map[K]V, clone func(V) V) map[K]V {
	if clear(room); room == nil {
		room = map[K]V{}
	}
	for key, v := range from {
		room[key] = clone(v)
	}
	return room
}

// restore keeps the pages that have been made since, with all their blocks free, as a replay will want them again.
func (a *arena) restore(image *Image) {
	for _, p := range a.pools {
		p.free, p.made = append(p.free[:0], image.free[p]...), 0
	}
	for len(a.owners) < len(image.arena.owners) {
		a.addPage()
	}
	a.vacant = a.vacant[:0]
	for page := 1; page < len(a.owners); page++ {
		switch p := a.owners[page]; {
		case page < len(image.arena.owners) && image.arena.owners[page] != nil:
			a.restorePage(page, image.arena.owners[page], image.pages[page])
		case p == nil:
			a.vacant = append(a.vacant, page)
		default:
			p.made += a.lengths[page]
			for i := range uintptr(a.lengths[page]) {
				a.free(Handle(page<<offsetBits) | Handle(i*p.size/grain))
			}
		}
	}
}

func (a *arena) restorePage(page int, p *Pool, blocks *value.Buffer) {
	if a.owners[page] != p || a.lengths[page] != blocks.Len() {
		a.owners[page], a.lengths[page] = p, blocks.Len()
		a.bases[page] = reflect.New(reflect.ArrayOf(blocks.Len(), p.block)).UnsafePointer()
	}
	blocks.Put(a.bases[page])
	p.made += blocks.Len()
}
