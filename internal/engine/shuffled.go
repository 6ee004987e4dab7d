package engine

import (
	"github.com/archebt/arche-bt/internal/base/shuffle"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/storage"
)

// shuffling is room for the random orders of a plugin that has that setting.
type shuffling struct {
	ids shuffle.Shuffler[uint32]
	// thinkers[taken:] are the IDs of the agents that are yet to think in this frame, once they are listed.
	thinkers []uint32
	taken    int
	listed   bool
}

// inOrder puts the IDs of some agents in the order of this frame's steps.
func (b *Behaviours) inOrder(ids []uint32) []uint32 {
	if b.settings.Shuffled {
		b.shuffling.ids.Shuffle(ids, b.table.OrderSeed(""), func(id uint32) uint64 { return uint64(id) })
	}
	return ids
}

// thinkShuffled is [Behaviours.Think], an agent at a time.
func (b *Behaviours) thinkShuffled(work func(*Worker)) {
	s := &b.shuffling
	if !s.listed {
		s.thinkers, s.taken, s.listed = b.inOrder(b.table.Thinking(s.thinkers[:0])), 0, true
	}
	for s.taken < len(s.thinkers) {
		b.alone.thinkers = b.table.Thinker(s.thinkers[s.taken])
		s.taken++
		work(&b.alone)
	}
	b.table.Shrink()
}

// openPass plans one for the runs of a task.
func (b *Behaviours) openPass(pass *storage.Pass, task *exec.Leaf) {
	if pass.Shuffled = b.settings.Shuffled; pass.Shuffled {
		pass.Seed = b.table.OrderSeed(task.Name)
		_, pass.FirstRun = b.table.Origin()
	}
	b.store.Open(pass, task.Task)
}

// SetSeed starts every stream again from a seed, which outlasts a reset.
func (b *Behaviours) SetSeed(seed uint64) {
	b.settings.Seed = seed
	b.table.SetSeed(seed, true)
}
