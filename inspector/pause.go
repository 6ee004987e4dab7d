package inspector

import (
	"sync"
	"sync/atomic"
)

// SharePause makes one pause of this inspector's and another's, for a game with several worlds: a pause,
// step or breakpoint in any page holds them all at the same frame. Each frame must update each world's
// plugin once, on any goroutine.
//
// Panics if the other inspector has no game.
func SharePause(other *Inspector) Option {
	if other.game == nil {
		panic("inspector: an editor has no pause to share")
	}
	return func(o *options) { o.pause = other.game.pause }
}

// pause is shared by the worlds of a game. A round is one update of each, whether it is held or not.
type pause struct {
	// held is the answer for a whole round. It is settled at the end of the one
	// before, so that the game can ask before it runs its own systems.
	held atomic.Bool

	mu sync.Mutex
	// cause is nil while the game runs.
	cause *wirePause
	// byGame: the game paused itself, so the pause needs no page.
	byGame bool
	// steps is the number of rounds to run although paused.
	steps         int
	worlds, pages int
	// passed is the number of worlds that have had their turn in this round.
	round, passed int
}

func (p *pause) locked(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
}

func (p *pause) why() (cause *wirePause) {
	p.locked(func() { cause = p.cause })
	return cause
}

func (p *pause) count(worlds, pages int) {
	p.locked(func() { p.worlds, p.pages = p.worlds+worlds, p.pages+pages })
}

// pass ends a world's turn. nextRound is that world's own.
func (p *pause) pass(nextRound *int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if *nextRound > p.round {
		p.endRound() // another world has missed its turn
	}
	*nextRound = p.round + 1
	if p.passed++; p.passed >= p.worlds {
		p.endRound()
	}
}

func (p *pause) endRound() {
	if p.pages == 0 && !p.byGame {
		p.cause, p.steps = nil, 0
	}
	if held := p.cause != nil && p.steps == 0; held != p.held.Load() {
		p.held.Store(held)
	}
	p.round, p.passed, p.steps = p.round+1, 0, max(p.steps-1, 0)
}

// revise changes the answer for the next round, if that has been settled and has not begun.
func (p *pause) revise() {
	if p.passed == 0 {
		p.held.Store(p.cause != nil)
	}
}

func (p *pause) byPage() {
	p.locked(func() {
		if p.cause == nil {
			p.cause = &wirePause{By: "page"}
		}
	})
}

func (p *pause) step() { p.locked(func() { p.cause, p.steps = &wirePause{By: "step"}, p.steps+1 }) }

func (p *pause) resume() { p.locked(func() { p.cause, p.steps, p.byGame = nil, 0, false }) }

// hit pauses once this frame is over, and reports whether it is the frame's first.
func (p *pause) hit(hit wireHit) (isFirst bool) {
	p.locked(func() {
		if isFirst = p.cause == nil || p.cause.Hit == nil; isFirst {
			p.cause, p.steps = &wirePause{By: "breakpoint", Hit: new(hit)}, 0
			p.revise()
		}
	})
	return isFirst
}

// setByGame takes note that the game has paused or resumed itself. A tick that is under way when it pauses is run whole.
func (p *pause) setByGame(paused bool) {
	p.locked(func() {
		if p.cause, p.steps, p.byGame = nil, 0, paused; paused {
			p.cause = &wirePause{By: "game"}
		} else {
			p.revise()
		}
	})
}

func (p *pause) isByGame() (is bool) {
	p.locked(func() { is = p.byGame })
	return is
}
