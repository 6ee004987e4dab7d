package bttask

import (
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/base/archemodel"
)

// followModel takes from arche-model what the game has not told the plugin itself.
func (p *Plugin) followModel() {
	if systems, found := archemodel.Resource(p.world, "model", "Systems"); found && !p.hasRate {
		if tps := systems.FieldByName("TPS").Float(); tps > 0 {
			p.b.Agents().Clock().SetRate(agents.PerSecond(tps))
		}
	}
}
