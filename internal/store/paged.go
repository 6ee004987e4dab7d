// Package store has the containers for per-agent state. They are indexed by
// entity ID, which gives agents an order that does not depend on arche's storage.
package store

import (
	"iter"
	"unsafe"
)

const (
	pageBits = 9
	pageSize = 1 << pageBits
)

// Paged is a sparse array whose elements never move.
// It costs nothing for the ranges of IDs that were never asked for.
type Paged[T any] struct {
	pages []*[pageSize]T
}

// Find returns element i, or nil if its page does not exist.
func (p *Paged[T]) Find(i uint32) *T {
	if page := int(i >> pageBits); page < len(p.pages) && p.pages[page] != nil {
		return &p.pages[page][i%pageSize]
	}
	return nil
}

// At returns element i, making its page if need be.
func (p *Paged[T]) At(i uint32) *T {
	page := int(i >> pageBits)
	for page >= len(p.pages) {
		p.pages = append(p.pages, nil)
	}
	if p.pages[page] == nil {
		p.pages[page] = new([pageSize]T)
	}
	return &p.pages[page][i%pageSize]
}

// Word returns the elements of the IDs in word i of a [Bitmap], making their page if need be.
func (p *Paged[T]) Word(i int) *[64]T { return (*[64]T)(unsafe.Pointer(p.At(uint32(i) * 64))) }

// Pages returns the pages, some of which are nil.
func (p *Paged[T]) Pages() []*[pageSize]T { return p.pages }

// All yields the elements of every page, in order.
func (p *Paged[T]) All() iter.Seq[*T] {
	return func(yield func(*T) bool) {
		for _, page := range p.pages {
			for i := 0; page != nil && i < pageSize; i++ {
				if !yield(&page[i]) {
					return
				}
			}
		}
	}
}
