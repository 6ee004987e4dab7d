package main

import (
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/examples/internal/picture"
	"github.com/archebt/arche-bt/examples/internal/space"
)

var legend = []picture.Key{
	{Text: "working", Colour: picture.Blue},
	{Text: "eating", Colour: picture.Orange},
	{Text: "sleeping", Colour: picture.Purple},
	{Text: "fighting", Colour: picture.Green},
	{Text: "fleeing", Colour: picture.Yellow},
	{Text: "idle", Colour: picture.Grey},
	{Text: "raider", Colour: picture.Red},
	{Text: "station", Colour: picture.Brown, Form: picture.Box},
	{Text: "tool", Colour: picture.Brown, Form: picture.Cross},
	{Text: "reserved", Colour: picture.Sky, Form: picture.Ring},
}

// doings are the colours for the IDs of nodes in colonist.json.
var doings = []struct {
	node   string
	colour picture.Colour
}{{"work", picture.Blue}, {"eat", picture.Orange}, {"sleep", picture.Purple}, {"fight", picture.Green}, {"flee", picture.Yellow}}

func (c *colony) draw(canvas *picture.Canvas) {
	labelled := c.size.X == villageSide // among several villages, words would hide the rest
	for village, store := range c.stores.All() {
		at := c.bodies.Get(village).At
		if canvas.Disc(at, 1.5, picture.Brown).Faint = true; labelled {
			canvas.Text(space.V(at.X, 1), fmt.Sprintf("food %d  grain %d  wood %d", store.Food, store.Grain, store.Wood), picture.Ink)
		}
	}
	for entity, offer := range c.offers.All() {
		at := c.bodies.Get(entity).At
		switch {
		case offer.Carried:
			canvas.Cross(at.Add(space.V(0.5, -0.5)), 0.3, picture.Brown)
		case offer.Tool:
			canvas.Cross(at, 0.4, picture.Brown)
		default:
			canvas.Box(at.Sub(space.V(0.5, 0.5)), space.V(1, 1), picture.Brown)
		}
		if !offer.Holder.IsZero() && !offer.Carried {
			canvas.Ring(at, 1, picture.Sky)
		}
		if labelled && !offer.Carried {
			canvas.Text(at.Add(space.V(0, 1.5)), offer.Job, picture.Grey)
		}
	}
	for person, vitals := range c.vitals.All() {
		c.drawPerson(canvas, person, vitals)
	}
}

func (c *colony) drawPerson(canvas *picture.Canvas, person ecs.Entity, vitals *Vitals) {
	at, colour := c.bodies.Get(person).At, picture.Red
	if c.members.Get(person) != nil {
		colour = picture.Grey
		for _, doing := range doings {
			if c.ai.IsAt(person, doing.node) {
				colour = doing.colour
			}
		}
	}
	canvas.Agent(person, at, 0.4, colour)
	if vitals.HP < vitals.Max {
		canvas.Box(at.Add(space.V(-0.6, -0.8)), space.V(1.2*max(vitals.HP, 0)/vitals.Max, 0.2), picture.Red)
	}
}
