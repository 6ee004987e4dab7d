package inspector

import (
	"cmp"
	"iter"
	"math"

	"github.com/mlange-42/arche/ecs"
)

// These bound what a picture costs, however large the world is.
const maxShapes, maxShapesSearched = 2000, 2_000_000

// Shape is one thing in the arena.
type Shape struct {
	// Form is [Circle] if empty.
	Form Form
	// What X, Y, W and H mean is said at each [Form].
	X, Y, W, H float64
	// Spread is the angle of a cone, in radians.
	Spread float64
	// Colour is as in CSS, such as "tomato" or "#3867e680". If empty, it is grey.
	Colour string
	// Label is written above the shape.
	Label string
	// Agent, if not zero, is selected by a click on the shape.
	Agent ecs.Entity
}

// Form is the kind of a [Shape].
type Form string

// The forms.
const (
	Circle Form = "circle" // filled, around (X, Y), of diameter W
	Ring   Form = "ring"   // the outline of that
	Box    Form = "box"    // filled, around (X, Y), of size W by H
	Line   Form = "line"   // from (X, Y) to (X+W, Y+H)
	Cone   Form = "cone"   // a field of view along that line
)

// Arena shows a picture of the world beside the tree, with (0, 0) at the top left.
//
// The shapes are read on the game's goroutine, at most 20 times a second for each
// open page. The first 2,000 are drawn, and reading goes on only to find the agent
// that is followed: close any query when yield returns false.
//
// Panics unless the width and height are positive and finite.
func Arena(width, height float64, shapes iter.Seq[Shape]) Option {
	if width <= 0 || height <= 0 || !fits(width+height) {
		panic("inspector: an arena needs a positive width and height")
	}
	return func(o *options) { o.arena = &arena{width, height, shapes} }
}

type arena struct {
	width, height float64
	shapes        iter.Seq[Shape]
}

type wireArena struct {
	W      float64     `json:"w"`
	H      float64     `json:"h"`
	Shapes []wireShape `json:"shapes"`
	Cut    bool        `json:"cut,omitempty"`
}

type wireShape struct {
	Form   Form    `json:"form"`
	X      float32 `json:"x"`
	Y      float32 `json:"y"`
	W      float32 `json:"w"`
	H      float32 `json:"h"`
	Spread float32 `json:"spread,omitempty"`
	Colour string  `json:"colour,omitempty"`
	Label  string  `json:"label,omitempty"`
	Agent  agentID `json:"agent,omitzero"`
}

// soughtInArena returns the entity that is worth reading past the last shape for, or zero.
func (g *game) soughtInArena(followed agentID) ecs.Entity {
	if g.absence(followed) != "" {
		return ecs.Entity{}
	}
	return followed.entity
}

func (a *arena) capture(run runID, sought ecs.Entity) *wireArena {
	picture, read := &wireArena{W: a.width, H: a.height, Shapes: []wireShape{}}, 0
	isFound := sought.IsZero()
	for s := range a.shapes {
		isSought := !sought.IsZero() && s.Agent == sought
		read, isFound = read+1, isFound || isSought
		if picture.Cut = read > maxShapes; picture.Cut && !isSought {
			if isFound || read > maxShapesSearched {
				break
			}
			continue
		}
		// An agent whose position has become NaN is just when a debugger is needed.
		if fits(s.X) && fits(s.Y) && fits(s.W) && fits(s.H) && fits(s.Spread) {
			picture.Shapes = append(picture.Shapes, wireShape{
				cmp.Or(s.Form, Circle), float32(s.X), float32(s.Y), float32(s.W), float32(s.H), float32(s.Spread),
				s.Colour, s.Label, agentID{run, s.Agent},
			})
		}
		if picture.Cut {
			break
		}
	}
	return picture
}

// fits reports whether JSON can carry a number as a float32.
func fits(f float64) bool { return math.Abs(f) <= math.MaxFloat32 }
