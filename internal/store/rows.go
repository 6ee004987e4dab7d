package store

import (
	"math/bits"
	"reflect"
	"unsafe"
)

// pageBytes is about the size of a page of rows.
const pageBytes = 32 << 10

// Rows is a pool of values of a type that is known only at run time.
// They are allocated as that type, so the collector sees their pointers, and never move.
type Rows struct {
	rowType reflect.Type
	size    uintptr
	shift   uint8
	pages   []unsafe.Pointer
	free    []uint32
	made    uint32
}

// NewRows returns an empty pool. The type must not have size zero.
func NewRows(rowType reflect.Type) *Rows {
	size := rowType.Size()
	return &Rows{rowType: rowType, size: size, shift: uint8(bits.Len(uint(pageBytes / size)))}
}

// New returns the index of a row of zeros.
func (r *Rows) New() uint32 {
	if last := len(r.free) - 1; last >= 0 {
		row := r.free[last]
		r.free = r.free[:last]
		return row
	}
	if int(r.made>>r.shift) == len(r.pages) {
		r.pages = append(r.pages, reflect.New(reflect.ArrayOf(1<<r.shift, r.rowType)).UnsafePointer())
	}
	r.made++
	return r.made - 1
}

// At returns the address of a row.
func (r *Rows) At(row uint32) unsafe.Pointer {
	return unsafe.Add(r.pages[row>>r.shift], uintptr(row&(1<<r.shift-1))*r.size)
}

// Free zeroes a row and takes it back.
func (r *Rows) Free(row uint32) {
	reflect.NewAt(r.rowType, r.At(row)).Elem().SetZero()
	r.free = append(r.free, row)
}

// Len returns the number of rows in use.
func (r *Rows) Len() int { return int(r.made) - len(r.free) }

// Clear frees every row.
func (r *Rows) Clear() { r.pages, r.free, r.made = nil, nil, 0 }
