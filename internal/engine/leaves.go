package engine

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// Register adds a leaf. Mistakes in its type are misuse and panic; a lack of
// component IDs is left for compiling to report, with the node's path.
func (b *Behaviours) Register(leaf *exec.Leaf) {
	if err := b.admit(leaf); err != nil {
		panic(fmt.Sprintf("bttask: registering %q: %v", leaf.Name, err))
	}
	b.leaves, b.leafNamed[leaf.Name], b.catalogue = append(b.leaves, leaf), leaf, nil
	if leaf.Kind != blueprint.KindTask {
		return
	}
	if leaf.Task, leaf.ID, leaf.Fault = b.store.AddTask(leaf.Type); leaf.Fault == nil {
		b.tasks = append(b.tasks, leaf)
	}
}

func (b *Behaviours) admit(leaf *exec.Leaf) (err error) {
	if leaf.Name == "" || b.Leaf(leaf.Name) != nil {
		return fmt.Errorf("a leaf needs a name of its own")
	}
	for _, task := range b.tasks {
		if leaf.Kind == blueprint.KindTask && task.Type == leaf.Type {
			return fmt.Errorf("%v is already the task %q; each task needs its own type", leaf.Type, task.Name)
		}
	}
	for k := 0; k < len(b.leaves) && len(leaf.Outcomes)+len(leaf.Failures) > 0; k++ {
		other := b.leaves[k]
		if k := slices.IndexFunc(slices.Concat(leaf.Outcomes, leaf.Failures), func(name blueprint.Outcome) bool {
			return slices.Contains(other.Failures, name) != slices.Contains(leaf.Failures, name) && other.Declares(name)
		}); k >= 0 {
			return fmt.Errorf("%q counts as a failure for one of this leaf and %q, and not for the other", slices.Concat(leaf.Outcomes, leaf.Failures)[k], other.Name)
		}
	}
	if leaf.Fields, leaf.Ports, err = portsOf(leaf.Type); err != nil {
		return err
	}
	if relation := reflect.TypeFor[ecs.Relation](); leaf.Type.NumField() > 0 && leaf.Type.Field(0).Type == relation {
		return fmt.Errorf("%v is a relation; name the other entity in an ecs.Entity field", leaf.Type)
	}
	return nil
}

func portsOf(t reflect.Type) (fields []value.Field, ports []blueprint.Port, err error) {
	fields, err = value.Fields(t)
	for _, f := range fields {
		port := blueprint.Port{Name: f.Name, Description: f.Description, Type: f.Type, Input: f.Input, Output: f.Output}
		if f.Default != "" {
			v, err := program.Convert(blueprint.Text(f.Default), f.Type)
			if err != nil {
				return nil, nil, fmt.Errorf("the default of port %q: %w", f.Name, err)
			}
			port.Default = v.Interface()
		}
		ports = append(ports, port)
	}
	return fields, ports, err
}

// Leaf returns the leaf with a name, or nil.
func (b *Behaviours) Leaf(name string) *exec.Leaf { return b.leafNamed[name] }

// Leaves returns all of them, in the order of their registration.
func (b *Behaviours) Leaves() []*exec.Leaf { return b.leaves }

// Tasks returns the leaves that are tasks, in the order of their registration.
func (b *Behaviours) Tasks() []*exec.Leaf { return b.tasks }
