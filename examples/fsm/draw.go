package main

import (
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/picture"
)

var legend = []picture.Key{
	{Text: "idle", Colour: picture.Grey},
	{Text: "walk", Colour: picture.Blue},
	{Text: "chase", Colour: picture.Red},
	{Text: "targetable", Colour: picture.Ink, Form: picture.Ring},
	{Text: "sight", Colour: picture.Blue, Form: picture.Cone},
}

func (g *game) stages() []harness.Stage {
	walks, chases := bttask.Access[Walk](g.ai), bttask.Access[Chase](g.ai)
	draw := func(canvas *picture.Canvas) {
		for agent := range g.ai.Agents() {
			body, colour := g.bodies.Get(agent), picture.Grey
			if walks.Get(agent) != nil {
				colour = picture.Blue
			} else if chases.Get(agent) != nil {
				colour = picture.Red
			}
			canvas.Cone(body.At, sightRange, body.Facing, sightCone, colour)
			if target := g.targets.Get(agent); target != nil {
				canvas.Line(body.At, g.bodies.Get(target.Entity).At, picture.Red)
			}
			if g.targetable.Get(agent) != nil {
				canvas.Ring(body.At, 0.6, picture.Ink)
			}
			canvas.Agent(agent, body.At, 0.38, colour)
		}
	}
	return []harness.Stage{{Title: "Wanderers chase the ringed ones on sight", World: &g.model.World, AI: g.ai, Size: g.size, Draw: draw}}
}
