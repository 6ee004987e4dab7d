package storage

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/components"
)

type (
	chore  struct{ N int }
	red    struct{}
	blue   struct{}
	noFill struct{}
)

func (noFill) Fill(Entity, unsafe.Pointer, bool) {}

// crowd gives a task to some entities of two archetypes, which it makes in a given order.
func crowd(t *testing.T, tags ...reflect.Type) (*ecs.World, *Store, Task) {
	world := ecs.NewWorld()
	s, err := New(&world)
	require.NoError(t, err)
	task, _, err := s.AddTask(reflect.TypeFor[chore]())
	require.NoError(t, err)
	for _, tag := range tags {
		for range ChunkSize + 1 {
			e := world.NewEntity(ecs.TypeID(&world, tag))
			require.True(t, s.Place(Runner{}, e, &Placement{Cursor: components.TaskTree{Agent: e}, Task: task}, noFill{}))
		}
	}
	return &world, s, task
}

func passOrder(s *Store, task Task) (runners []Entity) {
	var p Pass
	s.Open(&p, task)
	defer p.Close()
	for _, c := range p.chunks {
		runners = append(runners, c.archetype.entities[c.from:][:c.length]...)
	}
	return runners
}

func TestAPassGoesByTheNamesOfComponentsNotTheirIDs(t *testing.T) {
	order := func(tags ...reflect.Type) (isRed []bool) {
		world, s, task := crowd(t, tags...)
		for _, e := range passOrder(s, task) {
			isRed = append(isRed, world.Has(e, ecs.ComponentID[red](world)))
		}
		return isRed
	}
	first := order(reflect.TypeFor[red](), reflect.TypeFor[blue]())
	assert.Len(t, first, 2*(ChunkSize+1))
	assert.Equal(t, first, order(reflect.TypeFor[blue](), reflect.TypeFor[red]()))
}

// This also fails if arche moves the private field that the check reads.
func TestAPassNoticesACopyThatTheCountsDoNot(t *testing.T) {
	world, s, task := crowd(t, reflect.TypeFor[red]())
	isSound := func() bool {
		var p Pass
		s.Open(&p, task)
		defer p.Close()
		return p.Sound
	}
	require.True(t, isSound())
	original := passOrder(s, task)[7]
	ids := world.Ids(original)
	world.RemoveEntity(original)
	assert.False(t, s.Balanced())
	world.NewEntity(ids...)
	assert.True(t, s.Balanced())
	assert.False(t, isSound())
}
