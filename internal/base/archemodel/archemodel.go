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

// NextRandom returns the number that the model's generator will give next, and leaves that as it is.
// It stands for the model's seed, which arche-model does not keep.
func NextRandom(world *ecs.World) (_ uint64, found bool) {
	resource, found := Resource(world, "resource", "Rand")
	if !found || resource.FieldByName("Source").IsNil() {
		return 0, false
	}
	source := resource.FieldByName("Source").Elem()
	if source.Kind() == reflect.Pointer {
		original := source.Elem()
		source = reflect.New(original.Type())
		source.Elem().Set(original)
	}
	return source.Interface().(interface{ Uint64() uint64 }).Uint64(), true
}
