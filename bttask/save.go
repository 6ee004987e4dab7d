package bttask

import (
	"encoding/json"
	"errors"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/snapshot"
)

var errNotFree = errors.New("not possible inside a query, leaf or hook; do it between updates")

// Save returns all the plugin's state, running tasks included, as one JSON value.
// It is for a save system of your own: arche-serde saves the plugin with the
// world unasked. Saving changes nothing. To encode on another goroutine, take a [Snapshot].
//
// It is an error if orders are queued, or if a task or variable holds what would not come back; see [Plugin.CheckSaving].
func (p *Plugin) Save() (json.RawMessage, error) {
	if err := p.atRest(); err != nil {
		return nil, err
	}
	return snapshot.Save(p.b)
}

func (p *Plugin) atRest() error {
	switch {
	case p.state().Busy():
		return errNotFree
	case p.b.HasOrders():
		return errors.New("orders are queued; call Flush before saving")
	}
	return nil
}

// CheckSaving lists the tasks, scopes, control nodes and variables whose types no save could hold, as
// [blueprint.Problems]. Call it once the trees are compiled: [Plugin.Save] fails only while an agent has such a value.
func (p *Plugin) CheckSaving() error {
	if problems := snapshot.Unsavable(p.state()); problems != nil {
		return problems
	}
	return nil
}

// TaskTypes returns the component types of the tasks. The plugin saves those itself, so give them to arche-serde's Opts.SkipComponents.
func (p *Plugin) TaskTypes() (types []generic.Comp) {
	for _, task := range p.b.Tasks() {
		types = append(types, task.Type)
	}
	return types
}

// Load restores what [Plugin.Save] returned, into a plugin that has no agents.
// First register the leaves, compile the trees, and restore the entities with
// their old IDs and their own components. Load puts back the library's
// components and the tasks. A run whose ticket was out begins afresh, unless its task is [Persistent].
//
// A tree that was edited since is treated as by [Plugin.Reload]. All hooks are queued as orders.
// On an error, the plugin and the world are as they were.
func (p *Plugin) Load(data []byte) error {
	if !p.free() {
		return errNotFree
	}
	err := snapshot.Load(p.b, data)
	if err != nil {
		p.b.NoteRefusal()
	}
	return err
}

// Export takes an agent's behaviour off it, mid-task, for [Plugin.Import] to carry on, usually in
// another world. It calls the stop hooks and exits of the leaves that are not [Persistent]. The entity stays.
// On an error, the agent runs on.
func (p *Plugin) Export(agent ecs.Entity) (data json.RawMessage, err error) {
	if p.Flush(); !p.free() {
		return nil, errNotFree
	}
	a, _, found := p.b.Find(agent)
	if !found {
		return nil, errors.New("the entity is not an agent with a tree")
	}
	if data, err = snapshot.Export(p.b, a); err == nil {
		p.order(engine.Order{Entity: agent, Apply: func(ecs.Entity, uint64) { p.b.Depart(a) }})
	}
	return data, err
}

// Import carries on an exported behaviour on an entity that has no tree.
// The plugin must have a tree of the same name. The scopes that the export has left are entered again, and the tasks
// that it has stopped, or whose tickets were out, are started again.
//
// In tasks and variables, the old agent becomes the new one. Every other entity
// becomes what translate returns for it, or zero if translate is nil. A [Ticket]
// that was handed out before stays good once its Agent is changed likewise.
// On an error, nothing has changed.
func (p *Plugin) Import(agent ecs.Entity, data []byte, translate func(ecs.Entity) ecs.Entity) error {
	if p.Flush(); !p.free() {
		return errNotFree
	}
	defer p.Flush()
	return snapshot.Import(p.b, agent, data, translate)
}
