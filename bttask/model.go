package bttask

import (
	"reflect"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/agents"
)

// modelResource returns one of arche-model's resources, if the world has it. It goes by name, so that a game need not link that module.
func modelResource(world *ecs.World, pkg, name string) (_ reflect.Value, found bool) {
	for _, id := range ecs.ResourceIDs(world) {
		t, _ := ecs.ResourceType(world, id)
		if t.PkgPath() == "github.com/mlange-42/arche-model/"+pkg && t.Name() == name && world.Resources().Has(id) {
			return reflect.ValueOf(world.Resources().Get(id)).Elem(), true
		}
	}
	return reflect.Value{}, false
}

// followModel takes from arche-model what the game has not told the plugin itself.
func (p *Plugin) followModel() {
	if systems, found := modelResource(p.world, "model", "Systems"); found && !p.hasRate {
		if tps := systems.FieldByName("TPS").Float(); tps > 0 {
			p.b.Agents().Clock().SetRate(agents.PerSecond(tps))
		}
	}
}
