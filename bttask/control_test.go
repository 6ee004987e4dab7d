package bttask_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// playlist is a control node that runs the children in Order, and ends as the last did.
type playlist struct {
	Order  []int
	Played int `bt:"played,out"`
}

func (s *stage) playlist(options ...bttask.LeafOption) bp.Node {
	return bttask.Control(s.Plugin, "Playlist", func(_ bttask.Run, p *playlist, turn bttask.Turn) bttask.Decision {
		s.note("(%d/%d %s)", turn.Child, turn.Children, turn.Outcome)
		if p.Played == len(p.Order) {
			return turn.End(turn.Outcome)
		}
		p.Played++
		return turn.Run(p.Order[p.Played-1])
	}, options...)
}

func TestControlNodeIsToldWhichChildEndedAndHow(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		defer s.watch()()
		s.start(s.playlist().Set("Order", []int{2, 0, 1}).Bind("played", "n").Over(sayNo("a"), job("B", 1, "left"), job("C", 2)), bp.Var("n", 0))
		s.expect("0 (-1/3 ) +C | 2 C:success (2/3 success) a (0/3 failure) +B | 3 B:left (1/3 left) =left")
		assert.Equal(t, 3, s.variable(s.agent, "n"))
	})
}

func TestControlNodeCannotSpin(t *testing.T) {
	s := newStage(t)
	s.start(s.playlist().Set("Order", []int{0, 0, 0}).Over(say("a")))
	s.expect("0 (-1/1 ) a (0/1 success) | 1 a (0/1 success) | 2 a (0/1 success) =success")
}

func TestHaltedControlNodeStartsAfreshUnlessItRemembers(t *testing.T) {
	for second, options := range map[string][]bttask.LeafOption{"A": nil, "B": {bttask.Remembers()}} {
		s := newStage(t)
		list := s.playlist(options...).Set("Order", []int{0, 1}).Over(endless("A"), endless("B"))
		s.start(bp.Retry(2, bp.Timeout(sec, list)))
		s.expect("0 (-1/2 ) +A | 1 -A (-1/2 ) +" + second + " | 2 -" + second + " =failure")
	}
}

func TestControlNodesShareNoState(t *testing.T) {
	s := newStage(t)
	list := s.playlist(bttask.Remembers()).Set("Order", []int{0}).Over(bp.Idle())
	s.spawn(s.start(bp.Parallel(list, list)))
	s.expect("0 (-1/1 ) (-1/1 ) (-1/1 ) (-1/1 )")
}

func TestControlNodeMayHaveNamedOutcomes(t *testing.T) {
	s := newStage(t)
	giveUp := bttask.Control(s.Plugin, "GiveUp", func(_ bttask.Run, _ *struct{}, turn bttask.Turn) bttask.Decision {
		return turn.End("bored")
	}, bttask.Outcomes("bored"))
	s.start(bp.Machine(bp.State("a", giveUp.Over(bp.Idle()), bp.On("bored", "end")), bp.Final("end", "done")))
	s.expect("0 =done")
}
