package proof

import (
	"slices"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/base/value"
)

// checkpoint is a snapshot, and the game's own side of it.
type checkpoint struct {
	snapshot bttask.Snapshot
	frame    int
	trail    []int
	players  []player
	actors   []actor
	saved    string
}

func (s *stage) mark(c *checkpoint) {
	require.NoError(s.t, s.ai.Snapshot(&c.snapshot))
	c.frame, c.trail, c.players, c.actors, c.saved = s.frame, slices.Clone(s.trail), nil, nil, string(s.save())
	for _, p := range s.players {
		c.players, c.actors = append(c.players, value.Copy(*p)), append(c.actors, value.Copy(*p.actor))
	}
}

func (s *stage) goBack(c *checkpoint) {
	require.NoError(s.t, s.ai.Restore(&c.snapshot))
	s.frame, s.trail, s.players = c.frame, slices.Clone(c.trail), nil
	for i, p := range c.players {
		p = value.Copy(p)
		p.actor = new(value.Copy(c.actors[i]))
		s.players = append(s.players, &p)
	}
}

// mustBeAt checks that the stage and the snapshot both save as the stage did then.
func (s *stage) mustBeAt(c *checkpoint) {
	data, err := c.snapshot.Save()
	require.NoError(s.t, err)
	require.Equal(s.t, c.saved, string(data))
	require.Equal(s.t, c.saved, string(s.save()))
}

// wander plays some frames that are not in the scenario, and stops between any two inputs.
func (s *stage) wander(afterUpdate func()) {
	for range s.t.pick(12) {
		if len(s.players) == 0 {
			s.do(input{verb: spawn})
		} else if s.t.pick(2) == 1 {
			s.do(input{oneOf(s.t, allVerbs...), s.t.pick(12), s.t.pick(12)})
		} else {
			s.update()
			afterUpdate()
		}
	}
}

func (s *stage) tickets() (all []bttask.Ticket) {
	for _, p := range s.players {
		all = append(all, p.tickets...)
	}
	return all
}

func TestAnAbandonedFutureLeavesNoTrace(t *testing.T) {
	check(t, 2, func(g *generator) {
		var c checkpoint
		var copied *client
		playTwins(g, g.scenario(allVerbs), func(s *stage) *stage {
			if copied == nil {
				copied = &client{feed: s.ai.Feed(), copies: map[ecs.Entity]standing{}}
			}
			s.mark(&c)
			if s.wander(func() { copied.compare(s) }); g.pick(5) == 4 {
				s.world.Reset()
			}
			s.goBack(&c)
			s.mustBeAt(&c)
			return s
		}, func(a, b *stage) {
			sameSaves(a, b)
			require.Equal(g, a.tickets(), b.tickets())
			if copied != nil {
				copied.compare(b)
			}
		})
	})
}

func TestAReplayIsTheSameRun(t *testing.T) {
	check(t, 1, func(g *generator) {
		p := g.scenario(allVerbs)
		g.Log(p)
		s, marks := newStage(g, p.trees, 0), make([]checkpoint, len(p.frames)+1)
		play := func() []observation {
			for _, d := range p.frames[s.frame] {
				s.do(d)
			}
			return s.update()
		}
		var seen [][]observation
		for s.mark(&marks[0]); s.frame < len(p.frames); s.mark(&marks[s.frame]) {
			seen = append(seen, play())
		}
		tickets := s.tickets()
		for range 3 { // backwards or forwards
			s.goBack(&marks[g.pick(len(marks))])
			for left := g.pick(10); left > 0 && s.frame < len(p.frames); left-- {
				want := seen[s.frame]
				require.Equal(g, want, play(), "frame %d", s.frame-1)
			}
			s.mustBeAt(&marks[s.frame])
			require.Subset(g, tickets, s.tickets())
		}
		s.close()
	})
}
