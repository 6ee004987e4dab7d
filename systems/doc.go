// Package systems holds the systems that move agents through their trees.
// The plugin of package bttask runs them for you. In this order, they make a frame:
//
//   - [Reap] begins it, and clears up after what the game did with plain arche calls.
//   - [Complete] turns reported results into TaskTransition components.
//   - [Orders] starts, stops and changes entities as the user asked.
//   - [Timer] marks the agents whose deadline has come.
//   - [Guard] hands raised events to the agents that listen for them, and gives those with a pace their turns.
//   - [Transition] steps the agents that have reason to think.
//     It alone decides, and is the place to start reading.
//   - [Tasks] runs the users' task systems, and moves the clock on.
//
// Each finds the plugin's resource in Initialize, so the world needs a plugin first.
// If user code panics in one, that finishes its work before the panic goes on.
package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/engine"
)

func resource(world *ecs.World) *engine.Behaviours {
	b, found := world.Resources().Get(ecs.ResourceID[engine.Behaviours](world)).(*engine.Behaviours)
	if !found {
		panic("systems: the world has no plugin; call bttask.New first")
	}
	return b
}
