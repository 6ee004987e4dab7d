package main

import (
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/picture"
	"github.com/archebt/arche-bt/examples/internal/space"
)

var legend = []picture.Key{
	{Text: "go nearby", Colour: picture.Sky},
	{Text: "pick", Colour: picture.Green},
	{Text: "go to market", Colour: picture.Orange},
	{Text: "sell", Colour: picture.Purple},
	{Text: "go home", Colour: picture.Blue},
	{Text: "wait", Colour: picture.Grey},
	{Text: "berry", Colour: picture.Red},
	{Text: "home", Colour: picture.Brown, Form: picture.Box},
}

func (g *game) stages() []harness.Stage {
	walks := bttask.Access[GoTo](g.ai)
	draw := func(canvas *picture.Canvas) {
		canvas.Disc(g.market, 1.6, picture.Orange).Faint = true
		canvas.Text(g.market.Sub(space.V(0, 2.2)), "market", picture.Ink)
		for agent := range g.ai.Agents() {
			me, colour := g.travellers.Get(agent), picture.Grey
			canvas.Box(me.Home.Sub(space.V(0.25, 0.25)), space.V(0.5, 0.5), picture.Brown)
			switch walk := walks.Get(agent); {
			case walk != nil:
				colour = g.colourOfWalk(me, walk.Target.Value)
				canvas.Line(me.At, walk.Target.Value, colour).Faint = true
				if colour == picture.Sky {
					canvas.Cross(walk.Target.Value, 0.2, colour)
				}
			case g.ai.IsRunning(agent, g.pick):
				colour = picture.Green
			case g.ai.IsRunning(agent, g.sell):
				colour = picture.Purple
			}
			canvas.Agent(agent, me.At, 0.42, colour)
			for i := range me.Berries {
				canvas.Disc(me.At.Add(space.V(0.4*float64(i)-0.2, -0.65)), 0.17, picture.Red)
			}
		}
	}
	return []harness.Stage{{Title: "Travellers have 5 s to reach the market", World: &g.world, AI: g.ai, Size: g.size, Draw: draw}}
}

func (g *game) colourOfWalk(me *Traveller, target space.Vec2) picture.Colour {
	switch target {
	case g.market:
		return picture.Orange
	case me.Home:
		return picture.Blue
	}
	return picture.Sky
}
