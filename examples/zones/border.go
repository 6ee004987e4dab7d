package main

import "github.com/mlange-42/arche/ecs"

// migrant is a courier between two worlds. It is plain data, and could as well go to another machine.
type migrant struct {
	courier Courier
	// behaviour holds the running task, the variables, the timers and the random stream.
	behaviour []byte
}

// emigrate moves the couriers that have left the zone from its world to its outbox.
func (z *zone) emigrate() error {
	var leavers []ecs.Entity
	for agent, courier := range z.couriers.All() {
		if z.land.zoneAt(courier.At) != z {
			leavers = append(leavers, agent)
		}
	}
	z.outbox = z.outbox[:0]
	for _, agent := range leavers {
		behaviour, err := z.ai.Export(agent)
		if err != nil {
			return err
		}
		z.outbox = append(z.outbox, migrant{*z.couriers.Get(agent), behaviour})
		z.ai.Remove(agent)
	}
	return nil
}

// admit takes in the couriers that have walked into the zone.
func (z *zone) admit() error {
	for _, origin := range z.land.zones {
		// An entity means nothing in another world. Import asks about each one that it finds in a task or variable.
		translate := func(depot ecs.Entity) ecs.Entity { return z.depotEntities[origin.depotNumbers[depot]] }
		for _, m := range origin.outbox {
			if z.land.zoneAt(m.courier.At) != z {
				continue
			}
			agent := z.world.NewEntity()
			z.couriers.Set(agent, m.courier)
			if err := z.ai.Import(agent, m.behaviour, translate); err != nil {
				return err
			}
			z.admitted++
		}
	}
	return nil
}
