package bttask

import (
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
)

// PluginOption is an option of [New].
type PluginOption interface{ configure(*settings) }

type settings struct {
	engine.Settings
	detached, hasRate, hasSeed bool
}

type pluginOption func(*settings)

func (o pluginOption) configure(s *settings) { o(s) }

// Rate sets how many updates make a second of the plugin's clock. The default is arche-model's TPS, or else 60.
//
// Panics unless it is from 1 to 1,000,000.
func Rate(updatesPerSecond int) PluginOption {
	if updatesPerSecond < 1 || updatesPerSecond > 1_000_000 {
		panic("bttask: the rate must be from 1 to 1,000,000 updates a second")
	}
	return pluginOption(func(s *settings) { s.Rate, s.hasRate = agents.PerSecond(float64(updatesPerSecond)), true })
}

// Seed sets the number from which every agent's random stream is derived. The default follows arche-model's seed, or else is 0.
func Seed(seed uint64) PluginOption {
	return pluginOption(func(s *settings) { s.Seed, s.hasSeed = seed, true })
}

// Merged makes a change of task one move of the entity, not two. A TaskTransition that the plugin would add
// and remove within one update is then not added, so no listener sees it. One that you add works as ever.
func Merged() PluginOption { return pluginOption(func(s *settings) { s.Merged = true }) }

// Staggered spreads the readings of nodes with an interval (see [blueprint.Node.Every]) over the frames, so that a crowd
// which was spawned together does not think in one spike. A node's first reading then comes at any time within its interval.
func Staggered() PluginOption { return pluginOption(func(s *settings) { s.Spread = true }) }

// OnProblem has handle called for each mistake that does not stop the game, such as an event that no tree asks for.
// Each is told once. By default they go to package slog's logger, as errors.
func OnProblem(handle func(error)) PluginOption {
	return pluginOption(func(s *settings) { s.Complain = handle })
}

// Attachment says where an agent's tasks lie. It is an option of [Plugin.Start], and of [New] for the default.
type Attachment struct{ detached bool }

// Detached runs the whole tree on sub-entities. The agent gets one tag and then never moves,
// and tasks find its components by lookup. That is faster for agents with many components, and for those with relations.
func Detached() Attachment { return Attachment{detached: true} }

// Attached puts the tasks of the root lane on the agent itself. It is the default, and faster for agents with few components.
func Attached() Attachment { return Attachment{} }

func (a Attachment) configure(s *settings) { s.detached = a.detached }
func (a Attachment) prepare(s *start)      { s.detached = a.detached }
