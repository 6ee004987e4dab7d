package main

import (
	"errors"

	bt "github.com/joeycumines/go-behaviortree"
)

// goBT is github.com/joeycumines/go-behaviortree: a tree of closures for each
// agent, with Memorize wherever a node keeps its place.
type goBT struct {
	troupe
	roots []bt.Node
}

func newGoBT(w workload, agents int) simulation {
	s := &goBT{roots: make([]bt.Node, agents)}
	s.init(w, agents)
	for agent := range s.roots {
		s.roots[agent] = s.build(&s.actors[agent])
	}
	s.rewind = func(agent int) {
		s.actors[agent].halting = true
		_, _ = s.roots[agent].Tick()
	}
	s.tick = func(from, to int) {
		for _, root := range s.roots[from:to] {
			if _, err := root.Tick(); err != nil {
				panic(err)
			}
		}
	}
	return s
}

// errHalted unwinds a running branch. It is how a Memorize can be made to forget.
var errHalted = errors.New("halted")

func (s *goBT) build(a *actor) bt.Node {
	leaf := func(number int32) bt.Node {
		j := job{number: number}
		return bt.New(func([]bt.Node) (bt.Status, error) {
			if a.halting {
				j.active = false
				return bt.Failure, errHalted
			}
			return statusOf(j.advance(&s.ledger, a), bt.Running), nil
		})
	}
	sequence := func(children ...bt.Node) bt.Node { return bt.New(bt.Memorize(bt.Sequence), children...) }
	switch {
	case s.asleep:
		return bt.New(func([]bt.Node) (bt.Status, error) { return statusOf(s.frame >= sleepFrames, bt.Running), nil })
	case s.parallel:
		return bt.New(again, bt.New(allAtOnce(),
			sequence(leaf(0), leaf(1)), sequence(leaf(2), leaf(3)), sequence(leaf(4), leaf(5))))
	}
	lucky := bt.New(func([]bt.Node) (bt.Status, error) { return statusOf(oneInFour(a.random.next()), bt.Failure), nil })
	choice := bt.New(bt.Memorize(bt.Selector),
		sequence(lucky, leaf(0), leaf(1)), sequence(lucky, leaf(2), leaf(3)),
		sequence(lucky, leaf(4), leaf(5)), sequence(leaf(6), leaf(7)))
	for range s.depth {
		choice = bt.New(bt.Sequence, choice) // with one child, there is no place to keep
	}
	if !s.guarded {
		return bt.New(again, choice)
	}
	return bt.New(again, bt.New(s.byPriority(a), leaf(flee), leaf(rest), bt.New(again, choice)))
}

func statusOf(ok bool, otherwise bt.Status) bt.Status {
	if ok {
		return bt.Success
	}
	return otherwise
}

// again is a loop that loses no frame.
func again(children []bt.Node) (bt.Status, error) {
	status, err := children[0].Tick()
	if status != bt.Running && err == nil {
		_, err = children[0].Tick()
	}
	return bt.Running, err
}

// byPriority is a reactive selector that halts, which the library does not have.
func (s *goBT) byPriority(a *actor) bt.Tick {
	active := -1
	return func(children []bt.Node) (bt.Status, error) {
		chosen := 2
		if a.alarmed {
			chosen = 0
		} else if a.shift.tired(s.frame) {
			chosen = 1
		}
		if active >= 0 && active != chosen {
			a.halting = true
			_, _ = children[active].Tick()
			a.halting = false
		}
		status, err := children[chosen].Tick()
		if active = chosen; status != bt.Running {
			active = -1
		}
		return status, err
	}
}

// allAtOnce is a parallel without the goroutines of the library's Fork.
func allAtOnce() bt.Tick {
	var done uint
	return func(children []bt.Node) (bt.Status, error) {
		for i, child := range children {
			if done&(1<<i) != 0 {
				continue
			}
			if status, err := child.Tick(); err != nil {
				return bt.Failure, err
			} else if status != bt.Running {
				done |= 1 << i
			}
		}
		if done != 1<<len(children)-1 {
			return bt.Running, nil
		}
		done = 0
		return bt.Success, nil
	}
}
