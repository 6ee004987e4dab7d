package space

import (
	"iter"

	"github.com/mlange-42/arche/ecs"
)

// Item is an entity in a [Grid].
type Item struct {
	Entity ecs.Entity
	At     Vec2
}

// Grid finds the entities near a point without looking at the others.
// Clear it and fill it again in each frame.
type Grid struct {
	cell          float64
	columns, rows int
	cells         [][]Item
}

// NewGrid returns a grid for a world of a size. Cells are best about as wide as a search's radius.
func NewGrid(size Vec2, cell float64) *Grid {
	columns, rows := int(size.X/cell)+1, int(size.Y/cell)+1
	return &Grid{cell: cell, columns: columns, rows: rows, cells: make([][]Item, columns*rows)}
}

// Clear empties the grid and keeps its memory.
func (g *Grid) Clear() {
	for i := range g.cells {
		g.cells[i] = g.cells[i][:0]
	}
}

// Add puts an entity at a point, which may lie outside the world.
func (g *Grid) Add(entity ecs.Entity, at Vec2) {
	column, row := g.cellOf(at)
	cell := &g.cells[row*g.columns+column]
	*cell = append(*cell, Item{entity, at})
}

// Near yields the items within a radius of a point. Their order follows the
// order of adding, so a game that is to repeat itself must not depend on it.
func (g *Grid) Near(at Vec2, radius float64) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		left, top := g.cellOf(at.Sub(Vec2{radius, radius}))
		right, bottom := g.cellOf(at.Add(Vec2{radius, radius}))
		for row := top; row <= bottom; row++ {
			for _, cell := range g.cells[row*g.columns+left : row*g.columns+right+1] {
				for _, item := range cell {
					if away := item.At.Sub(at); away.Dot(away) <= radius*radius && !yield(item) {
						return
					}
				}
			}
		}
	}
}

// Nearest returns the nearest item within a radius that accept allows; a nil accept allows all.
// The lower entity ID wins a tie, so the order of adding does not matter.
func (g *Grid) Nearest(at Vec2, radius float64, accept func(Item) bool) (nearest Item, found bool) {
	var least float64
	for item := range g.Near(at, radius) {
		distance := at.Dist(item.At)
		better := !found || distance < least || distance == least && item.Entity.ID() < nearest.Entity.ID()
		if better && (accept == nil || accept(item)) {
			nearest, least, found = item, distance, true
		}
	}
	return nearest, found
}

func (g *Grid) cellOf(at Vec2) (column, row int) {
	return min(max(int(at.X/g.cell), 0), g.columns-1), min(max(int(at.Y/g.cell), 0), g.rows-1)
}
