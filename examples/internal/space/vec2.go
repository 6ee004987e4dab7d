// Package space is the geometry that the examples share. Y points down.
package space

import (
	"math"
	"math/rand/v2"
)

// Vec2 is a point, a direction or a size.
type Vec2 struct{ X, Y float64 }

// V returns the vector (x, y).
func V(x, y float64) Vec2 { return Vec2{x, y} }

// Polar returns the vector with an angle, in radians, and a length.
func Polar(angle, length float64) Vec2 {
	sin, cos := math.Sincos(angle)
	return Vec2{cos * length, sin * length}
}

// Square returns the size of a square world that gives each agent an area, so
// that more agents make a world bigger and not more crowded.
func Square(agents int, areaEach float64) Vec2 {
	const fewest = 8 // even one agent needs room to move
	side := math.Ceil(math.Sqrt(float64(max(agents, fewest)) * areaEach))
	return Vec2{side, side}
}

// Anywhere draws a point in a world of a size.
func Anywhere(random *rand.Rand, size Vec2) Vec2 {
	return Vec2{random.Float64() * size.X, random.Float64() * size.Y}
}

// Around draws a point within a radius of a centre.
func Around(random *rand.Rand, centre Vec2, radius float64) Vec2 {
	return centre.Add(Polar(random.Float64()*2*math.Pi, radius*math.Sqrt(random.Float64())))
}

// Add returns v + w.
func (v Vec2) Add(w Vec2) Vec2 { return Vec2{v.X + w.X, v.Y + w.Y} }

// Sub returns v - w.
func (v Vec2) Sub(w Vec2) Vec2 { return Vec2{v.X - w.X, v.Y - w.Y} }

// Scale returns v times a factor.
func (v Vec2) Scale(factor float64) Vec2 { return Vec2{v.X * factor, v.Y * factor} }

// Dot returns the dot product.
func (v Vec2) Dot(w Vec2) float64 { return v.X*w.X + v.Y*w.Y }

// Len returns the length.
func (v Vec2) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Dist returns the distance to w.
func (v Vec2) Dist(w Vec2) float64 { return w.Sub(v).Len() }

// Angle returns the direction in radians.
func (v Vec2) Angle() float64 { return math.Atan2(v.Y, v.X) }

// Towards returns v moved by a step towards a goal, or exactly the goal if the step reaches it.
func (v Vec2) Towards(goal Vec2, step float64) Vec2 {
	distance := v.Dist(goal)
	if distance <= step {
		return goal
	}
	return v.Add(goal.Sub(v).Scale(step / distance))
}

// Within returns the point nearest to v in a world of a size.
func (v Vec2) Within(size Vec2) Vec2 {
	return Vec2{min(max(v.X, 0), size.X), min(max(v.Y, 0), size.Y)}
}
