package value

import (
	"bytes"
	"reflect"
	"unsafe"
)

// Buffer holds a copy of some neighbouring values, whose type is known only at run time.
// It allocates only to grow, and copies pointers so that the collector sees them.
type Buffer struct {
	Type        reflect.Type
	HasPointers bool

	size uintptr
	// own is the copy, and other the values that it is exchanged with. The two slices are these headers, typed.
	own, other           header
	ownSlice, otherSlice reflect.Value
}

type header struct {
	data             unsafe.Pointer
	length, capacity int
}

// NewBuffer returns an empty one.
func NewBuffer(of reflect.Type) *Buffer {
	b, slice := &Buffer{Type: of, HasPointers: HasPointers(of), size: of.Size()}, reflect.SliceOf(of)
	b.ownSlice, b.otherSlice = At(slice, unsafe.Pointer(&b.own)), At(slice, unsafe.Pointer(&b.other))
	return b
}

// Len returns how many values it holds.
func (b *Buffer) Len() int { return b.own.length }

// At returns where one of them is.
func (b *Buffer) At(i int) unsafe.Pointer { return unsafe.Add(b.own.data, uintptr(i)*b.size) }

// Resize makes room for so many, which are yet to be set.
func (b *Buffer) Resize(count int) {
	if count > b.own.capacity {
		b.ownSlice.Set(reflect.MakeSlice(b.ownSlice.Type(), count, count+count/4))
	} else if b.HasPointers && count < b.own.length {
		b.Zero(b.At(0), count, b.own.length)
	}
	b.own.length = count
}

// Take replaces them with copies of others.
func (b *Buffer) Take(from unsafe.Pointer, count int) {
	b.Resize(count)
	reflect.Copy(b.ownSlice, b.view(from, count))
}

// Put copies them to a place.
func (b *Buffer) Put(to unsafe.Pointer) { reflect.Copy(b.view(to, b.own.length), b.ownSlice) }

// Equals reports whether a place holds the same bytes.
func (b *Buffer) Equals(at unsafe.Pointer) bool {
	return Identical(b.own.data, at, b.size*uintptr(b.own.length))
}

// Zero clears a range of the values of the buffer's type that begin at a place.
func (b *Buffer) Zero(at unsafe.Pointer, from, to int) {
	if from < to {
		b.view(unsafe.Add(at, uintptr(from)*b.size), to-from).Clear()
	}
}

func (b *Buffer) view(at unsafe.Pointer, count int) reflect.Value {
	b.other = header{at, count, count}
	return b.otherSlice
}

// Identical reports whether two places hold the same bytes.
func Identical(a, b unsafe.Pointer, size uintptr) bool {
	return bytes.Equal(unsafe.Slice((*byte)(a), size), unsafe.Slice((*byte)(b), size))
}
