package agents

import (
	"math/bits"
	"reflect"
	"unsafe"
)

// list is a slice in the arena. It has room for the next power of two.
type list[T any] struct {
	items Handle
	count uint32
}

// listPools are indexed by the number of bits in their capacity.
type listPools [33]*Pool

// all returns nil for an empty list.
func (l *list[T]) all(a *arena) []T { return unsafe.Slice((*T)(a.at(l.items)), l.count) }

// resize keeps the items that still fit.
func (l *list[T]) resize(a *arena, pools *listPools, count int) []T {
	class := func(count int) int { return bits.Len(uint(max(2*count-1, 0))) }
	old, want := *l, class(count)
	if l.count = uint32(count); want == class(int(old.count)) {
		return l.all(a)
	}
	if l.items = 0; want > 0 {
		if pools[want] == nil {
			pools[want] = a.listPool(reflect.ArrayOf(1<<(want-1), reflect.TypeFor[T]()))
		}
		l.items = a.alloc(pools[want])
	}
	copy(l.all(a), old.all(a))
	a.free(old.items)
	return l.all(a)
}
