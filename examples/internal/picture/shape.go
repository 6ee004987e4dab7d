// Package picture turns what an example shows into an animated GIF.
package picture

import (
	"fmt"
	"image/color"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/examples/internal/space"
)

// Colour is one of a few that are told apart with any kind of colour vision.
type Colour uint8

// The colours.
const (
	Ink Colour = iota
	Grey
	Blue
	Sky
	Green
	Yellow
	Orange
	Red
	Purple
	Brown
)

var inks = [...]uint32{
	Ink: 0x22272e, Grey: 0x9aa0a8, Blue: 0x0072b2, Sky: 0x56b4e9, Green: 0x009e73,
	Yellow: 0xe6c919, Orange: 0xe69f00, Red: 0xd53e00, Purple: 0xb05fa8, Brown: 0x8a6240,
}

// CSS returns the colour as "#rrggbb".
func (c Colour) CSS() string { return fmt.Sprintf("#%06x", inks[c]) }

func (c Colour) withAlpha(alpha uint8) color.NRGBA {
	return color.NRGBA{uint8(inks[c] >> 16), uint8(inks[c] >> 8), uint8(inks[c]), alpha}
}

// Form is the kind of a [Shape].
type Form uint8

// The forms, each made by the method of [Canvas] that has its name.
const (
	Disc Form = iota
	Ring
	Cone
	Line
	Cross
	Box
	Text
)

// Shape is one thing in a picture, in the units of the world.
type Shape struct {
	Form Form
	At   space.Vec2
	// To is the end of a line, or the far corner of a box.
	To     space.Vec2
	Radius float64
	// Facing and Spread are a cone's direction and full width, in radians.
	Facing, Spread float64
	Colour         Colour
	// Faint shapes are translucent. Cones always are.
	Faint bool
	Text  string
	// Agent is the entity that the shape stands for, if any.
	Agent ecs.Entity
}

// Canvas collects the shapes of one frame. Later ones lie on top, and agents above all others.
type Canvas struct{ Shapes []Shape }

// add returns the shape as it is kept, good until the next is added, for setting further fields.
func (c *Canvas) add(shape Shape) *Shape {
	c.Shapes = append(c.Shapes, shape)
	return &c.Shapes[len(c.Shapes)-1]
}

// Agent draws an agent as a disc.
func (c *Canvas) Agent(agent ecs.Entity, at space.Vec2, radius float64, colour Colour) *Shape {
	return c.add(Shape{Form: Disc, At: at, Radius: radius, Colour: colour, Agent: agent})
}

// Disc draws a filled circle.
func (c *Canvas) Disc(at space.Vec2, radius float64, colour Colour) *Shape {
	return c.add(Shape{Form: Disc, At: at, Radius: radius, Colour: colour})
}

// Ring draws the outline of a circle.
func (c *Canvas) Ring(at space.Vec2, radius float64, colour Colour) *Shape {
	return c.add(Shape{Form: Ring, At: at, Radius: radius, Colour: colour})
}

// Cone draws a field of view.
func (c *Canvas) Cone(at space.Vec2, radius, facing, spread float64, colour Colour) *Shape {
	return c.add(Shape{Form: Cone, At: at, Radius: radius, Facing: facing, Spread: spread, Colour: colour, Faint: true})
}

// Line draws a thin line.
func (c *Canvas) Line(from, to space.Vec2, colour Colour) *Shape {
	return c.add(Shape{Form: Line, At: from, To: to, Colour: colour})
}

// Cross marks a destination.
func (c *Canvas) Cross(at space.Vec2, radius float64, colour Colour) *Shape {
	return c.add(Shape{Form: Cross, At: at, Radius: radius, Colour: colour})
}

// Box draws a filled rectangle from its top left corner.
func (c *Canvas) Box(corner, size space.Vec2, colour Colour) *Shape {
	return c.add(Shape{Form: Box, At: corner, To: corner.Add(size), Colour: colour})
}

// Text writes words centred on a point, at a fixed size.
func (c *Canvas) Text(at space.Vec2, text string, colour Colour) *Shape {
	return c.add(Shape{Form: Text, At: at, Text: text, Colour: colour})
}

// Panel is a view of a world, from the origin to Size.
type Panel struct {
	Title string
	Size  space.Vec2
	Draw  func(*Canvas)
}

// Key is one entry of a legend. Its zero form is a disc.
type Key struct {
	Text   string
	Colour Colour
	Form   Form
}
