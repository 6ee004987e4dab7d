package snapshot

import (
	"errors"
	"fmt"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/storage"
)

// claims checks the entities of a save against the world.
type claims struct {
	b      *engine.Behaviours
	issued uint32
	taken  map[agents.Entity]bool
	// lastID is that of the latest agent with a tree.
	lastID uint32
}

func (c *claims) wasRemoved(entity agents.Entity) bool {
	return !entity.IsZero() && entity.ID() <= c.issued && !c.b.Store().Alive(entity)
}

func (c *claims) agent(p *plan) error {
	store := c.b.Store()
	switch {
	case c.taken[p.Entity]:
		return errors.New("it is listed twice")
	case p.Removed && !c.wasRemoved(p.Entity):
		return errors.New("it had been removed, but the world does not say so; restore the entities first")
	case !p.Removed && (!store.Exists(p.Entity) || store.IsBranch(p.Entity) && p.match != nil):
		return errors.New("the world has no such entity; restore the entities first")
	}
	if c.taken[p.Entity] = p.match != nil; p.match == nil {
		return nil
	}
	if p.Entity.ID() <= c.lastID && !p.replaced {
		return errors.New("it is listed twice, or out of turn")
	} else if !p.replaced {
		c.lastID = p.Entity.ID()
	}
	switch {
	case p.Removed:
	case p.Detached:
		return engine.CanDetach(p.match.tree)
	case store.CursorOn(p.Entity) == nil && len(p.Lanes) > 0:
		return c.ownTask(p)
	}
	return nil
}

// ownTask accepts the task that a save system has restored without its cursor, and no other.
func (c *claims) ownTask(p *plan) error {
	own := storage.Runner{Entity: p.Entity}
	if p.saved[0].task != nil {
		own.Task = p.saved[0].task.Task
	}
	if other := c.b.Store().OtherTask(own); other != 0 {
		return c.b.TaskTypeError(other)
	}
	return nil
}

// runners finds the sub-entities that came with the world. It returns all the entities that have any of the library's components.
func (c *claims) runners(plans []*plan) (marked []agents.Entity, _ error) {
	store := c.b.Store()
	for _, p := range plans {
		for call := range p.calls() {
			for k := range call.saved {
				l := &call.saved[k]
				if call.isOwnRunner(k) {
					l.Entity, l.reusable = p.Entity, true
				} else if l.reusable = !c.taken[l.Entity] && (l.Lost && c.wasRemoved(l.Entity) || c.isSubEntity(l.Entity)); l.reusable {
					c.taken[l.Entity] = true
				}
				if l.reusable && store.Alive(l.Entity) && store.CursorOn(l.Entity) == nil {
					marked = append(marked, l.Entity)
				}
			}
		}
	}
	return append(marked, store.Marked()...), c.checkBelonging()
}

// isSubEntity also accepts one without its tag, which a save system may have skipped.
func (c *claims) isSubEntity(entity agents.Entity) bool {
	store := c.b.Store()
	return store.Exists(entity) && (store.IsBare(entity) || store.IsBranch(entity))
}

// checkBelonging refuses a world with agents that the save knows nothing of. A copy of a runner names another entity.
func (c *claims) checkBelonging() error {
	for _, entity := range c.b.Store().Marked() {
		if cursor := c.b.Store().CursorOn(entity); cursor != nil && cursor.Agent == entity && !c.taken[entity] {
			return fmt.Errorf("the save does not belong to this world: it does not know entity %d, which has a TaskTree", entity.ID())
		}
	}
	return nil
}
