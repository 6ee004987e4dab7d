package systems

import (
	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/store"
)

// Transition steps each agent that is due, alert or has a TaskTransition:
// once, and in the order of their entity IDs.
type Transition struct {
	w walker
	// touched takes what is read ahead, so that the reads are not optimised away.
	touched bool
}

// Initialize finds the plugin's resource.
func (s *Transition) Initialize(world *ecs.World) { s.w.Init(resource(world)) }

// Update runs the system.
func (s *Transition) Update(*ecs.World) {
	w, b := &s.w, s.w.Engine
	defer w.rescue()
	markSignalled(b)
	deliverEvents(b)

	for i := range max(len(b.Due), len(b.Alert)) {
		if i%wordsAhead == 0 && b.Expected.Anchors > manyRunners {
			s.readAhead(i)
		}
		due := b.Due.Word(i)
		for todo := (due | b.Alert.Word(i)) &^ b.Resting.Word(i); todo != 0; todo &= todo - 1 {
			var heard []engine.Test
			if todo&-todo&due == 0 {
				if todo, heard = w.skipQuiet(i, todo, due); todo == 0 {
					break
				}
			}
			id := store.Lowest(i, todo)
			b.Due.Remove(id)
			if w.attend(b.Agents.Find(id)) {
				w.recall(heard)
				w.step()
			}
		}
	}
	w.done()
}

// step takes one agent from the tasks it had to the tasks it should have,
// through any number of nodes.
func (w *walker) step() {
	// Read the TaskTree of each runner. Finished tasks write their outputs and are stopped.
	w.load()
	// Move the cursors. This calls instant leaves, and touches no entity.
	w.takeEvents()
	if len(w.nodes[root].Shields) > 0 {
		w.resumeShields()
	}
	result := w.resume(&w.lanes[0], root)
	if w.events != 0 {
		w.keepEvents()
	}
	// Make one exchange for each runner whose task changed, and start the new tasks.
	w.commit(result)
}

func markSignalled(b *engine.Behaviours) {
	query := b.World.Query(&b.Signalled)
	for query.Next() {
		if a := b.Find((*components.TaskTree)(query.Get(b.IDs.Tree)).Agent); a != nil {
			b.Disturb(a, query.Entity())
		}
	}
}
