package systems

import (
	"math/bits"

	"github.com/archebt/arche-bt/internal/engine"
)

// skipQuiet reads the flat lists of guards of the agents in word i of a bitmap,
// from the lowest on. It stops at the first agent that is due or has a guard which
// no longer says what it said, and returns the bits from that one on. For most
// guarded agents in most frames, this loop is all that happens.
//
// The step that follows reuses the answers: heard are the tests that were read.
func (w *walker) skipQuiet(i int, todo, due uint64) (_ uint64, heard []engine.Test) {
	b := w.Engine
	world, agents, lookouts := b.World, b.Agents.Word(i), b.Lookouts.Word(i)
	for ; todo&-todo&^due != 0; todo &= todo - 1 {
		bit := bits.TrailingZeros64(todo) % 64
		a, lookout := &agents[bit], lookouts[bit]
		if lookout == nil {
			break
		}
		if lookout.NeedsMind || a.HasOwnTime() {
			w.turnTo(a)
		} else {
			w.Cursor.Agent, w.View.Delta = a.Entity, b.Clock.Seconds
		}
		for k := range lookout.Tests {
			var answer bool
			test := &lookout.Tests[k]
			switch {
			case !world.Alive(a.Entity):
				return todo, nil
			case test.IsPresence:
				answer = world.HasUnchecked(a.Entity, test.ID)
			case test.Call != nil:
				w.Cursor.Node = uint16(test.Node)
				answer = test.Call(&w.View, test.Data)
			default:
				answer = w.ask(test.Node)
			}
			if answer != test.Want {
				return todo, lookout.Tests[:k+1]
			}
		}
	}
	return todo, nil
}

// recall gives a step the answers that led to it: all as wanted, but the last.
func (w *walker) recall(heard []engine.Test) {
	for k, test := range heard {
		w.remember(test.Node, test.Want != (k == len(heard)-1))
	}
}
