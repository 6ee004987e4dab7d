package bttask

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// StartOption is an option of [Plugin.Start].
type StartOption interface{ prepare(*start) }

type start struct {
	detached  bool
	variables []variable
}

type variable struct {
	name  string
	value any
}

func (v variable) prepare(s *start) { s.variables = append(s.variables, v) }

// Var gives one of the tree's variables its first value.
func Var(name string, value any) StartOption { return variable{name, value} }

// Start gives an entity a tree, whose first step is in the next update.
// A tree that it had is stopped first. It is an order.
func (p *Plugin) Start(agent ecs.Entity, tree *Tree, options ...StartOption) error {
	defer p.exclusively().release()
	p.starting = start{detached: p.detached}
	for _, option := range options {
		option.prepare(&p.starting)
	}
	detached, variables := p.starting.detached, p.starting.variables
	if tree == nil {
		return errors.New("there is no tree to start")
	}
	if tree.plugin != p {
		return fmt.Errorf("tree %q was compiled by another plugin; compile its blueprint with this one", tree.Name())
	}
	if err := p.state().CanHost(agent, tree.current(), detached); err != nil {
		return err
	}
	for i, given := range variables {
		_, value, err := given.in(tree.current())
		if err != nil {
			return fmt.Errorf("tree %q: %w", tree.Name(), err)
		}
		variables[i].value = value.Interface() // a copy, as the order may have to wait
	}
	for _, need := range tree.current().Needs {
		if !slices.ContainsFunc(variables, func(given variable) bool { return given.name == need.ID }) {
			return tree.current().Explain(need, "give it a value with bttask.Var")
		}
	}
	order := engine.Order{Entity: agent, Kind: engine.Stop, Apply: tree.applyStart, Argument: flag(detached)}
	if variables != nil {
		order.Apply = func(agent ecs.Entity, detached uint64) { tree.start(agent, detached != 0, variables) }
	}
	p.order(order)
	return nil
}

func flag(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}

// MustStart is [Plugin.Start] where an error would be a mistake in the program. It panics on one.
func (p *Plugin) MustStart(agent ecs.Entity, tree *Tree, options ...StartOption) {
	if err := p.Start(agent, tree, options...); err != nil {
		panic(err)
	}
}

// in finds the variable in a tree, and converts the value to its type.
func (v variable) in(tree *exec.Tree) (*program.Variable, reflect.Value, error) {
	if declared := tree.Variable(v.name); declared != nil {
		value, err := program.Convert(v.value, declared.Type)
		if err != nil {
			err = fmt.Errorf("variable %q has type %v: %w", declared.ID, declared.Type, err)
		}
		return declared, value, err
	}
	var names []string
	for _, declared := range tree.Blueprint().Variables {
		names = append(names, declared.Name)
	}
	return nil, reflect.Value{}, fmt.Errorf("there is no variable %q%s", v.name, suggest.Hint(v.name, names))
}

func (t *Tree) start(agent ecs.Entity, detached bool, variables []variable) {
	b, tree := t.plugin.b, t.current()
	if b.Store().ScrubCopy(agent); !b.Store().Alive(agent) {
		return // a listener has removed it
	}
	if detached && tree.AgentOnly() != nil { // a reload has come between the order and now
		panic(engine.Blame(engine.CanDetach(tree), "Start", agent))
	}
	a := b.Agents().Enrol(agent)
	a.Start(tree.Index, tree.Plain(), detached)
	b.Machine().Begin(a)
	defer b.Machine().Done()
	for _, given := range variables {
		// A reload may have come between the order and now. A call gives its own variables their values.
		if v, value, err := given.in(tree); err == nil && v.Frame == 0 {
			b.Machine().Memory().Variable(v).Set(value)
		}
	}
}
