package bttask_test

import (
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/listener"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/base/pool"
	"github.com/archebt/arche-bt/internal/engine"
)

// A throng is a world of agents with numbers, each with a diary of its own.
type throng struct {
	*bttask.Plugin
	world   *ecs.World
	members bttask.Component[Member]
	agents  []ecs.Entity
	diaries [][]string
	// shared counts the entries that were made while workers were at work.
	shared atomic.Int64
}

type (
	Member struct {
		Number, Score int
		Next          ecs.Entity
	}
	Commons struct{ Score int }
	medal   struct{ From int }
	shout   struct{ From, Round int }
	toil    struct{ Done int }
)

func newThrong(t *testing.T, workers int) *throng {
	was := pool.Eager
	t.Cleanup(func() { pool.Eager = was })
	pool.Eager = true
	c := &throng{world: new(ecs.NewWorld()), diaries: make([][]string, 300)}
	c.Plugin = bttask.New(c.world, bttask.Workers(workers))
	c.members = bttask.Access[Member](c.Plugin)
	ecs.AddResource(c.world, &Commons{})
	for range c.diaries {
		c.agents = append(c.agents, c.world.NewEntity(c.members.ID()))
	}
	for number, agent := range c.agents {
		*c.members.Get(agent) = Member{Number: number, Next: c.agents[(number+150)%300]}
	}
	return c
}

func (c *throng) write(run bttask.Run, entry ...any) (number int) {
	if ecs.GetResource[engine.Behaviours](c.world).Sharing() {
		c.shared.Add(1)
	}
	number = c.members.Of(run).Number
	c.diaries[number] = append(c.diaries[number], fmt.Sprint(entry...))
	return number
}

func (c *throng) play(root bp.Node, frames int, variables ...bp.Variable) {
	tree := c.MustCompile(bp.NewTree("tree", root, variables...))
	for _, agent := range c.agents {
		c.MustStart(agent, tree)
	}
	for frame := range frames {
		func() {
			defer func() {
				if cause := recover(); cause != nil {
					c.diaries[0] = append(c.diaries[0], fmt.Sprint(frame, cause))
				}
			}()
			c.Update(c.world)
		}()
	}
}

// sameForAnyWorkers plays a game with one worker and with several, and returns the last.
func sameForAnyWorkers(t *testing.T, game func(*throng)) (c *throng) {
	var diaries [][]string
	var save []byte
	for _, workers := range []int{1, 2, 5} {
		c = newThrong(t, workers)
		game(c)
		data, err := c.Save()
		require.NoError(t, err)
		if workers == 1 {
			diaries, save = c.diaries, data
		}
		require.Equal(t, diaries, c.diaries, "%d workers", workers)
		require.Equal(t, string(save), string(data), "%d workers", workers)
	}
	return c
}

func TestWorkersGiveOrdersAndRaiseEventsInTheOrderOfOne(t *testing.T) {
	c := sameForAnyWorkers(t, func(c *throng) {
		shouts, medals := bttask.EventOf[shout](c.Plugin, "shout"), bttask.Access[medal](c.Plugin)
		speak := func(run bttask.Run, round int) {
			if number := c.members.Of(run).Number; number%10 == 0 {
				shouts.Raise(c.agents[1], shout{number, round})
				if round >= 0 {
					medals.Set(c.agents[2+c.Frame()], medal{number})
				}
			}
		}
		work := bttask.Task(c.Plugin, "Work", func(toils bttask.Running[toil]) {
			for round := range 2 {
				for run, task := range toils.All() {
					speak(run, round)
					if task.Done++; task.Done == 3 {
						run.Succeed()
					}
					if number := c.write(run, "work", round, run.Rand().IntN(100)); number%50 == 49 {
						c.Remove(c.members.Of(run).Next)
					}
				}
			}
		}, bttask.Concurrent(), bttask.OnStart(func(run bttask.Run, _ *toil) { speak(run, -1) }))
		hear := bttask.ActionWith(c.Plugin, "Hear", func(run bttask.Run, s *shout) bool { c.write(run, *s); return true }, bttask.Concurrent())
		c.play(bp.Parallel(bp.Forever(work), bp.Forever(bp.Sequence(
			bp.WaitUntil(shouts.Node().Bind("From", "from").Bind("Round", "round")), hear.Bind("From", "from").Bind("Round", "round")))),
			4, bp.Var("from", 0), bp.Var("round", 0))
		for _, agent := range c.agents[2:4] {
			c.diaries[0] = append(c.diaries[0], fmt.Sprint(*medals.Get(agent)))
		}
	})
	assert.Positive(t, c.shared.Load())
	assert.Subset(t, c.diaries[1], []string{"{0 -1}", "{290 -1}", "{150 0}", "{150 1}"})
	assert.False(t, c.Alive(c.agents[199]))
}

func TestAPanicOnAWorkerComesOutOfUpdate(t *testing.T) {
	for _, place := range []string{"action", "start", "stop"} {
		c := sameForAnyWorkers(t, func(c *throng) {
			mayPanic := func(run bttask.Run, here string) bool {
				if number := c.write(run, here); here == place && (number == 100 || number == 250) {
					panic("ouch")
				}
				return true
			}
			act := bttask.Action(c.Plugin, "Act", func(run bttask.Run) bool { return mayPanic(run, "action") }, bttask.Concurrent())
			work := bttask.Task[toil](c.Plugin, "Work", nil, bttask.Concurrent(),
				bttask.OnStart(func(run bttask.Run, _ *toil) { mayPanic(run, "start"); run.Succeed() }),
				bttask.OnStop(func(run bttask.Run, _ *toil, _ bttask.End) { mayPanic(run, "stop") }))
			c.play(bp.Forever(bp.Sequence(act, work)), 3)
		})
		assert.Regexp(t, `panic in tree.*agent 101 .*: ouch`, strings.Join(c.diaries[0], "\n"), place)
		assert.Equal(t, c.diaries[1], c.diaries[299], "the others go on")
		assert.Less(t, len(c.diaries[250]), len(c.diaries[1]))
		assert.Positive(t, c.shared.Load())
	}
}

func TestAPanicInASharedSystemNamesItsAgent(t *testing.T) {
	c := newThrong(t, 3)
	c.play(bttask.Task(c.Plugin, "Work", func(toils bttask.Running[toil]) {
		for run := range toils.All() {
			if c.members.Of(run).Number == 250 {
				panic("ouch")
			}
		}
	}, bttask.Concurrent()), 2)
	require.Len(t, c.diaries[0], 2)
	assert.Regexp(t, `^1.*panic in tree.*agent 251 .*: ouch`, c.diaries[0][1])
	assert.False(t, c.world.IsLocked())
}

func TestWorkersStepOnlyTheAgentsThatCannotMeet(t *testing.T) {
	count, look := bp.Assign("Member.Score", bp.Expression("Member.Score + 1")), bp.Expr("Member.Next.Member.Score >= 0")
	for name, game := range map[string]struct {
		node   func(*throng) bp.Node
		shared bool
	}{
		"it writes its own component":  {func(*throng) bp.Node { return count }, true},
		"it reads that of another":     {func(*throng) bp.Node { return look }, true},
		"it does both":                 {func(*throng) bp.Node { return bp.Sequence(count, look) }, false},
		"it writes through an entity":  {func(*throng) bp.Node { return bp.Assign("Member.Next.Member.Score", 1) }, false},
		"it writes to a resource":      {func(*throng) bp.Node { return bp.Assign("Commons.Score", 1) }, false},
		"a task has no code in a step": {func(c *throng) bp.Node { return bttask.Task[toil](c.Plugin, "Work", nil) }, true},
		"a leaf has made no promise": {func(c *throng) bp.Node {
			return bttask.Action(c.Plugin, "Other", func(bttask.Run) bool { return true })
		}, false},
		"the world has a listener": {func(c *throng) bp.Node {
			c.world.SetListener(new(listener.NewCallback(func(*ecs.World, ecs.EntityEvent) {}, event.All)))
			return count
		}, false},
	} {
		c := sameForAnyWorkers(t, func(c *throng) {
			note := bttask.Condition(c.Plugin, "Note", func(run bttask.Run) bool { c.write(run, c.members.Of(run).Score); return true }, bttask.Concurrent())
			c.play(bp.Forever(bp.Sequence(note, game.node(c))), 3)
		})
		assert.Equal(t, game.shared, c.shared.Load() > 0, name)
	}
}

func TestAKeyReadsInOrderWhatTheLeavesOfOthersWrite(t *testing.T) {
	for name, leaf := range map[string]func(c *throng, score func(bttask.Run) bool) bp.Node{
		"action": func(c *throng, score func(bttask.Run) bool) bp.Node {
			return bttask.Action(c.Plugin, "Score", score, bttask.Concurrent())
		},
		"hook": func(c *throng, score func(bttask.Run) bool) bp.Node {
			return bttask.Task[toil](c.Plugin, "Score", nil, bttask.Concurrent(), bttask.OnStart(func(run bttask.Run, _ *toil) { score(run); run.Succeed() }))
		},
		"scope": func(c *throng, score func(bttask.Run) bool) bp.Node {
			scope := bttask.Scope(c.Plugin, "Score", func(run bttask.Run, _ *toil) bool { return score(run) }, func(bttask.Run, *toil) {}, bttask.Concurrent())
			scope.Children = []bp.Node{bp.Succeed()}
			return scope
		},
	} {
		c := sameForAnyWorkers(t, func(c *throng) {
			score := leaf(c, func(run bttask.Run) bool {
				c.members.Of(run).Score++
				c.write(run, run.Now())
				return true
			})
			c.play(bp.Forever(bp.Sequence(bp.Expr("Member.Next.Member.Score == 0"), score)), 3)
		})
		assert.Len(t, c.diaries[149], 3, name)
		assert.Empty(t, c.diaries[150], "%s: agent 0 has scored by then", name)
		assert.Zero(t, c.shared.Load(), name)
	}
}

func TestNoTwoWorkersHaveRunsOfOneAgent(t *testing.T) {
	c := sameForAnyWorkers(t, func(c *throng) {
		work := bttask.Task(c.Plugin, "Work", func(toils bttask.Running[toil]) {
			for run := range toils.All() {
				c.write(run, run.Rand().IntN(100))
			}
		}, bttask.Concurrent())
		c.play(bp.Parallel(work, bp.Sequence(bp.Wait(time.Millisecond), work)), 3)
	})
	assert.Len(t, c.diaries[7], 5)
	assert.Zero(t, c.shared.Load())
}

func TestWorkersLeaveNoGoroutineBehind(t *testing.T) {
	c := newThrong(t, 8)
	c.play(bp.Forever(bttask.Action(c.Plugin, "Act", func(run bttask.Run) bool { c.write(run); return true }, bttask.Concurrent())), 3)
	require.Positive(t, c.shared.Load())
	assert.Eventually(t, func() bool {
		stacks := make([]byte, 1<<20)
		return !strings.Contains(string(stacks[:runtime.Stack(stacks, true)]), "pool.(*Pool)")
	}, time.Minute, time.Millisecond)
}
