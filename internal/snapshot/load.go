package snapshot

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/engine"
)

// Load restores a save into a plugin without agents. On an error it has changed nothing.
func Load(b *engine.Behaviours, data []byte) error {
	for range b.Started() {
		return errors.New("the plugin has agents already; load into a new world, or one that was reset")
	}
	f, plans, err := read(b, data)
	switch {
	case err != nil:
		return err
	case f.World == nil:
		return errors.New("this is not the save of a world; the export of an agent is for Import")
	case f.World.Frame < 0 || f.World.Now < 0:
		return errors.New("the save is corrupt: its clock is negative")
	}
	for _, p := range plans {
		if err := p.make(); err != nil {
			return p.blame(err)
		}
	}
	if err := claimEntities(b, plans); err != nil {
		return err
	}

	b.Clear()
	w := f.World
	b.Clock.Frame, b.Clock.Now, b.Clock.Step, b.Clock.Seconds = w.Frame, w.Now, w.Step, w.Seconds
	b.Seed = w.Seed
	f.install(b, plans)
	return nil
}

// Import restores an export onto an entity without a tree. On an error it has changed nothing.
func Import(b *engine.Behaviours, target ecs.Entity, data []byte, translate func(ecs.Entity) ecs.Entity) error {
	f, plans, err := read(b, data)
	if err != nil {
		return err
	}
	if f.World != nil || len(plans) != 1 || plans[0].match == nil || plans[0].Removed {
		return errors.New("this is not the export of one agent; the save of a world is for Load")
	}
	p := plans[0]
	if err := b.CanHost(target, p.match.tree, p.Detached); err != nil {
		return err
	}
	if a := b.Find(target); a != nil && a.Is(engine.HasTree) {
		return fmt.Errorf("entity %d has a tree already; stop it first", target.ID())
	}
	p.target = target
	p.translate = func(e ecs.Entity) ecs.Entity {
		switch {
		case e == p.Entity:
			return target
		case e.IsZero() || translate == nil:
			return ecs.Entity{}
		}
		return translate(e)
	}
	if err := p.make(); err != nil {
		return p.blame(err)
	}
	for i := range f.Raised {
		f.Raised[i].Agent = target
	}
	f.install(b, plans)
	return nil
}

// install queues the hooks that are owed: the resources that they use may not have been loaded yet.
func (f *file) install(b *engine.Behaviours, plans []*plan) {
	b.Serial = max(b.Serial, f.Serial)
	for _, event := range f.Raised {
		b.Raised = append(b.Raised, engine.Event{Agent: event.Agent, Name: event.Event})
	}
	var m engine.Mind
	m.Init(b)
	for _, p := range plans {
		p.install(&m)
		queue(b, p.farewells(&m))
	}
}

// read decodes a file, and returns a plan, yet to be made, for each of its agents.
func read(b *engine.Behaviours, data []byte) (*file, []*plan, error) {
	f, err := decode(data)
	if err != nil {
		return nil, nil, err
	}
	matches := map[string]*match{}
	for _, o := range f.Trees {
		tree := b.Tree(o.Name)
		if tree == nil {
			var names []string
			for _, t := range b.Trees {
				names = append(names, t.Blueprint.Name)
			}
			return nil, nil, fmt.Errorf("the save needs tree %q, which has not been compiled%s", o.Name, suggest.Hint(o.Name, names))
		}
		if matches[o.Name], err = newMatch(o, tree); err != nil {
			return nil, nil, fmt.Errorf("the save is corrupt: tree %q: %w", o.Name, err)
		}
	}
	plans := make([]*plan, len(f.Agents))
	for i, saved := range f.Agents {
		if saved == nil || saved.Tree != "" && matches[saved.Tree] == nil {
			return nil, nil, fmt.Errorf("the save is corrupt: agent number %d has a tree that the save does not describe", i)
		}
		plans[i] = &plan{agent: saved, match: matches[saved.Tree], b: b, target: saved.Entity}
	}
	return f, plans, nil
}

func decode(data []byte) (*file, error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	// The version comes first: a newer file may have any other shape.
	var head struct{ Format int }
	switch err := json.Unmarshal(data, &head); {
	case err != nil:
		return nil, fmt.Errorf("the save is truncated or corrupt: %w", err)
	case head.Format > version:
		return nil, fmt.Errorf("the save has format %d, and this release reads up to %d; it was made by a newer one", head.Format, version)
	case head.Format < 1:
		return nil, errors.New("this is not a save of the plugin: it names no format version")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	f := &file{}
	if err := decoder.Decode(f); err != nil {
		return nil, fmt.Errorf("the save is corrupt: %w", err)
	}
	return f, nil
}

// claimEntities checks the plans against the world, and finds the sub-entities that came with it.
func claimEntities(b *engine.Behaviours, plans []*plan) error {
	claimed := map[ecs.Entity]bool{}
	for _, p := range plans {
		switch {
		case claimed[p.Entity]:
			return p.blame(errors.New("it is listed twice"))
		case p.Removed && (!b.Issued(p.Entity) || b.World.Alive(p.Entity)):
			return p.blame(errors.New("it had been removed, but the world does not say so; restore the entities first"))
		case !p.Removed && (!b.Alive(p.Entity) || b.World.Has(p.Entity, b.IDs.Branch)):
			return p.blame(errors.New("the world has no such entity; restore the entities first"))
		}
		if claimed[p.Entity] = true; p.match != nil && p.Detached && !p.Removed {
			if err := b.CanHost(p.Entity, p.match.tree, true); err != nil {
				return p.blame(err)
			}
		}
	}
	runners := 0
	for _, p := range plans {
		for i, s := range p.seats {
			entity := s.Entity
			if i == 0 && !p.Detached && !p.Removed {
				entity = p.Entity
			} else if s.Lost && b.Issued(entity) && !b.World.Alive(entity) {
				s.reusable = true
				continue
			} else if s.reusable = !claimed[entity] && isSubEntity(b, entity); !s.reusable {
				continue
			}
			if claimed[entity] = true; b.World.Has(entity, b.IDs.Tree) {
				runners++
			}
		}
	}
	if inWorld := b.Count(&b.Runners); inWorld != runners {
		return fmt.Errorf("the save does not belong to this world: it knows %d of the %d entities that have a TaskTree", runners, inWorld)
	}
	return nil
}

// isSubEntity also accepts an empty entity: all that a save system which skips
// the library's components has left of one.
func isSubEntity(b *engine.Behaviours, entity ecs.Entity) bool {
	if !b.Alive(entity) {
		return false
	}
	mask := b.World.Mask(entity)
	return mask.IsZero() || mask.Get(b.IDs.Branch)
}

func (p *plan) blame(err error) error {
	return fmt.Errorf("cannot restore agent %d of tree %q: %w", p.Entity.ID(), p.Tree, err)
}

func compareRaised(x, y raised) int {
	return cmp.Or(cmp.Compare(x.Agent.ID(), y.Agent.ID()), cmp.Compare(x.Event, y.Event))
}
