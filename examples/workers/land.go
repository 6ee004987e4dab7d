package main

import (
	"image"
	"math"
	"math/rand/v2"

	"github.com/archebt/arche-bt/examples/internal/space"
)

// The land is a square of camps. Each camp is a square of plots, and each plot has a
// wall that stops short of its edges, so every open cell can be reached.
const (
	workersPerCamp = 3
	campSide       = 12
	plotSide       = 6
	wallLength     = plotSide - 2
)

// land never changes, so any number of goroutines may search it.
type land struct {
	bounds image.Rectangle
	walls  []bool
	camps  []space.Vec2
}

func newLand(workers int, random *rand.Rand) *land {
	side := campSide * int(math.Ceil(math.Sqrt(float64(workers)/workersPerCamp)))
	l := &land{bounds: image.Rect(0, 0, side, side), walls: make([]bool, side*side)}
	for y := 0; y < side; y += plotSide {
		for x := 0; x < side; x += plotSide {
			across, upright := 1+random.IntN(wallLength), random.IntN(2) == 0
			for along := 1; along <= wallLength; along++ {
				cell := image.Pt(x+along, y+across)
				if upright {
					cell = image.Pt(x+across, y+along)
				}
				l.walls[index(l.bounds, cell)] = true
			}
			if x%campSide == campSide/2 && y%campSide == campSide/2 {
				l.camps = append(l.camps, centreOf(image.Pt(x, y)))
			}
		}
	}
	return l
}

func (l *land) size() space.Vec2 { return space.V(float64(l.bounds.Dx()), float64(l.bounds.Dy())) }

func (l *land) open(cell image.Point) bool {
	return cell.In(l.bounds) && !l.walls[index(l.bounds, cell)]
}

// openSpot draws an open cell some way from a camp.
func (l *land) openSpot(random *rand.Rand, camp space.Vec2) space.Vec2 {
	for {
		cell := cellOf(camp.Add(space.Polar(2*math.Pi*random.Float64(), 4+3*random.Float64())))
		if l.open(cell) {
			return centreOf(cell)
		}
	}
}

var neighbours = []image.Point{{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {1, -1}, {-1, -1}}

// path returns the centres of the cells from one point to another, or nil if there is no way.
// It searches breadth first from the goal, and only as far afield as a wall can force it.
func (l *land) path(from, to space.Vec2) []space.Vec2 {
	start, goal := cellOf(from), cellOf(to)
	if !l.open(goal) {
		return nil
	}
	area := image.Rectangle{start, goal}.Canon().Inset(-plotSide)
	stepTo := make([]uint8, area.Dx()*area.Dy()) // 1 + the neighbour by which a cell was reached
	for queue := []image.Point{goal}; len(queue) > 0; queue = queue[1:] {
		here := queue[0]
		if here == start {
			path := []space.Vec2{centreOf(here)}
			for here != goal {
				here = here.Sub(neighbours[stepTo[index(area, here)]-1])
				path = append(path, centreOf(here))
			}
			return path
		}
		for i, step := range neighbours {
			next := here.Add(step)
			if next.In(area) && stepTo[index(area, next)] == 0 &&
				l.open(next) && l.open(image.Pt(here.X, next.Y)) && l.open(image.Pt(next.X, here.Y)) {
				stepTo[index(area, next)], queue = uint8(i+1), append(queue, next)
			}
		}
	}
	return nil
}

func index(area image.Rectangle, cell image.Point) int {
	return (cell.Y-area.Min.Y)*area.Dx() + cell.X - area.Min.X
}

func cellOf(at space.Vec2) image.Point { return image.Pt(int(math.Floor(at.X)), int(math.Floor(at.Y))) }

func centreOf(cell image.Point) space.Vec2 { return space.V(float64(cell.X)+0.5, float64(cell.Y)+0.5) }
