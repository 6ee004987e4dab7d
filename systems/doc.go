// Package systems holds the systems that move agents through their trees.
// The plugin of package bttask runs them for you, in this order:
//
//   - [Reap] clears up after what was removed with plain arche calls.
//   - [Complete] turns reported results into TaskTransition components.
//   - [Orders] starts, stops and changes entities as the user asked.
//   - [Timer] marks the agents whose deadline has come.
//   - [Guard] marks the agents whose conditions are to be read.
//   - [Transition] steps the agents that were marked or have a TaskTransition.
//     It alone decides, and is the place to start reading.
//   - [Tasks] runs the users' task systems.
//
// Each finds the plugin's resource in Initialize, so the world needs a plugin first.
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
