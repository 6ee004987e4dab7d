package snapshot

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/snapshot/internal/codec"
)

// writer captures agents for a file.
type writer struct {
	*capturer
	values codec.Encoder
}

func newWriter(b *engine.Behaviours) *writer {
	w := &writer{values: codec.Encoder{Types: typesOf(b)}}
	w.capturer = newCapturer(b, func(v reflect.Value) (datum, error) { return w.values.Encode(v) })
	return w
}

// Save returns the state of all agents, and the clock.
func Save(b *engine.Behaviours) ([]byte, error) {
	c, table := newWriter(b), b.Agents()
	c.notePosted()
	c.noteRows()
	f := &file{World: &world{Reading: table.Clock().Read()}, Raised: c.captureRaised(b.Store().Exists), Agents: []*agent{}}
	f.World.Seed, f.World.Serial = table.Origin()
	for a := range table.All(0) {
		if a.Is(agents.Started) || b.Store().Alive(a.Entity()) {
			f.Agents = append(f.Agents, c.capture(a))
		}
	}
	for _, entity := range table.Early() {
		if b.Store().Alive(entity) {
			f.Agents = append(f.Agents, &agent{
				Entity: entity, Random: uint64(*table.StreamOf(entity)), LastRun: f.World.Serial, Timing: agents.Timing{Time: f.World.Now},
			})
		}
	}
	return c.write(f)
}

// Export returns the state of one agent.
func Export(b *engine.Behaviours, a agents.Agent) ([]byte, error) {
	c := newWriter(b)
	c.departs = true
	c.notePosted()
	f := &file{Agents: []*agent{c.capture(a)}, Raised: c.captureRaised(func(e agents.Entity) bool { return e == a.Entity() })}
	return c.write(f)
}

// write adds the outlines of the trees that are in use, and encodes the file.
func (c *writer) write(f *file) ([]byte, error) {
	if c.err != nil {
		return nil, c.err
	}
	for tree := range c.indices {
		f.Trees = append(f.Trees, outlineOf(tree))
	}
	slices.SortFunc(f.Trees, func(a, b outline) int { return cmp.Compare(a.Name, b.Name) })
	for _, target := range c.values.Shared {
		f.Shared = append(f.Shared, target)
	}
	f.Format = version
	return json.Marshal(f)
}

// Unsavable returns an error for each type of the leaves and trees of which no value could be saved.
func Unsavable(b *engine.Behaviours) (problems blueprint.Problems) {
	for _, leaf := range b.Leaves() {
		if err := codec.Check(leaf.Type); err != nil && leaf.KeepsValue() {
			problems = append(problems, blueprint.Problem{Message: fmt.Sprintf("%s %q cannot be saved: %v", leaf.Kind, leaf.Name, err)})
		}
	}
	for _, event := range b.Events() {
		if err := codec.Check(event.Type); err != nil {
			problems = append(problems, blueprint.Problem{Message: fmt.Sprintf("event %q cannot be saved: %v", event.Name, err)})
		}
	}
	for _, tree := range b.Trees() {
		for _, v := range tree.Variables {
			if err := codec.Check(v.Type); err != nil {
				problems = append(problems, tree.Problem(0, fmt.Sprintf("variable %s cannot be saved: %v", v.ID, err)))
			}
		}
	}
	return problems
}
