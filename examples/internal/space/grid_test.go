package space

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
)

func TestGridFindsWhatLookingAtEverythingFinds(t *testing.T) {
	world, random := ecs.NewWorld(), rand.New(rand.NewPCG(1, 1))
	grid := NewGrid(V(20, 10), 3)
	var all []Item
	for range 200 {
		item := Item{world.NewEntity(), Around(random, V(10, 5), 15)} // some lie outside the world
		all = append(all, item)
		grid.Add(item.Entity, item.At)
	}
	for range 200 {
		at, radius := Around(random, V(10, 5), 15), random.Float64()*8
		near := slices.DeleteFunc(slices.Clone(all), func(item Item) bool { return at.Dist(item.At) > radius })
		assert.ElementsMatch(t, near, slices.Collect(grid.Near(at, radius)))
	}
}

func TestNearestBreaksTiesByID(t *testing.T) {
	world := ecs.NewWorld()
	far, first, second := world.NewEntity(), world.NewEntity(), world.NewEntity()
	grid := NewGrid(V(10, 10), 2)
	grid.Add(far, V(5, 2))
	grid.Add(second, V(4, 5))
	grid.Add(first, V(6, 5))

	nearest, _ := grid.Nearest(V(5, 5), 4, nil)
	assert.Equal(t, first, nearest.Entity)
	nearest, _ = grid.Nearest(V(5, 5), 4, func(item Item) bool { return item.Entity != first })
	assert.Equal(t, second, nearest.Entity)
	grid.Clear()
	_, found := grid.Nearest(V(5, 5), 4, nil)
	assert.False(t, found)
}
