package snapshot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/snapshot/internal/codec"
	"github.com/archebt/arche-bt/internal/snapshot/internal/wire"
)

// writer captures agents for a file.
type writer struct {
	*capturer
	values codec.Encoder
	// list is the text of the agents so far, in pieces, each followed by a comma. room serves each agent in turn.
	list [][]byte
	room agent
}

func newWriter(b engine.Reader, world runners, h *heap, types codec.Types) *writer {
	w, past := &writer{values: codec.Encoder{Types: types}}, &rebuilder{heap: h}
	w.capturer = newCapturer(b, world, func(v reflect.Value) (datum, error) { return w.values.Encode(past.rebuild(v)) })
	w.notePosted()
	return w
}

// save returns the state of all agents, and the clock.
func save(image *engine.Image, h *heap, types codec.Types) ([]byte, error) {
	c, table := newWriter(image.Reader(), &image.World, h, types), &image.Agents.Table
	c.rows = image.World.Rows(image.Tasks)
	f := &file{World: &world{Reading: table.Clock().Read()}, Raised: c.captureRaised(c.world.Exists)}
	f.World.Seed, f.World.Serial = table.Origin()
	for a := range table.All(0) {
		if a.Is(agents.Started) || c.world.Exists(a.Entity()) {
			c.add(c.capture(a, &c.room))
		}
	}
	for _, entity := range table.Early() {
		if c.world.Exists(entity) {
			c.add(&agent{
				Entity: entity, Random: uint64(table.EarlyStream(entity)), LastRun: f.World.Serial, Timing: agents.Timing{Time: f.World.Now},
			})
		}
	}
	return c.write(f)
}

// Export returns the state of one agent.
func Export(b *engine.Behaviours, a agents.Agent) ([]byte, error) {
	c := newWriter(b, b.Store(), &heap{}, typesOf(b))
	c.departs = true
	c.add(c.capture(a, &c.room))
	f := &file{Raised: c.captureRaised(func(e agents.Entity) bool { return e == a.Entity() })}
	return c.write(f)
}

// add encodes an agent. Growing one piece would copy the text several times over.
func (c *writer) add(saved *agent) {
	const pieceSize = 256 << 10
	if c.list == nil {
		c.list = append(c.list, nil)
	} else if len(c.list[len(c.list)-1]) > pieceSize {
		c.list = append(c.list, make([]byte, 0, pieceSize+pieceSize/16))
	}
	if piece := &c.list[len(c.list)-1]; c.err == nil {
		*piece = append(agentForm.Append(*piece, reflect.ValueOf(saved).Elem()), ',')
	}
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
	head, err := json.Marshal(f)
	if err != nil {
		return nil, err
	}
	text := bytes.Join(slices.Concat([][]byte{head[:len(head)-1], []byte(`,"agents":[`)}, c.list, [][]byte{[]byte("]}")}), nil)
	return append(wire.End(text[:len(text)-2], ']'), '}'), nil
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
