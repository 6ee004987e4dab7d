package main

import (
	"math"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/examples/internal/picture"
	"github.com/archebt/arche-bt/examples/internal/space"
)

var legend = []picture.Key{
	{Text: "sailing", Colour: picture.Blue},
	{Text: "hunting", Colour: picture.Red},
	{Text: "retaliating", Colour: picture.Purple},
	{Text: "shot", Colour: picture.Ink},
	{Text: "hull", Colour: picture.Green, Form: picture.Box},
	{Text: "ablaze", Colour: picture.Orange},
	{Text: "wreck", Colour: picture.Brown, Form: picture.Cross},
}

func (s *sea) draw(canvas *picture.Canvas) {
	canvas.Box(space.Vec2{}, s.size, picture.Sky).Faint = true
	for agent, ship := range s.ships.All() {
		if ship.Wrecked > 0 {
			canvas.Ring(ship.At, 0.5+ship.Wrecked.Seconds()/4, picture.Sky)
			canvas.Cross(ship.At, 0.3, picture.Brown)
			continue
		}
		colour := s.colourOf(agent)
		if course := s.courses.Get(agent); course != nil {
			canvas.Line(ship.At, course.To, picture.Sky)
			canvas.Disc(course.To, 0.1, picture.Sky)
		}
		if fire := s.fires.Get(agent); fire != nil {
			foe := s.ships.Get(fire.Foe).At
			canvas.Line(ship.At, foe, colour)
			canvas.Disc(foe.Add(ship.At.Sub(foe).Scale(fire.For.Seconds())), 0.18, picture.Ink)
		}
		s.drawShip(canvas, agent, ship, colour)
	}
}

// colourOf tells a hunt from a retaliation, which use the same tasks, by the sailor's place in its tree.
func (s *sea) colourOf(agent ecs.Entity) picture.Colour {
	switch {
	case s.ai.IsAt(agent, "hunt"):
		return picture.Red
	case s.ai.IsAt(agent, "retaliate"):
		return picture.Purple
	}
	return picture.Blue
}

func (s *sea) drawShip(canvas *picture.Canvas, agent ecs.Entity, ship *Ship, colour picture.Colour) {
	along := func(length float64) space.Vec2 { return ship.At.Add(space.Polar(ship.Heading, length)) }
	astern := ship.Heading + math.Pi
	canvas.Cone(along(-0.2), 1.1*ship.Speed, astern, 0.6, picture.Sky)
	if ship.Hull <= 0 {
		flicker := 0.15 * math.Sin(9*s.ai.Now().Seconds())
		canvas.Disc(ship.At, 0.6+flicker, picture.Yellow)
		canvas.Cone(ship.At.Add(space.V(0, -1.2-flicker)), 1.2, math.Pi/2, 0.8, picture.Orange).Faint = false
	} else {
		corner := ship.At.Add(space.V(-0.6, -1))
		canvas.Box(corner, space.V(1.2, 0.16), picture.Green).Faint = true
		canvas.Box(corner, space.V(1.2*float64(ship.Hull)/fullHull, 0.16), picture.Green)
	}
	canvas.Cone(along(0.9), 1.1, astern, 0.66, colour).Faint = false // the bow
	canvas.Agent(agent, along(-0.2), 0.35, colour)
}
