package snapshot

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
)

// Save returns the state of all agents, and the clock.
func Save(b *engine.Behaviours) ([]byte, error) {
	c, table := newCapturer(b, encode), b.Agents()
	c.notePosted()
	c.noteRows()
	f := &file{World: &world{Reading: table.Clock().Read()}, Raised: slices.Clone(b.Raised()), Agents: []*agent{}}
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
	c := newCapturer(b, encode)
	c.notePosted()
	f := &file{Agents: []*agent{c.capture(a)}}
	for _, event := range b.Raised() {
		if event.Agent == a.Entity() {
			f.Raised = append(f.Raised, event)
		}
	}
	return c.write(f)
}

// write adds the outlines of the trees that are in use, and encodes the file.
func (c *capturer) write(f *file) ([]byte, error) {
	if c.err != nil {
		return nil, c.err
	}
	for tree := range c.indices {
		f.Trees = append(f.Trees, outlineOf(tree))
	}
	slices.SortFunc(f.Trees, func(a, b outline) int { return cmp.Compare(a.Name, b.Name) })
	// Their order has no effect, and may be that of arche's storage.
	slices.SortFunc(f.Raised, func(x, y engine.Event) int {
		return cmp.Or(cmp.Compare(x.Agent.ID(), y.Agent.ID()), cmp.Compare(x.Name, y.Name))
	})
	f.Format = version
	return json.Marshal(f)
}
