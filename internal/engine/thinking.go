package engine

import (
	"math"
	"time"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/base/pool"
)

// stepping is how far the agents of a frame have got. They go by in stretches of IDs, and workers share one in which all are concurrent.
type stepping struct {
	// next is the word of IDs at which the next stretch begins, and joined counts the workers of the last that have been taken over.
	next, joined int
	// blocked: that word has an agent which is not concurrent.
	blocked  bool
	thinking pool.Gauge
}

// BeginThinking lists the agents that have reason to think.
func (b *Behaviours) BeginThinking() {
	t := &b.team
	t.next, t.joined, t.active, t.blocked = 0, 0, 0, false
	if b.settings.Workers > 1 {
		t.limit = pool.Limit(b.settings.Workers, &t.thinking, t.systems[:len(b.tasks)+1])
	}
	b.shuffling.listed = false
	b.findLate()
}

// Think has workers go through those agents, as if one did so in order. After a panic it goes on from there.
func (b *Behaviours) Think(work func(*Worker)) {
	if b.settings.Shuffled {
		b.thinkShuffled(work)
		return
	}
	for t := &b.team; ; {
		switch work(&b.alone); {
		case t.joined < t.active:
			t.workers[t.joined].join()
		case t.blocked:
			b.alone.thinkers = b.table.Thinkers(b.store, agents.Span{From: t.next, To: t.next + 1})
			t.next, t.blocked = t.next+1, false
		case t.next >= b.table.Words():
			b.table.Shrink()
			return
		case b.settings.Workers < 2 || b.env.Traced != nil || b.store.HasListener(): // which may do anything between two steps
			b.alone.thinkers, t.next = b.table.Thinkers(b.store, agents.Span{From: t.next, To: math.MaxInt}), math.MaxInt
		default:
			b.thinkThroughStretch(work)
		}
	}
}

func (b *Behaviours) thinkThroughStretch(work func(*Worker)) {
	t, allowed := &b.team, b.concurrency().Trees
	if t.concurrency.All {
		allowed = nil
	}
	span, left := b.table.Stretch(t.next, allowed)
	t.next, t.blocked = span.To, span.To < b.table.Words()
	workers, thinkers := t.thinking.Workers(left, min(t.limit, span.To-span.From)), left
	if workers < 2 || left == 0 {
		if b.alone.thinkers = b.table.Thinkers(b.store, span); t.thinking.Due() {
			start := time.Now()
			work(&b.alone)
			t.thinking.Note(thinkers, time.Since(start))
		}
		return
	}
	b.table.Reserve()
	for k, w := range b.prepare(workers) {
		share, has := b.table.Cut(&span, (left+workers-k-1)/(workers-k))
		w.thinkers, left = w.table.Thinkers(b.store, share), left-has
	}
	lock := b.store.Lock()
	t.joined = 0
	t.thinking.Note(thinkers, t.share(work))
	lock.Close()
}

// join makes the moves that a worker has put aside. If it has stopped early, it leaves the rest to the worker that is alone.
func (w *Worker) join() {
	b := w.b
	w.replay()
	b.team.joined++
	w.handOver(0)
	b.announce(b.record(b.table, w.reports))
	w.reports = w.reports[:0]
	b.alone.thinkers = b.table.TakeOver(w.left)
	if w.left = (agents.Thinkers{}); w.fault != nil {
		b.alone.thinkers = b.table.TakeOver(w.thinkers)
	}
	// What is left in its machine is seen to as it would be in the world's own.
	own := b.machine
	defer func() {
		b.machine = own
		w.table.Return()
	}()
	b.machine = w.machine
	b.countDropped(w.machine.Leftovers())
	if w.fault != nil {
		panic(b.rescue(w.fault))
	}
	b.endStep()
	if gone := w.gone; gone != 0 {
		b.machine, w.gone = own, 0
		b.Stop(b.table.At(gone))
	}
}

// Stop takes its tree off an agent whose entity is gone. That ends a worker's share.
func (w *Worker) Stop(a agents.Agent) {
	if w.aside == nil {
		w.b.Stop(a)
		return
	}
	w.gone, w.left, w.thinkers = a.Entity().ID(), w.thinkers, agents.Thinkers{}
}
