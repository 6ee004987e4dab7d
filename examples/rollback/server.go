package main

import (
	"strings"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/bttask"
)

// server plays on without the inputs that are late, and goes back when they come.
type server struct {
	*game
	// past is a ring, with the state before each of the last frames and the input of that frame.
	past []moment
	feed *bttask.Feed

	rollbacks, replayed int
}

type moment struct {
	world bttask.Snapshot
	score score
	input input
}

// message is an input, and the frame that it was meant for.
type message struct {
	frame int64
	input input
}

// newServer takes inputs that are up to so many frames late.
func newServer(g *game, lag int) *server {
	return &server{game: g, past: make([]moment, lag+1), feed: g.ai.Feed()}
}

func (s *server) before(frame int64) *moment { return &s.past[frame%int64(len(s.past))] }

// receive takes in some inputs, and plays the frames since the earliest again.
func (s *server) receive(messages []message) error {
	now := s.ai.Frame()
	earliest := now
	for _, m := range messages {
		s.before(m.frame).input, earliest = m.input, min(earliest, m.frame)
	}
	if earliest == now {
		return nil
	}
	if err := s.ai.Restore(&s.before(earliest).world); err != nil {
		return err
	}
	s.score, s.rollbacks, s.replayed = s.before(earliest).score, s.rollbacks+1, s.replayed+int(now-earliest)
	for range now - earliest {
		if err := s.step(); err != nil {
			return err
		}
	}
	return nil
}

func (s *server) step() error {
	m := s.before(s.ai.Frame())
	if err := s.ai.Snapshot(&m.world); err != nil {
		return err
	}
	m.score = s.score
	s.play(m.input)
	return nil
}

// update runs a new frame, and forgets the one that is now too old to go back to.
func (s *server) update(messages []message) error {
	if err := s.receive(messages); err != nil {
		return err
	}
	err := s.step()
	s.before(s.ai.Frame()).input = input{}
	delete(s.planner, s.ai.Frame()-int64(len(s.past)))
	return err
}

// client knows what each deer is doing only from what it has been told.
type client struct {
	doing   map[ecs.Entity]string
	changes int
}

// tell sends what has changed, whether by an update or by a rollback.
func (s *server) tell(c *client) {
	for change := range s.feed.Changes() {
		if c.changes++; change.Tree == nil {
			delete(c.doing, change.Agent)
			continue
		}
		var nodes []string
		for _, place := range change.Nodes {
			nodes = append(nodes, place.ID())
		}
		c.doing[change.Agent] = strings.Join(nodes, " ")
	}
}
