package engine

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/program"
)

// Leaf is something that the user registered. The pointer that its functions
// take is to a value of Type.
type Leaf struct {
	// Call is a condition, an action, or the entry of a scope.
	// It is nil for a condition on the presence of the component ID.
	Call func(*View, unsafe.Pointer) bool
	// Start and Stop are a task's hooks. Stop is also the exit of a scope.
	Start func(*View, unsafe.Pointer)
	Stop  func(*View, unsafe.Pointer, End)
	ID    ecs.ID

	Score   func(*View, unsafe.Pointer) float64
	Control func(*View, unsafe.Pointer, Turn) (child int, outcome blueprint.Outcome)
	System  func()
	// Remembers: a control node's state outlasts its runs.
	Remembers bool

	blueprint.LeafInfo
	Type   reflect.Type
	Fields []value.Field
	// Scratch holds the ports of an instant leaf during a call.
	Scratch unsafe.Pointer
	// Holders matches the runners with this task, and Active those where it has not ended.
	Holders, Active ecs.CachedFilter

	codes []components.Code
}

// End tells a stop hook how its task ended.
type End struct {
	// Outcome is empty for a task that was interrupted.
	Outcome blueprint.Outcome
}

// Turn tells a control node which child has ended, or -1 on entry.
type Turn struct {
	Child, Children int
	Outcome         blueprint.Outcome
}

// Register adds a leaf. Mistakes in its type are misuse and panic; a lack of
// component IDs is left for compiling to report, with the node's path.
func (b *Behaviours) Register(leaf *Leaf) {
	if err := b.admit(leaf); err != nil {
		panic(fmt.Sprintf("bttask: registering %q: %v", leaf.Name, err))
	}
	leaf.Scratch = reflect.New(leaf.Type).UnsafePointer()
	for _, outcome := range leaf.Outcomes {
		leaf.codes = append(leaf.codes, components.CodeOf(outcome))
	}
	b.Leaves = append(b.Leaves, leaf)
	if leaf.Kind != blueprint.KindTask {
		return
	}
	var err error
	if leaf.ID, err = b.Component(leaf.Type); err != nil {
		leaf.Fault = err.Error()
		return
	}
	holders := ecs.All(b.IDs.Tree, leaf.ID)
	active := holders.Without(b.IDs.Transition)
	leaf.Holders, leaf.Active = b.World.Cache().Register(holders), b.World.Cache().Register(&active)
	b.Tasks = append(b.Tasks, leaf)
}

func (b *Behaviours) admit(leaf *Leaf) (err error) {
	if leaf.Name == "" || b.Leaf(leaf.Name) != nil {
		return fmt.Errorf("a leaf needs a name of its own")
	}
	for _, task := range b.Tasks {
		if leaf.Kind == blueprint.KindTask && task.Type == leaf.Type {
			return fmt.Errorf("%v is already the task %q; each task needs its own type", leaf.Type, task.Name)
		}
	}
	if leaf.Fields, err = value.Fields(leaf.Type); err != nil {
		return err
	}
	if relation := reflect.TypeFor[ecs.Relation](); leaf.Type.NumField() > 0 && leaf.Type.Field(0).Type == relation {
		return fmt.Errorf("%v is a relation; name the other entity in an ecs.Entity field", leaf.Type)
	}
	for _, f := range leaf.Fields {
		port := blueprint.Port{Name: f.Name, Description: f.Description, Type: f.Type, Input: f.Input, Output: f.Output}
		if f.Default != "" {
			v, err := program.Convert(blueprint.Text(f.Default), f.Type)
			if err != nil {
				return fmt.Errorf("the default of port %q: %w", f.Name, err)
			}
			port.Default = v.Interface()
		}
		leaf.Ports = append(leaf.Ports, port)
	}
	return nil
}

// Leaf returns the leaf with a name, or nil.
func (b *Behaviours) Leaf(name string) *Leaf {
	if i := slices.IndexFunc(b.Leaves, func(leaf *Leaf) bool { return leaf.Name == name }); i >= 0 {
		return b.Leaves[i]
	}
	return nil
}

// Outcome returns the name for a code, or "" if the leaf may not end so.
func (l *Leaf) Outcome(code components.Code) blueprint.Outcome {
	switch {
	case code == components.Success && len(l.codes) == 0:
		return blueprint.Success
	case code == components.Failure: // any leaf fails if a key of it is absent
		return blueprint.Failure
	}
	if i := slices.Index(l.codes, code); i >= 0 {
		return l.Outcomes[i]
	}
	return ""
}

// Undeclared describes the fault of ending a task with an outcome that it does not have.
// The name is empty if only its code is known.
func (l *Leaf) Undeclared(name blueprint.Outcome) string {
	which, has := "an outcome that", l.Outcomes
	if name != "" {
		which = fmt.Sprintf("the outcome %q, which", name)
	}
	if len(has) == 0 {
		has = []blueprint.Outcome{blueprint.Success, blueprint.Failure}
	}
	return fmt.Sprintf("task %q ended with %s it did not declare; it has %q", l.Name, which, has)
}

// catalogue lists the leaves, in order, and the components that keys may name, with their IDs.
func (b *Behaviours) catalogue() (*blueprint.Catalogue, []ecs.ID) {
	c := &blueprint.Catalogue{Types: map[string]reflect.Type{}}
	var addType func(t reflect.Type)
	addType = func(t reflect.Type) {
		if c.Types[t.String()] != nil {
			return
		}
		c.Types[t.String()] = t
		switch t.Kind() {
		case reflect.Struct:
			for f := range t.Fields() {
				if f.IsExported() {
					addType(f.Type)
				}
			}
		case reflect.Slice, reflect.Array:
			addType(t.Elem())
		}
	}
	addType(reflect.TypeFor[ecs.Entity]())

	ours := ecs.All(b.IDs.Tree, b.IDs.Transition, b.IDs.Result, b.IDs.Branch, b.IDs.Detached)
	for _, task := range b.Tasks {
		ours.Set(task.ID, true)
	}
	for _, leaf := range b.Leaves {
		info := leaf.LeafInfo
		info.Ports, info.Outcomes = slices.Clone(info.Ports), slices.Clone(info.Outcomes)
		c.Leaves = append(c.Leaves, info)
		for _, port := range leaf.Ports {
			addType(port.Type)
		}
	}
	var ids []ecs.ID
	for _, id := range ecs.ComponentIDs(b.World) {
		if info, _ := ecs.ComponentInfo(b.World, id); !ours.Get(id) && info.Type.Name() != "" {
			c.Components = append(c.Components, blueprint.ComponentInfo{Name: info.Type.Name(), Type: info.Type})
			ids = append(ids, id)
			addType(info.Type)
		}
	}
	return c, ids
}

// Catalogue describes what trees may use in this world.
func (b *Behaviours) Catalogue() *blueprint.Catalogue {
	c, _ := b.catalogue()
	return c
}
