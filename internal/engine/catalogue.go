package engine

import (
	"fmt"
	"go/token"
	"maps"
	"reflect"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/storage"
)

// Catalogue describes what trees may use in this world.
func (b *Behaviours) Catalogue() *blueprint.Catalogue {
	c := b.describe()
	c.Leaves = slices.DeleteFunc(c.Leaves, func(info blueprint.LeafInfo) bool { return b.Leaf(info.Name).Fault != nil })
	for _, tree := range b.env.Trees {
		info := blueprint.TreeInfo{Name: tree.Blueprint().Name}
		for _, declared := range tree.Blueprint().Variables {
			info.Ports = append(info.Ports, blueprint.Port{Name: declared.Name, Type: tree.Variable(declared.Name).Type, Input: true})
		}
		c.Trees = append(c.Trees, info)
	}
	return c
}

// describe lists all that has been registered, in order.
func (b *Behaviours) describe() *blueprint.Catalogue {
	c := &blueprint.Catalogue{Types: map[string]reflect.Type{}, Constants: maps.Clone(b.constants)}
	addType(c.Types, reflect.TypeFor[ecs.Entity]())
	for _, leaf := range b.leaves {
		info := leaf.LeafInfo
		info.Ports, info.Outcomes, info.Failures = slices.Clone(info.Ports), slices.Clone(info.Outcomes), slices.Clone(info.Failures)
		c.Leaves = append(c.Leaves, info)
		for _, port := range leaf.Ports {
			addType(c.Types, port.Type)
		}
	}
	for _, event := range b.declared {
		c.Events = append(c.Events, blueprint.EventInfo{Name: event.Name, Ports: slices.Clone(event.Ports)})
		for _, port := range event.Ports {
			addType(c.Types, port.Type)
		}
	}
	for _, f := range b.functions {
		c.Functions = append(c.Functions, f.FunctionInfo)
		for _, t := range append(f.Parameters, f.Result) {
			addType(c.Types, t)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.constants)) {
		addType(c.Types, reflect.TypeOf(b.constants[name]))
	}
	for _, id := range b.gameResources() {
		t := b.store.ResourceType(id)
		c.Resources = append(c.Resources, blueprint.ComponentInfo{Name: t.Name(), Type: t})
	}
	for _, id := range b.store.GameComponents() {
		t := b.store.TypeOf(id)
		c.Components = append(c.Components, blueprint.ComponentInfo{Name: t.Name(), Type: t})
		addType(c.Types, t)
	}
	for _, resource := range c.Resources {
		addType(c.Types, resource.Type)
	}
	return c
}

func (b *Behaviours) gameResources() []storage.ResourceID {
	return slices.DeleteFunc(b.store.Resources(), func(id storage.ResourceID) bool { return id == b.resource })
}

// AddFunction gives expressions one.
func (b *Behaviours) AddFunction(f *exec.Function) {
	b.mustBeNewName("function", f.Name, slices.ContainsFunc(b.functions, func(other *exec.Function) bool { return other.Name == f.Name }))
	f.Parameters = slices.Clip(f.Parameters)
	b.functions = append(b.functions, f)
}

// AddConstant gives a copy of a value a name.
func (b *Behaviours) AddConstant(name string, constant any) {
	b.mustBeNewName("constant", name, b.constants[name] != nil || constant == nil)
	b.constants[name] = value.Copy(constant)
}

func (b *Behaviours) mustBeNewName(what, name string, taken bool) {
	if b.catalogue = nil; taken || !token.IsIdentifier(name) {
		panic(fmt.Sprintf("bttask: registering %q: a %s needs an identifier of its own, and a value", name, what))
	}
}

func addType(types map[string]reflect.Type, t reflect.Type) {
	if t == nil || types[t.String()] != nil {
		return
	}
	switch types[t.String()] = t; t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			if f.IsExported() {
				addType(types, f.Type)
			}
		}
	case reflect.Slice, reflect.Array:
		addType(types, t.Elem())
	}
}

// Types returns those that the game has shown the plugin, by name: in ports, components, variables and literals.
func (b *Behaviours) Types() map[string]reflect.Type {
	types := b.describe().Types
	for _, tree := range b.env.Trees {
		for _, source := range tree.Blueprint().Trees() {
			for _, v := range source.Variables {
				addType(types, reflect.TypeOf(v.Initial))
			}
			for n := range source.Nodes() {
				for _, literal := range n.Ports {
					addType(types, reflect.TypeOf(literal))
				}
			}
		}
	}
	return types
}
