package bttask

import (
	"time"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/base/archemodel"
	"github.com/archebt/arche-bt/internal/engine"
)

// TimeStep sets the length of an update, in place of a [Rate]. The clock ends after 292 years, and an update then panics.
//
// Panics unless it is positive.
func TimeStep(step time.Duration) PluginOption {
	if step <= 0 {
		panic("bttask: the time step must be positive")
	}
	return pluginOption(func(s *settings) { s.Rate, s.hasRate = agents.Rate{Steps: 1, Period: step}, true })
}

// Shuffled gives the steps of each frame, and the runs of each task, a new random order, so that no agent always comes first.
// It depends only on the seed, the frame and the agents' entities. Steps are then not shared among [Workers].
func Shuffled() PluginOption { return pluginOption(func(s *settings) { s.Shuffled = true }) }

// SetSeed replaces the [Seed], and starts every agent's random stream again from it. It is an order, and outlasts a reset.
func (p *Plugin) SetSeed(seed uint64) {
	p.state().Queue(engine.Order{Lasting: true, Apply: func(ecs.Entity, uint64) {
		p.hasSeed = true
		p.b.SetSeed(seed)
	}})
	p.Flush()
}

// followModel takes from arche-model what the game has not told the plugin itself.
func (p *Plugin) followModel() {
	if systems, found := archemodel.Resource(p.world, "model", "Systems"); found && !p.hasRate {
		if tps := systems.FieldByName("TPS").Float(); tps > 0 {
			p.b.Agents().Clock().SetRate(agents.PerSecond(tps))
		}
	}
	p.followSeed()
}

// followSeed does so once for each run of a model, and as late as it can: the model may be seeded after its agents were started.
func (p *Plugin) followSeed() {
	table := p.state().Agents()
	if p.hasSeed || table.Seeded() || p.b.Busy() || p.Frame() > 0 {
		return
	}
	seed, _ := archemodel.NextRandom(p.world)
	table.SetSeed(seed, false)
}
