package main

import "github.com/mlange-42/arche/ecs"

// crowd is the world of the two contenders that run on arche.
type crowd struct {
	ledger
	world    ecs.World
	entities []ecs.Entity
	// labels keeps the agents' strings alive, or hand-fsm's unguarded moves could crash the collector.
	labels []label

	position, velocity, shift, label ecs.ID
	alarm                            []ecs.ID
	// body has the components that every agent is made with.
	body []ecs.ID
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
	if w.wide {
		c.body = append(c.body, c.label,
			ecs.ComponentID[cargo[[0]int]](world), ecs.ComponentID[cargo[[1]int]](world),
			ecs.ComponentID[cargo[[2]int]](world), ecs.ComponentID[cargo[[3]int]](world),
			ecs.ComponentID[cargo[[4]int]](world), ecs.ComponentID[cargo[[5]int]](world),
			ecs.ComponentID[cargo[[6]int]](world), ecs.ComponentID[cargo[[7]int]](world))
	}
}

// spawn makes an agent with a body and any further components.
func (c *crowd) spawn(agent int, more ...ecs.ID) ecs.Entity {
	entity := c.world.NewEntity(append(more, c.body...)...)
	c.entities[agent] = entity
	*(*velocity)(c.world.Get(entity, c.velocity)) = velocityOf(agent)
	if c.guarded {
		*(*shift)(c.world.Get(entity, c.shift)) = shiftOf(agent)
	}
	if c.wide {
		c.labels = append(c.labels, labelOf(agent))
		*(*label)(c.world.Get(entity, c.label)) = c.labels[agent]
	}
	return entity
}

// senseAlarms is the game's sensor, the same for both contenders.
func (c *crowd) senseAlarms() {
	if !c.guarded {
		return
	}
	sense(c.frame, len(c.entities), func(agent int, on bool) {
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
