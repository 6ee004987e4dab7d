package value

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
)

func TestPointerOffsets(t *testing.T) {
	type mixed struct {
		_ uintptr
		_ string
		_ [2]struct {
			_ int
			_ *int
		}
		_ any
		_ []int
		_ map[int]int
		_ func()
		_ chan int
		_ [0]*int
		_ [1000]int
	}
	var words []uintptr
	for _, offset := range PointerOffsets(reflect.TypeFor[mixed]()) {
		words = append(words, offset/unsafe.Sizeof(offset))
	}
	assert.Equal(t, []uintptr{1, 4, 6, 7, 8, 9, 12, 13, 14}, words)
}

func TestClonerCopiesSlicesAndMapsButNotWhatIsPointedTo(t *testing.T) {
	type nest struct {
		grid    [][]int
		lists   map[string][]int
		boxed   [1]any
		pointer *int
		none    []int
	}
	build := func(n int, pointer *int) nest {
		return nest{grid: [][]int{{n}}, lists: map[string][]int{"a": {n}}, boxed: [1]any{[]int{n}}, pointer: pointer}
	}
	original := build(1, new(int))
	var clone, alias nest
	Cloner(reflect.TypeFor[nest]())(unsafe.Pointer(&clone), unsafe.Pointer(&original))
	Assigner(reflect.TypeFor[nest]())(unsafe.Pointer(&alias), unsafe.Pointer(&original))

	original.grid[0][0], original.lists["a"][0], original.boxed[0].([]int)[0] = 2, 2, 2
	assert.Equal(t, build(1, original.pointer), clone)
	assert.Equal(t, build(2, original.pointer), alias)
	assert.Same(t, original.pointer, clone.pointer)
}
