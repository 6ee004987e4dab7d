package bttask_test

import (
	"runtime"
	"sync"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/components"
)

type request struct {
	Question int      `bt:"question"`
	Answer   []uint32 `bt:"answer,out"`
}

// requests registers a task without a system, traced as R, and collects its tickets.
func (s *stage) requests() (bp.Node, *[]bttask.Ticket) {
	var tickets []bttask.Ticket
	return bttask.Task[request](s.Plugin, "Request", nil,
		bttask.OnStart(func(run bttask.Run, _ *request) { s.note("+R"); tickets = append(tickets, run.Ticket()) }),
		bttask.OnStop(func(_ bttask.Run, task *request, end bttask.End) {
			s.noteEnd("R", end)
			assert.Equal(s.t, 7, task.Question, "a ticket changed an input")
		}),
	).Set("question", 7), &tickets
}

func finishAt(frame int64, tickets *[]bttask.Ticket, i int, outcome bp.Outcome) cue {
	return cue{frame, func(s *stage) { s.Finish((*tickets)[i], outcome, nil) }}
}

func TestTicketEndsItsRunWithOutputs(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		ask, tickets := s.requests()
		s.start(bp.Parallel(ask, ask.Bind("answer", "a")), bp.Variable{Name: "a"})
		s.expect("0 +R +R | 2 R:success | 4 R:success =success",
			cue{2, func(s *stage) { s.Finish((*tickets)[1], bp.Success, request{Question: 1, Answer: []uint32{42}}) }},
			finishAt(4, tickets, 0, bp.Success))
		assert.Equal(t, []uint32{42}, s.variable(s.agent, "a"))
	})
}

func TestOutputsByPointerAreCopiedAtOnce(t *testing.T) {
	s := newStage(t)
	ask, tickets := s.requests()
	s.start(bp.Sequence(ask.Bind("answer", "a"), ask), bp.Variable{Name: "a"})
	s.step(1)
	outputs := &request{Answer: []uint32{42}}
	s.Finish((*tickets)[0], bp.Success, outputs)
	outputs.Answer = nil
	s.step(1)
	assert.Equal(t, []uint32{42}, s.variable(s.agent, "a"))

	s.Finish((*tickets)[1], bp.Failure, (*request)(nil))
	s.step(1)
	result, _ := s.Result(s.agent)
	assert.Equal(t, bp.Failure, result)
}

func TestAMisspeltOutcomeIsNamedAndLeavesTheTaskRunning(t *testing.T) {
	s := newStage(t)
	ask, tickets := s.requests()
	s.start(ask)
	s.step(1)
	s.Finish((*tickets)[0], "Success", nil)
	assert.PanicsWithError(t, `bttask: panic in tree0/Request, agent 1 (generation 0): `+
		`task "Request" ended with the outcome "Success", which it did not declare; it has ["success" "failure"]`, func() { s.step(1) })
	assert.True(t, s.IsRunning(s.agent, ask))
}

func TestStaleTicketDoesNothing(t *testing.T) {
	t.Run("a second time", func(t *testing.T) {
		s := newStage(t)
		ask, tickets := s.requests()
		s.start(bp.Forever(ask))
		s.expect("0 +R | 2 R:failure +R", finishAt(2, tickets, 0, bp.Failure), finishAt(2, tickets, 0, bp.Success), finishAt(3, tickets, 0, bp.Success))
	})
	t.Run("after a halt", func(t *testing.T) {
		s := newStage(t)
		ask, tickets := s.requests()
		s.start(bp.Selector(bp.Timeout(sec, ask), ask))
		s.expect("0 +R | 1 -R +R", finishAt(2, tickets, 0, bp.Success))
	})
	t.Run("after the tree was started again", func(t *testing.T) {
		s := newStage(t)
		ask, tickets := s.requests()
		s.start(ask)
		s.expect("0 +R | 1 -R +R", cue{1, func(s *stage) { s.start(ask) }}, finishAt(2, tickets, 0, bp.Success))
	})
	t.Run("after its agent is gone", func(t *testing.T) {
		s := newStage(t)
		ask, tickets := s.requests()
		tree := s.start(ask)
		s.expect("0 +R | 1 -R +R", removeEntityAt(1), cue{1, func(s *stage) { s.agent = s.spawn(tree) }}, finishAt(2, tickets, 0, bp.Success))
	})
	t.Run("that is zero", func(t *testing.T) {
		s := newStage(t)
		s.start(endless("A"))
		s.expect("0 +A", finishAt(1, &[]bttask.Ticket{{}}, 0, bp.Success), finishAt(2, &[]bttask.Ticket{{Agent: s.agent}}, 0, bp.Success))
	})
}

func TestTicketWaitsForAPausedAgent(t *testing.T) {
	s := newStage(t)
	ask, tickets := s.requests()
	s.start(ask)
	s.expect("0 +R | 5 R:failure =failure", pauseAt(1), finishAt(2, tickets, 0, bp.Failure), finishAt(3, tickets, 0, bp.Success), resumeAt(5))
}

func TestTicketsFromOtherGoroutines(t *testing.T) {
	const agents, rounds = 50, 20
	s := newStage(t)
	var workers sync.WaitGroup
	ask := bttask.Task[request](s.Plugin, "Request", nil, bttask.OnStart(func(run bttask.Run, _ *request) {
		ticket := run.Ticket()
		for range 2 {
			workers.Go(func() { s.Finish(ticket, bp.Success, request{Answer: []uint32{ticket.Agent.ID()}}) })
		}
	}))
	checked := 0
	check := bttask.ActionWith(s.Plugin, "Check", func(run bttask.Run, got *line) bool {
		checked++
		return assert.Equal(t, []uint32{run.Agent().ID()}, s.variable(run.Agent(), "a"), got.Text)
	})
	tree := s.compile(bp.Repeat(rounds, bp.Sequence(ask.Bind("answer", "a"), check, bp.Assign("a", nil))), bp.Variable{Name: "a"})
	for range agents {
		s.spawn(tree)
	}
	for s.count(ecs.ComponentID[components.TreeResult](s.world)) < agents {
		s.step(1)
		runtime.Gosched()
	}
	workers.Wait()
	assert.Equal(t, agents*rounds, checked)
}
