package agents

const (
	pageBits = 9
	pageSize = 1 << pageBits
)

// paged is a sparse array whose elements never move.
// It costs nothing for the ranges of IDs that were never asked for.
type paged[T any] struct {
	pages []*[pageSize]T
}

// find returns element i, or nil if its page does not exist.
func (p *paged[T]) find(i uint32) *T {
	if page := int(i >> pageBits); page < len(p.pages) && p.pages[page] != nil {
		return &p.pages[page][i%pageSize]
	}
	return nil
}

// get returns element i, whose page must exist.
func (p *paged[T]) get(i uint32) *T { return &p.pages[i>>pageBits][i%pageSize] }

// at returns element i, making its page if need be.
func (p *paged[T]) at(i uint32) *T {
	page := int(i >> pageBits)
	for page >= len(p.pages) {
		p.pages = append(p.pages, nil)
	}
	if p.pages[page] == nil {
		p.pages[page] = new([pageSize]T)
	}
	return &p.pages[page][i%pageSize]
}
