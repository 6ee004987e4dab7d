// Package archemodel finds arche-model's resources by name, so that a game need not link that module.
package archemodel

import (
	"reflect"

	"github.com/mlange-42/arche/ecs"
)

// Resource returns the struct of one of them, if the world has it.
func Resource(world *ecs.World, pkg, name string) (_ reflect.Value, found bool) {
	for _, id := range ecs.ResourceIDs(world) {
		t, _ := ecs.ResourceType(world, id)
		if t.PkgPath() == "github.com/mlange-42/arche-model/"+pkg && t.Name() == name && world.Resources().Has(id) {
			return reflect.ValueOf(world.Resources().Get(id)).Elem(), true
		}
	}
	return reflect.Value{}, false
}
