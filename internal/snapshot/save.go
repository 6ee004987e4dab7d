package snapshot

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/archebt/arche-bt/internal/engine"
)

// Save returns the state of all agents, and the clock.
func Save(b *engine.Behaviours) ([]byte, error) {
	c := newCamera(b, encode)
	c.noteReports()
	f := &file{
		World:  &world{b.Clock.Frame, b.Clock.Now, b.Clock.Step, b.Clock.Seconds, b.Seed},
		Agents: c.all(func(*engine.Agent) bool { return true }),
	}
	for _, event := range b.Raised {
		f.Raised = append(f.Raised, raised{event.Agent, event.Name})
	}
	return c.write(f)
}

// Export returns the state of one agent.
func Export(b *engine.Behaviours, a *engine.Agent) ([]byte, error) {
	c := newCamera(b, encode)
	c.noteReports()
	f := &file{Agents: []*agent{c.capture(a, b.Root(a))}}
	for _, event := range b.Raised {
		if event.Agent == a.Entity {
			f.Raised = append(f.Raised, raised{event.Agent, event.Name})
		}
	}
	return c.write(f)
}

// write adds the outlines of the trees that are in use, and encodes the file.
func (c *camera) write(f *file) ([]byte, error) {
	if c.err != nil {
		return nil, c.err
	}
	used := map[string]bool{}
	for _, saved := range f.Agents {
		used[saved.Tree] = true
	}
	delete(used, "")
	for _, name := range slices.Sorted(maps.Keys(used)) {
		f.Trees = append(f.Trees, outlineOf(c.Engine.Tree(name)))
	}
	// Their order has no effect, and may be that of arche's storage.
	slices.SortFunc(f.Raised, compareRaised)
	f.Format, f.Serial = version, c.Engine.Serial
	return json.Marshal(f)
}
