package store

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSorterIsAStableSort(t *testing.T) {
	type element struct {
		id    uint32
		index int
	}
	random := rand.New(rand.NewPCG(1, 2))
	var sorter Sorter[element]
	for _, length := range []int{0, 1, 20, 48, 3000, 5} {
		for _, ids := range []uint32{1, 7, 300, 1 << 20, 1<<32 - 1} {
			list := make([]element, length)
			for i := range list {
				list[i] = element{random.Uint32N(ids), i}
				sorter.Add(list[i].id)
			}
			want := slices.Clone(list)
			slices.SortStableFunc(want, func(a, b element) int { return cmp.Compare(a.id, b.id) })
			sorter.Sort(list)
			assert.Equal(t, want, list)
		}
	}
}
