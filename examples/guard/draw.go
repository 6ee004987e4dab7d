package main

import (
	"fmt"
	"io"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/picture"
	"github.com/archebt/arche-bt/examples/internal/space"
)

var legend = []picture.Key{
	{Text: "idle", Colour: picture.Blue},
	{Text: "chase", Colour: picture.Orange},
	{Text: "attack", Colour: picture.Red},
	{Text: "post", Colour: picture.Grey, Form: picture.Cross},
	{Text: "sight", Colour: picture.Grey, Form: picture.Ring},
	{Text: "intruder", Colour: picture.Ink, Form: picture.Box},
	{Text: "its health", Colour: picture.Green, Form: picture.Box},
}

func (g *game) stages() []harness.Stage {
	chases, attacks := bttask.Access[Chase](g.ai), bttask.Access[Attack](g.ai)
	draw := func(canvas *picture.Canvas) {
		for guard := range g.ai.Agents() {
			at, colour := g.bodies.Get(guard).At, picture.Blue
			if chases.Get(guard) != nil {
				colour = picture.Orange
			} else if attacks.Get(guard) != nil {
				colour = picture.Red
			}
			canvas.Cross(g.guards.Get(guard).Post, 0.3, picture.Grey)
			canvas.Ring(at, sightRange, picture.Grey).Faint = true
			if target := g.targets.Get(guard); target != nil {
				canvas.Line(at, target.At, colour)
			}
			canvas.Agent(guard, at, 0.55, colour)
		}
		for entity, intruder := range g.intruders.All() {
			at := g.bodies.Get(entity).At
			canvas.Box(at.Sub(space.V(0.4, 0.4)), space.V(0.8, 0.8), picture.Ink)
			canvas.Box(at.Sub(space.V(0.8, 1)), space.V(1.6, 0.3), picture.Grey)
			canvas.Box(at.Sub(space.V(0.8, 1)), space.V(1.6*intruder.Health/fullHealth, 0.3), picture.Green)
		}
	}
	return []harness.Stage{{Title: "Guards chase intruders and strike when near", World: &g.world, AI: g.ai, Size: g.size, Draw: draw}}
}

// writeStatus is the picture for a terminal: how many guards do what.
func (g *game) writeStatus(out io.Writer) {
	fmt.Fprintf(out, "%4.0f s: %d idle, %d chasing, %d attacking\n", g.ai.Now().Seconds(), count[Idle](g.ai), count[Chase](g.ai), count[Attack](g.ai))
}

func count[T any](ai *bttask.Plugin) (n int) {
	for range bttask.Access[T](ai).All() {
		n++
	}
	return n
}
