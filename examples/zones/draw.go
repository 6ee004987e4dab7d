package main

import (
	"fmt"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/harness"
	"github.com/archebt/arche-bt/examples/internal/picture"
	"github.com/archebt/arche-bt/examples/internal/space"
)

var legend = []picture.Key{
	{Text: "carry", Colour: picture.Blue},
	{Text: "carry across a border", Colour: picture.Orange},
	{Text: "wait", Colour: picture.Grey},
	{Text: "depot", Colour: picture.Brown, Form: picture.Box},
}

func (l *land) stages() (stages []harness.Stage) {
	size := space.V(l.size.X/float64(len(l.zones)), l.size.Y)
	for _, z := range l.zones {
		corner := space.V(size.X*float64(z.index), 0)
		stages = append(stages, harness.Stage{
			Title: fmt.Sprintf("Zone %d", z.index+1), World: &z.world, AI: z.ai, Size: size,
			Draw: func(canvas *picture.Canvas) { z.draw(canvas, corner) },
		})
	}
	return stages
}

func (z *zone) draw(canvas *picture.Canvas, corner space.Vec2) {
	for _, at := range z.land.depots {
		if z.land.zoneAt(at) == z {
			canvas.Box(at.Sub(corner).Sub(space.V(0.6, 0.6)), space.V(1.2, 1.2), picture.Brown)
		}
	}
	// A route is drawn in every zone that it crosses, so that it reads as one line.
	for _, owner := range z.land.zones {
		carries := bttask.Access[Carry](owner.ai)
		for agent := range owner.ai.Agents() {
			me, colour := owner.couriers.Get(agent), picture.Grey
			if task := carries.Get(agent); task != nil {
				goal := owner.depots.Get(task.To).At
				if z.land.zoneAt(me.From) != z.land.zoneAt(goal) {
					colour = picture.Orange
					canvas.Line(me.At.Sub(corner), goal.Sub(corner), colour)
				} else if colour = picture.Blue; owner == z {
					canvas.Line(me.At.Sub(corner), goal.Sub(corner), colour).Faint = true
				}
			}
			if owner == z {
				canvas.Agent(agent, me.At.Sub(corner), 0.42, colour)
			}
		}
	}
}
