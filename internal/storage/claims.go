package storage

import (
	"github.com/mlange-42/arche/ecs"
)

// The store keeps the totals of all claims. What the game adds or removes with
// arche's own calls shows as a difference between those and the world.

type counts struct {
	// marked are the runners and the detached agents.
	marked, tasks int
}

// checksum is not linear, so that other entities do not easily have the same sum.
func checksum(entity Entity) uint64 {
	x := uint64(entity.ID()) | uint64(entity.Generation())<<32
	return x * x
}

func checksums(entities []Entity) (sum uint64) {
	for ; len(entities) >= 4; entities = entities[4:] {
		sum += checksum(entities[0]) + checksum(entities[1]) + checksum(entities[2]) + checksum(entities[3])
	}
	for _, entity := range entities {
		sum += checksum(entity)
	}
	return sum
}

// Claim counts a runner as the library's. With no task, it counts the tag of a detached agent too.
func (s *Store) Claim(r Runner) {
	if s.claimed.marked++; r.Task != 0 {
		s.claimed.tasks++
		s.tasks[r.Task].claimed += checksum(r.Entity)
	}
}

// Disown undoes [Store.Claim].
func (s *Store) Disown(r Runner) {
	if s.claimed.marked--; r.Task != 0 {
		s.claimed.tasks--
		s.tasks[r.Task].claimed -= checksum(r.Entity)
	}
}

// DisownAll is for a world that was reset.
func (s *Store) DisownAll() {
	s.claimed = counts{}
	for task := range s.tasks {
		s.tasks[task].claimed = 0
	}
}

// Balanced reports whether the world has as many runners and tasks as are claimed. It visits no entity.
func (s *Store) Balanced() bool { return s.claimed == counts{s.count(&s.marked), s.count(&s.withTask)} }

// Missing returns how many more runners and detached agents are claimed than the world has.
func (s *Store) Missing() int { return s.claimed.marked - s.count(&s.marked) }

func (s *Store) count(filter ecs.Filter) int {
	query := s.world.Query(filter)
	defer query.Close()
	return query.Count()
}

// Marked returns the entities that have a TaskTree, or the tag of a detached agent.
func (s *Store) Marked() (entities []Entity) {
	for query := s.world.Query(&s.marked); query.Next(); {
		entities = append(entities, query.Entity())
	}
	return entities
}

// IsBranch reports whether a living entity has the tag of a sub-entity.
func (s *Store) IsBranch(entity Entity) bool { return s.Has(entity, s.branch) }

// IsDetached reports whether a living entity has the tag of a detached agent.
func (s *Store) IsDetached(entity Entity) bool { return s.Has(entity, s.detached) }

// IsBare reports whether a living entity has no component of the game's.
func (s *Store) IsBare(entity Entity) bool {
	mask, own := s.world.Mask(entity), s.ownMask()
	return own.Contains(&mask)
}

// ownMask has the library's components and the tasks.
func (s *Store) ownMask() ecs.Mask {
	own := ecs.All(s.cursor, s.transition, s.result, s.branch, s.detached)
	return own.Or(&s.taskMask)
}

// OtherTask returns a task that a living runner has besides its own, or zero.
func (s *Store) OtherTask(r Runner) Task {
	mask := s.world.Mask(r.Entity)
	if r.Task != 0 {
		mask.Set(s.tasks[r.Task].id, false)
	}
	for task := 1; mask.ContainsAny(&s.taskMask); task++ {
		if mask.Get(s.tasks[task].id) {
			return Task(task)
		}
	}
	return 0
}

// Scrub takes off a living entity all that the library would have put on a runner, but did not: it is a copy, or was loaded.
func (s *Store) Scrub(entity Entity) {
	ids := append(make([]ID, 0, 8), s.cursor, s.transition, s.result, s.branch, s.detached)
	for task := 1; task <= int(s.lastTask); task++ {
		if s.Has(entity, s.tasks[task].id) {
			ids = append(ids, s.tasks[task].id)
		}
	}
	s.Remove(entity, ids...)
}

// ScrubCopy is [Store.Scrub] for an entity without a tree, if it has the marks of one with.
func (s *Store) ScrubCopy(entity Entity) {
	if s.Alive(entity) && (s.Has(entity, s.cursor) || s.Has(entity, s.detached) || s.Has(entity, s.branch)) {
		s.Scrub(entity)
	}
}
