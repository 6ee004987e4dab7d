package inspector

import (
	"context"
	"fmt"
	"net/http"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/recording"
	"github.com/archebt/arche-bt/internal/storage"
)

// runID changes whenever entities are given out afresh: with the process, a reset of the world, or a load.
type runID uint32

// agentID names an entity for good, whether or not it has a tree. Its text is "run:ID:generation", or empty if it is zero.
type agentID struct {
	run    runID
	entity ecs.Entity
}

func (a agentID) IsZero() bool { return a.entity.IsZero() }

func (a agentID) MarshalText() ([]byte, error) {
	if a.IsZero() {
		return nil, nil
	}
	return fmt.Appendf(nil, "%d:%d:%d", a.run, a.entity.ID(), a.entity.Generation()), nil
}

func (a *agentID) UnmarshalText(text []byte) (err error) {
	var id, generation uint32
	if len(text) > 0 {
		_, err = fmt.Sscanf(string(text), "%d:%d:%d", &a.run, &id, &generation)
	}
	a.entity = storage.EntityOf(id, generation)
	return err
}

func (g *game) run() runID { return g.firstRun + runID(g.ai.Epoch()) }

func (g *game) idOf(entity ecs.Entity) agentID { return agentID{g.run(), entity} }

// absence says why an entity is no longer in the world, or nothing if it is.
func (g *game) absence(agent agentID) string {
	switch {
	case agent.run != g.run():
		return "was in an earlier run"
	case !isAlive(g.ai.World(), agent.entity):
		return "was removed"
	}
	return ""
}

// isAlive is for an entity from a request: arche panics on an ID that it never gave out.
func isAlive(world *ecs.World, entity ecs.Entity) bool {
	defer func() { _ = recover() }()
	return world.Alive(entity)
}

func (g *game) find(ctx context.Context, request findRequest) (found agentID, err error) {
	if request.Frame != nil {
		p, err := g.lookBack(ctx, *request.Frame, false)
		if err != nil {
			return found, err
		}
		return p.find(request.ID, *request.Frame)
	}
	err = g.do(ctx, func() error {
		// Only a query tells the generation of an entity that has no tree.
		for query := g.ai.World().Query(ecs.All()); query.Next(); {
			if query.Entity().ID() == request.ID {
				found = g.idOf(query.Entity())
				query.Close()
				return nil
			}
		}
		if ring := g.engine.Ring(); ring != nil {
			if dead, was := recording.LastWithID(ring.Backward(g.engine.Agents().Clock().Read()), request.ID); was {
				found = g.idOf(dead)
				return nil
			}
		}
		return refuse(http.StatusNotFound, "no entity has the ID %d now", request.ID)
	})
	return found, err
}
