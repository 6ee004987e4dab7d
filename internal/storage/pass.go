package storage

import (
	"cmp"
	"slices"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/base/shuffle"
)

// ChunkSize is the most rows that a loop works on at a time.
const ChunkSize = 256

// Pass is the plan for one loop over the runners of a task that have no TaskTransition.
//
// Its order depends on nothing but the rows: archetypes come by the names of their components,
// and then the runners with a relation, by ID. So a load that places the runners in this order restores it.
// Going by ID throughout would cost many times as much, since it reads every column at random.
type Pass struct {
	// Sound: the runners in the world are exactly those that are claimed.
	Sound bool
	// If Shuffled, the order is a random one, which depends on nothing but the Seed and the cursors.
	Shuffled bool
	Seed     uint64
	// FirstRun is where run numbers start, which differs from one reset of the world to the next.
	FirstRun uint32
	// Workers is how many are to share it, if several are.
	Workers int

	task      ID
	rows      int
	lock      ecs.Query
	columns   []archetype
	chunks    []chunk
	scattered []Entity
	shuffler  shuffle.Shuffler[Entity]
}

// archetype has a query that stands on its first row.
type archetype struct {
	rank     uint64
	entities []Entity
	direct   bool
	query    ecs.Query
}

// chunk is some rows of an archetype or, if that is nil, some of the scattered runners.
type chunk struct {
	archetype    *archetype
	from, length int
}

// Open plans a pass, and locks the world until it is closed.
func (s *Store) Open(p *Pass, task Task) {
	s.plan(p, &s.tasks[task])
	p.lock = s.Lock()
}

// Close ends a pass.
func (p *Pass) Close() { p.lock.Close() }

// Chunks returns how many chunks the pass has.
func (p *Pass) Chunks() int { return len(p.chunks) }

// Share returns the first chunk of a worker's share. The shares have about as many rows each.
func (p *Pass) Share(worker int) (chunk int) {
	for before := 0; before*p.Workers < p.rows*worker; chunk++ {
		before += p.chunks[chunk].length
	}
	return chunk
}

func (s *Store) plan(p *Pass, task *taskType) {
	p.rows = 0
	p.task, p.columns, p.chunks, p.scattered = task.id, p.columns[:0], p.chunks[:0], p.scattered[:0]
	var sum uint64
	query := s.world.Query(&task.holders)
	for length := 1; query.Step(length); {
		mask := query.Mask()
		shape := s.shapeOf(&mask)
		entities := s.entitiesAt(&query)
		if length, sum = len(entities), sum+checksums(entities); mask.Get(s.transition) {
			continue
		}
		if p.rows += length; shape.hasRelation || p.Shuffled {
			p.scattered = append(p.scattered, entities...)
		} else {
			p.columns = append(p.columns, archetype{shape.rank, entities, !mask.Get(s.branch), query})
		}
	}
	p.Sound = sum == task.claimed

	for i := range p.columns {
		p.chunks = append(p.chunks, chunk{archetype: &p.columns[i]})
	}
	slices.SortFunc(p.chunks, func(a, b chunk) int { return cmp.Compare(a.archetype.rank, b.archetype.rank) })
	s.sortScattered(p)
	size := ChunkSize
	if p.Workers > 1 {
		size = min(size, p.rows/(4*p.Workers)+1)
	}
	for _, whole := range p.chunks {
		p.split(whole.archetype, len(whole.archetype.entities), size)
	}
	p.split(nil, len(p.scattered), size)
	p.chunks = slices.Delete(p.chunks, 0, len(p.columns))
}

func (s *Store) sortScattered(p *Pass) {
	if !p.Shuffled {
		slices.SortFunc(p.scattered, func(a, b Entity) int { return cmp.Compare(a.ID(), b.ID()) })
		return
	}
	p.shuffler.Shuffle(p.scattered, p.Seed, func(runner Entity) uint64 {
		cursor := (*components.TaskTree)(s.world.GetUnchecked(runner, s.cursor))
		return uint64(cursor.Agent.ID())<<32 | uint64(cursor.Run-p.FirstRun)
	})
}

func (p *Pass) split(a *archetype, length, size int) {
	for from := 0; from < length; from += size {
		p.chunks = append(p.chunks, chunk{a, from, min(size, length-from)})
	}
}
