package harness

import (
	"math"

	"github.com/archebt/arche-bt/examples/internal/picture"
	"github.com/archebt/arche-bt/examples/internal/space"
	"github.com/archebt/arche-bt/inspector"
)

// mostScenery leaves room for agents among the shapes that the inspector draws.
const mostScenery = 1200

// arena shows the views of one world in rows of two.
func arena(views []Stage) inspector.Option {
	var cell space.Vec2
	for _, view := range views {
		cell = space.V(max(cell.X, view.Size.X), max(cell.Y, view.Size.Y))
	}
	columns := min(len(views), 2)
	rows := (len(views) + columns - 1) / columns
	var canvas picture.Canvas
	return inspector.Arena(cell.X*float64(columns), cell.Y*float64(rows), func(yield func(inspector.Shape) bool) {
		for i, view := range views {
			corner := space.V(cell.X*float64(i%columns), cell.Y*float64(i/columns))
			canvas.Shapes = canvas.Shapes[:0]
			if len(views) > 1 {
				canvas.Text(space.V(view.Size.X/2, view.Size.Y/20), view.Title, picture.Ink)
			}
			view.Draw(&canvas)
			if !yieldShapes(canvas.Shapes, corner, yield) {
				return
			}
		}
	})
}

// yieldShapes yields the scenery, and then the agents to lie on top.
func yieldShapes(shapes []picture.Shape, corner space.Vec2, yield func(inspector.Shape) bool) bool {
	scenery := 0
	for _, agents := range []bool{false, true} {
		for i := 0; i < len(shapes) && (agents || scenery < mostScenery); i++ {
			if shapes[i].Agent.IsZero() == agents {
				continue
			}
			for _, part := range translate(shapes[i], corner) {
				if scenery++; !yield(part) {
					return false
				}
			}
		}
	}
	return true
}

func translate(s picture.Shape, corner space.Vec2) []inspector.Shape {
	at, way := corner.Add(s.At), s.To.Sub(s.At)
	shape := inspector.Shape{X: at.X, Y: at.Y, W: 2 * s.Radius, Colour: s.Colour.CSS(), Agent: s.Agent}
	if s.Colour == picture.Ink {
		shape.Colour = "#6b7385" // which shows on a dark page too
	}
	if s.Faint {
		shape.Colour += "38"
	}
	switch s.Form {
	case picture.Ring:
		shape.Form = inspector.Ring
	case picture.Cone:
		shape.Form, shape.Spread = inspector.Cone, s.Spread
		shape.W, shape.H = s.Radius*math.Cos(s.Facing), s.Radius*math.Sin(s.Facing)
	case picture.Line:
		shape.Form, shape.W, shape.H = inspector.Line, way.X, way.Y
	case picture.Box:
		shape.Form, shape.X, shape.Y, shape.W, shape.H = inspector.Box, at.X+way.X/2, at.Y+way.Y/2, way.X, way.Y
	case picture.Text:
		shape.Label = s.Text
	case picture.Cross:
		shape.Form, shape.X = inspector.Line, at.X-s.Radius
		other := shape
		shape.Y, shape.H, other.Y, other.H = at.Y-s.Radius, shape.W, at.Y+s.Radius, -shape.W
		return []inspector.Shape{shape, other}
	}
	return []inspector.Shape{shape}
}
