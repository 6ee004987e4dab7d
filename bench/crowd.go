package main

import (
	"slices"

	"github.com/mlange-42/arche/ecs"
)

// crowd is the world of the two contenders that run on arche.
type crowd struct {
	ledger
	world    ecs.World
	entities []ecs.Entity
	// labels keeps the agents' strings alive, or hand-fsm's unguarded moves could crash the collector.
	labels []label

	position, velocity, shift, label, vitals ecs.ID
	alarm                                    []ecs.ID
	// body has the components that every agent is made with.
	body, traits []ecs.ID
	// components is room for those of one agent.
	components []ecs.ID
}

func (c *crowd) init(w workload, agents int) {
	c.workload, c.world, c.entities = w, ecs.NewWorld(), make([]ecs.Entity, agents)
	world := &c.world
	c.position, c.velocity = ecs.ComponentID[position](world), ecs.ComponentID[velocity](world)
	c.shift, c.label, c.alarm = ecs.ComponentID[shift](world), ecs.ComponentID[label](world), []ecs.ID{ecs.ComponentID[alarm](world)}
	c.body = []ecs.ID{c.position, c.velocity}
	if w.guarded {
		c.body = append(c.body, c.shift)
	}
	if w.expression {
		c.vitals = ecs.ComponentID[vitals](world)
		c.body = append(c.body, c.vitals)
	}
	if w.wide {
		c.body = append(c.body, c.label,
			ecs.ComponentID[cargo[[0]int]](world), ecs.ComponentID[cargo[[1]int]](world),
			ecs.ComponentID[cargo[[2]int]](world), ecs.ComponentID[cargo[[3]int]](world),
			ecs.ComponentID[cargo[[4]int]](world), ecs.ComponentID[cargo[[5]int]](world),
			ecs.ComponentID[cargo[[6]int]](world), ecs.ComponentID[cargo[[7]int]](world))
		for agent := range agents {
			c.labels = append(c.labels, labelOf(agent))
		}
	}
	if w.game {
		c.body = slices.Concat(c.body, gears[[0]int](world), gears[[1]int](world), gears[[2]int](world))
		c.traits = []ecs.ID{
			ecs.ComponentID[trait[[0]int]](world), ecs.ComponentID[trait[[1]int]](world), ecs.ComponentID[trait[[2]int]](world),
			ecs.ComponentID[trait[[3]int]](world), ecs.ComponentID[trait[[4]int]](world),
		}
	}
}

func gears[T any](world *ecs.World) []ecs.ID {
	return []ecs.ID{
		ecs.ComponentID[gear[[1]T]](world), ecs.ComponentID[gear[[2]T]](world),
		ecs.ComponentID[gear[[3]T]](world), ecs.ComponentID[gear[[4]T]](world),
	}
}

// spawn makes an agent with a body and any further components, and gives it a place in the crowd.
func (c *crowd) spawn(place, agent int, more ...ecs.ID) ecs.Entity {
	c.components = append(append(c.components[:0], more...), c.body...)
	for bit, id := range c.traits {
		if traitsOf(agent)>>bit&1 == 1 {
			c.components = append(c.components, id)
		}
	}
	entity := c.world.NewEntity(c.components...)
	c.entities[place] = entity
	*(*velocity)(c.world.Get(entity, c.velocity)) = velocityOf(agent)
	if c.guarded {
		*(*shift)(c.world.Get(entity, c.shift)) = shiftOf(agent)
	}
	if c.wide {
		*(*label)(c.world.Get(entity, c.label)) = c.labels[place]
	}
	return entity
}

// senseAlarms is the game's sensor, the same for both contenders.
func (c *crowd) senseAlarms() {
	if !c.guarded {
		return
	}
	sense(c.frame, len(c.entities), func(agent int, on bool) {
		if c.expression {
			(*vitals)(c.world.Get(c.entities[agent], c.vitals)).Threat = threatOf(on)
		}
		if on {
			c.world.Add(c.entities[agent], c.alarm...)
		} else {
			c.world.Remove(c.entities[agent], c.alarm...)
		}
	})
}

func (c *crowd) sum() uint64 {
	return c.checksum(len(c.entities), func(agent int) position { return *(*position)(c.world.Get(c.entities[agent], c.position)) })
}
