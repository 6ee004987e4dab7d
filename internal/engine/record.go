package engine

import (
	"slices"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/recording"
)

// Ring returns the one that all notes go into, or nil.
func (b *Behaviours) Ring() *recording.Ring {
	if ring := b.probes.ring; ring != nil {
		ring.Follow(b.env.Trees)
	}
	return b.probes.ring
}

func (b *Behaviours) markRing() (mark recording.Mark) {
	if ring := b.Ring(); ring != nil {
		mark = ring.Mark()
	}
	return mark
}

// beginEpoch is for when the agents and frames are no longer those that were noted. The ring keeps the frames that led to a mark, if it has them.
func (b *Behaviours) beginEpoch(at recording.Mark) {
	b.probes.epoch++
	if ring := b.Ring(); ring != nil && !ring.Rewind(at) {
		ring.Restart(b.env.Trees)
	}
}

// SetRing starts recording into one, or stops if it is nil.
func (b *Behaviours) SetRing(ring *recording.Ring) {
	b.probes.ring = ring
	b.traceAsAsked()
}

// Recording returns a copy of the ring, with where the agents are now. No step may be under way. An earlier copy of this epoch saves work.
func (b *Behaviours) Recording(earlier *recording.Recording) *recording.Recording {
	rec := b.Ring().Copy(b.table.Clock().Read(), earlier)
	for _, t := range b.env.Events {
		rec.Events = append(rec.Events, t.Name)
	}
	for a := range b.table.All(agents.Started) {
		b.notePresence(a, rec.AddPresent)
	}
	return rec
}

// Installed tells the ring of an agent that a load or import has put inside some nodes.
func (b *Behaviours) Installed(entity agents.Entity) {
	if a, found := b.table.Find(entity); found && a.Is(agents.Started) && b.probes.ring != nil {
		b.notePresence(a, b.Ring().Write)
	}
}

func (b *Behaviours) notePresence(a agents.Agent, write func(agents.Entity, *exec.Tree, []exec.Note)) {
	p := &b.probes
	for k := range a.Lanes() {
		tree := b.TreeOf(a, a.Lane(k))
		p.nodes, p.notes = tree.Inside(p.nodes[:0], a, a.Lane(k)), p.notes[:0]
		for _, i := range slices.Backward(p.nodes) {
			p.notes = append(p.notes, exec.Note{Node: i, Cause: program.None, Reason: exec.ByImport})
		}
		write(a.Entity(), tree, p.notes)
	}
}

// recordStep is [Behaviours.endStep] for when the ring is all that listens, which runs no code of the game's. It reports whether that is so.
func (b *Behaviours) recordStep(m *exec.Machine) bool {
	if !b.env.Terse || m.Tree().Runs {
		return false
	}
	b.probes.ring.Write(m.Agent().Entity(), m.Tree(), m.TakeNotes())
	return true
}

// noteEvent tells those who watch an agent what has become of an event of its. It is for outside a step.
func (b *Behaviours) noteEvent(agent agents.Entity, event uint16, fate exec.Fate) {
	if b.env.Traced == nil || !b.Traced(agent) {
		return
	}
	if _, tree, found := b.Find(agent); found {
		b.probes.notes = append(b.probes.notes[:0], exec.EventNote(tree, event, fate))
		b.Publish(agent, tree, b.probes.notes)
	}
}
