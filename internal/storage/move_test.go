package storage

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/listener"
	"github.com/stretchr/testify/assert"
)

type (
	owner   struct{ Thing *int }
	tag     struct{}
	childOf struct{ ecs.Relation }
)

// The collector cannot be made to strike at will, so this looks at what is held
// during a move. TestPointerComponentsSurviveMoves in package bttask shows that it is enough.
func TestAMoveHoldsBothRowsThatMove(t *testing.T) {
	world := ecs.NewWorld()
	m, err := New(&world)
	assert.NoError(t, err)
	owns, tagged, child := ecs.ComponentID[owner](&world), ecs.ComponentID[tag](&world), ecs.ComponentID[childOf](&world)
	things := map[ecs.Entity]unsafe.Pointer{}
	rows := func(target ecs.Entity, ids ...ecs.ID) (entities [4]ecs.Entity) {
		for i := range entities {
			e, thing := world.NewEntity(append(ids, owns)...), new(int)
			if !target.IsZero() {
				world.Relations().Set(e, child, target)
			}
			(*owner)(world.Get(e, owns)).Thing = thing
			entities[i], things[e] = e, unsafe.Pointer(thing)
		}
		return entities
	}
	mother, father := world.NewEntity(), world.NewEntity()
	plain, hers, his := rows(ecs.Entity{}), rows(mother, child), rows(father, child)

	var held []unsafe.Pointer
	spy := listener.NewCallback(func(*ecs.World, ecs.EntityEvent) { held = slices.Clone(m.held) }, event.All)
	world.SetListener(&spy)
	assertHeld := func(entities ...ecs.Entity) {
		t.Helper()
		var want []unsafe.Pointer
		for _, e := range entities {
			want = append(want, things[e])
		}
		assert.True(t, slices.Equal(want, held), "held %v, want %v", held, want)
		assert.Empty(t, m.held)
	}

	m.Add(plain[0], tagged, func(unsafe.Pointer) {})
	assertHeld(plain[0], plain[3])
	m.RemoveEntity(plain[1])
	assertHeld(plain[1], plain[2])
	m.Remove(plain[0], tagged)
	assertHeld(plain[0])
	m.RemoveEntity(plain[3])
	assertHeld(plain[3], plain[0])

	m.Add(his[0], tagged, func(unsafe.Pointer) {})
	assertHeld(his[0], his[3])
	m.Relate(hers[0], child, father)
	assertHeld(hers[0], hers[3])
	m.RemoveEntity(mother)
	assertHeld()
	m.RemoveEntity(hers[1])
	assertHeld(hers[1], hers[2])
}
