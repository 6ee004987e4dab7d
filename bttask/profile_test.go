package bttask_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func callsOf(costs []bttask.Cost) map[string]int64 {
	calls := map[string]int64{}
	for _, cost := range costs {
		calls[cost.Name] = cost.Calls
	}
	return calls
}

func TestAProfileCountsEveryCallOfEveryLeaf(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		s.start(bp.While(since(0), bp.Sequence(job("A", 3), holding("H", bp.Utility(rated(1, say("a")))), endless("A"))))
		s.step(1)
		profile := s.Profile()
		s.step(3)
		// A task's system is called in each frame, and Odd has stopped and started too.
		want := map[string]int64{"During": 3, "Hold": 2, "Rate": 1, "Say": 1, "Odd": 3 + 2, "Even": 3, "Fork": 3}
		assert.Equal(t, want, callsOf(profile.Leaves()))
		assert.Equal(t, map[string]int64{"Reap": 3, "Complete": 3, "Orders": 3, "Timer": 3, "Guard": 3, "Transition": 3, "Tasks": 3}, callsOf(profile.Phases()))

		later := s.Profile()
		profile.Close()
		profile.Close()
		s.start(s.do("New", func(bttask.Run) {}))
		s.step(1)
		assert.Equal(t, want, callsOf(profile.Leaves()))
		assert.Equal(t, map[string]int64{"New": 1, "Odd": 1 + 1, "Even": 1, "Fork": 1}, callsOf(later.Leaves()))
	})
}

func TestAProfilePutsTimeWhereItWasSpent(t *testing.T) {
	const nap = 2 * time.Millisecond
	s := newStage(t)
	s.start(s.do("Slow", func(bttask.Run) { time.Sleep(nap) }))
	profile := s.Profile()
	s.step(1)
	for _, cost := range append(profile.Phases(), profile.Leaves()...) {
		if cost.Name == "Slow" || cost.Name == "Transition" {
			assert.GreaterOrEqual(t, cost.Time, nap)
		}
	}
	assert.Regexp(t, `(?s)phase\n.*% .* 1  Transition\n.*leaf\n.*% .* 1  Slow\n`, profile.String())
}
