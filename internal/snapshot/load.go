package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
)

// Load restores a save into a plugin without agents. On an error it has changed nothing.
func Load(b *engine.Behaviours, data []byte) error {
	for range b.Agents().All(agents.Started) {
		return errors.New("the plugin has agents already; load into a new world, or one that was reset")
	}
	claims := claims{b: b, issued: b.Store().Issued(), taken: map[agents.Entity]bool{}}
	f, plans, err := read(b, data, func(f *file, p *plan) error {
		if f.World == nil {
			return nil
		}
		if err := p.make(); err != nil {
			return err
		}
		return claims.agent(p)
	})
	switch {
	case err != nil:
		return err
	case f.World == nil:
		return errors.New("this is not the save of a world; the export of an agent is for Import")
	case f.World.Frame < 0 || f.World.Now < 0 || f.World.Step < 0:
		return errors.New("the save is corrupt: its clock is negative")
	}
	marked, err := claims.runners(plans)
	if err = cmp.Or(err, decodeEvents(b, f.values, f.Raised)); err != nil {
		return err
	}

	b.Clear()
	b.Agents().Clock().Set(f.World.Reading)
	b.Agents().SetOrigin(f.World.Seed, f.World.Serial)
	// Whatever a save system has restored of the library's components gives way to the plugin's own account.
	var scrubs jobs
	for _, entity := range marked {
		scrubs = append(scrubs, func() {
			if b.Store().Alive(entity) {
				b.Store().Scrub(entity)
			}
		})
	}
	f.install(b, plans, scrubs)
	return nil
}

// Import restores an export onto an entity without a tree. On an error it has changed nothing.
func Import(b *engine.Behaviours, target agents.Entity, data []byte, translate func(agents.Entity) agents.Entity) error {
	errNoExport := errors.New("this is not the export of one agent; the save of a world is for Load")
	count := 0
	f, plans, err := read(b, data, func(f *file, p *plan) error {
		if count++; f.World != nil || count > 1 || p.match == nil || p.Removed {
			return errNoExport
		}
		return nil
	})
	if err != nil {
		return err
	} else if len(plans) == 0 {
		return errNoExport
	}
	p := plans[0]
	if err := b.CanHost(target, p.match.tree, p.Detached); err != nil {
		return err
	}
	if _, _, hasTree := b.Find(target); hasTree {
		return fmt.Errorf("entity %d has a tree already; stop it first", target.ID())
	}
	p.target = target
	p.values.Translate = func(e agents.Entity) agents.Entity {
		switch {
		case e == p.Entity:
			return target
		case e.IsZero() || translate == nil:
			return agents.Entity{}
		}
		return translate(e)
	}
	if err := cmp.Or(p.make(), decodeEvents(b, f.values, f.Raised)); err != nil {
		return p.blame(err)
	}
	for i := range f.Raised {
		f.Raised[i].Agent = target
	}
	defer f.install(b, plans, jobs{func() { b.Store().ScrubCopy(target) }})
	if removed, found := b.Agents().Occupant(target); found {
		jobs{func() { b.Stop(removed) }}.run(b)
	}
	return nil
}

// install queues the hooks that are owed: the resources that they use may not have been loaded yet.
func (f *file) install(b *engine.Behaviours, plans []*plan, first jobs) {
	for _, event := range f.Raised {
		if t := b.EventNamed(event.Name); t != nil {
			b.Raise(event.Agent, t, event.data())
		}
	}
	var placements []placement
	for _, p := range plans {
		placements, first = append(placements, p.install()...), append(first, p.dismissals()...)
		b.Installed(p.target)
		slices.Concat(p.hooks(), p.restarts()).queue(b)
	}
	slices.Concat(first, placeAll(placements)).run(b)
}

func (p *plan) blame(err error) error {
	return fmt.Errorf("cannot restore agent %d of tree %.100q: %w", p.Entity.ID(), p.Tree, err)
}
