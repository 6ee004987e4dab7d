package bttask_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/listener"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// A stage is a world with one agent and scripted leaves, which write a trace:
//
//	0 +A | 2 A:success +B | 3 -B =failure
//
// reads: in frame 0, task A started. In frame 2 it was stopped as having
// succeeded, and B started. In frame 3, B was interrupted and the root failed.
// A scope H writes "[H" and "H]". A frame is one second long.
type stage struct {
	*bttask.Plugin
	t     *testing.T
	world *ecs.World
	agent ecs.Entity
	// options are given to every start.
	options []bttask.StartOption

	trace     strings.Builder
	lastFrame int64
	// starts counts the runs of each job, reads the calls of conditions,
	// and open the tasks and scopes that have begun and not been stopped.
	starts      map[string]int
	reads, open int
	ended       bool
}

const sec = time.Second

// scripted is a task. Its parameter only makes for different component types.
type scripted[_ any] struct {
	Name     string
	Frames   int
	Outcomes []bp.Outcome
	ran, run int
}

type (
	// window is a condition that holds from one frame up to another.
	window struct{ From, To int64 }
	line   struct {
		Text  any
		Fails bool
	}
	rating struct{ Value float64 }
)

// job takes some frames, or for ever if 0. Its runs end with the outcomes in turn,
// the last of them repeated. Jobs A and C are of one component type, B and D of another.
func job(name string, frames int, outcomes ...bp.Outcome) bp.Node {
	leaf := [...]string{"Even", "Odd"}[name[0]%2]
	if len(outcomes) > 0 && outcomes[0] != bp.Success && outcomes[0] != bp.Failure {
		leaf = "Fork"
	}
	return bp.Leaf(leaf).With(scripted[any]{Name: name, Frames: frames, Outcomes: outcomes})
}

func endless(name string) bp.Node             { return job(name, 0) }
func failing(name string, frames int) bp.Node { return job(name, frames, bp.Failure) }
func during(from, to int64) bp.Node           { return bp.Leaf("During").With(window{from, to}) }
func since(frame int64) bp.Node               { return during(frame, 1000) }
func before(frame int64) bp.Node              { return during(0, frame) }
func say(text string) bp.Node                 { return bp.Leaf("Say").With(line{Text: text}) }
func sayNo(text string) bp.Node               { return say(text).Set("Fails", true) }
func rated(score float64, child bp.Node) bp.Node {
	return bp.Scored(bp.Leaf("Rate").With(rating{score}), child)
}
func holding(name string, child bp.Node) bp.Node {
	return bp.Leaf("Hold").With(line{Text: name}).Over(child)
}

func newStage(t *testing.T, settings ...bttask.PluginOption) *stage {
	world := ecs.NewWorld()
	s := &stage{t: t, world: &world, starts: map[string]int{}, lastFrame: -1}
	s.Plugin = bttask.New(&world, append([]bttask.PluginOption{bttask.Rate(1)}, settings...)...)
	s.agent = world.NewEntity()
	addScripted[int](s, "Odd")
	addScripted[uint](s, "Even")
	addScripted[bool](s, "Fork", bttask.Outcomes("left", "right"))
	bttask.ConditionWith(s.Plugin, "During", func(_ bttask.Run, w *window) bool {
		s.reads++
		return w.From <= s.Frame() && s.Frame() < w.To
	})
	bttask.ActionWith(s.Plugin, "Say", func(_ bttask.Run, l *line) bool {
		s.note("%v", l.Text)
		return !l.Fails
	})
	bttask.ScoreWith(s.Plugin, "Rate", func(_ bttask.Run, r *rating) float64 { return r.Value })
	bttask.Scope(s.Plugin, "Hold", func(_ bttask.Run, l *line) bool {
		if !l.Fails {
			s.note("[%v", l.Text)
			s.open++
		}
		return !l.Fails
	}, func(_ bttask.Run, l *line) {
		s.note("%v]", l.Text)
		s.open--
	})
	return s
}

func addScripted[T any](s *stage, name string, options ...bttask.LeafOption) {
	start := bttask.OnStart(func(_ bttask.Run, task *scripted[T]) {
		s.note("+%s", task.Name)
		task.run = s.starts[task.Name]
		s.starts[task.Name]++
		s.open++
	})
	stop := bttask.OnStop(func(_ bttask.Run, task *scripted[T], end bttask.End) {
		s.noteEnd(task.Name, end)
		s.open--
	})
	bttask.Task(s.Plugin, name, func(tasks bttask.Running[scripted[T]]) {
		for run, task := range tasks.All() {
			assert.False(s.t, task.Frames > 0 && task.ran >= task.Frames, "%s ran after its end", task.Name)
			if task.ran++; task.ran != task.Frames {
				continue
			}
			if len(task.Outcomes) == 0 {
				run.Succeed()
			} else {
				run.End(task.Outcomes[min(task.run, len(task.Outcomes)-1)])
			}
		}
	}, append(options, start, stop)...)
}

func (s *stage) note(format string, args ...any) {
	if frame := s.Frame(); frame != s.lastFrame {
		fmt.Fprintf(&s.trace, " | %d", frame)
		s.lastFrame = frame
	}
	fmt.Fprintf(&s.trace, " "+format, args...)
}

func (s *stage) noteEnd(name string, end bttask.End) {
	if end.Interrupted() {
		s.note("-%s", name)
	} else {
		s.note("%s:%s", name, end.Outcome)
	}
}

// do registers an action that succeeds.
func (s *stage) do(name string, action func(bttask.Run)) bp.Node {
	return bttask.Action(s.Plugin, name, func(run bttask.Run) bool { action(run); return true })
}

func (s *stage) compile(root bp.Node, variables ...bp.Variable) *bttask.Tree {
	s.t.Helper()
	tree, err := s.Compile(bp.NewTree(fmt.Sprint("tree", len(s.Trees())), root, variables...))
	require.NoError(s.t, err)
	return tree
}

// start compiles a tree and gives it to the stage's agent.
func (s *stage) start(root bp.Node, variables ...bp.Variable) *bttask.Tree {
	s.t.Helper()
	tree := s.compile(root, variables...)
	require.NoError(s.t, s.Start(s.agent, tree, s.options...))
	return tree
}

// spawn gives a tree to a further agent.
func (s *stage) spawn(tree *bttask.Tree, components ...ecs.ID) ecs.Entity {
	s.t.Helper()
	agent := s.world.NewEntity(components...)
	require.NoError(s.t, s.Start(agent, tree, s.options...))
	return agent
}

func (s *stage) step(frames int) {
	for range frames {
		frame := s.Frame()
		s.Update(s.world)
		outcome, ended := s.Result(s.agent)
		if ended && !s.ended {
			if s.lastFrame != frame {
				fmt.Fprintf(&s.trace, " | %d", frame)
			}
			s.lastFrame = frame
			fmt.Fprintf(&s.trace, " =%s", outcome)
		}
		s.ended = ended
	}
}

// cue is something that the game does just before a frame.
type cue struct {
	frame int64
	do    func(*stage)
}

func stopAt(frame int64) cue   { return cue{frame, func(s *stage) { s.Stop(s.agent) }} }
func pauseAt(frame int64) cue  { return cue{frame, func(s *stage) { s.Pause(s.agent) }} }
func resumeAt(frame int64) cue { return cue{frame, func(s *stage) { s.Resume(s.agent) }} }
func raiseAt(frame int64, event string) cue {
	return cue{frame, func(s *stage) { s.Raise(s.agent, event) }}
}

// expect runs up to frame 12 and checks the whole trace.
func (s *stage) expect(want string, cues ...cue) {
	s.t.Helper()
	for s.Frame() < 12 {
		for _, c := range cues {
			if c.frame == s.Frame() {
				c.do(s)
			}
		}
		s.step(1)
	}
	assert.Equal(s.t, want, s.traced())
}

func (s *stage) traced() string { return strings.TrimPrefix(s.trace.String(), " | ") }

func (s *stage) count(components ...ecs.ID) int {
	query := s.world.Query(ecs.All(components...))
	defer query.Close()
	return query.Count()
}

func (s *stage) variable(agent ecs.Entity, name string) any {
	s.t.Helper()
	status, ok := s.Inspect(agent)
	require.True(s.t, ok)
	return status.Variables[name]
}

// assertNothingIsLeft removes the agent, and checks that all it had goes with it.
func (s *stage) assertNothingIsLeft() {
	s.t.Helper()
	s.Remove(s.agent)
	s.step(1)
	assert.Zero(s.t, s.open, "starts without a stop")
	assert.Zero(s.t, s.count(), "entities")
}

// inEveryMode runs a test for an agent that is its own runner and for a detached one, with moves merged and not.
func inEveryMode(t *testing.T, test func(*testing.T, *stage)) {
	t.Run("attached", func(t *testing.T) { test(t, newStage(t)) })
	t.Run("merged", func(t *testing.T) { test(t, newStage(t, bttask.Merged())) })
	t.Run("detached", func(t *testing.T) {
		s := newStage(t)
		s.options = append(s.options, bttask.Detached())
		test(t, s)
	})
	t.Run("detached and merged", func(t *testing.T) { test(t, newStage(t, bttask.Detached(), bttask.Merged())) })
}

var namedResult = regexp.MustCompile(`=(left|right|done)`)

// plays checks that a tree gives one trace wherever it runs, and whoever is watching.
func plays(t *testing.T, name string, root bp.Node, want string, cues ...cue) {
	play := func(s *stage, root bp.Node, want string) {
		s.start(root)
		s.expect(want, cues...)
		s.assertNothingIsLeft()
	}
	t.Run(name, func(t *testing.T) {
		inEveryMode(t, func(_ *testing.T, s *stage) { play(s, root, want) })
		t.Run("on a branch", func(t *testing.T) {
			play(newStage(t), bp.Parallel(root), namedResult.ReplaceAllString(want, "=success"))
		})
		t.Run("watched", func(t *testing.T) {
			s := newStage(t)
			defer s.watch()()
			play(s, root, want)
		})
	})
}

// watch sets a listener, an observer and a census. Its result checks that
// each node that was entered has been left again, once.
func (s *stage) watch() (check func()) {
	everything := listener.NewCallback(func(*ecs.World, ecs.EntityEvent) {}, event.All)
	s.world.SetListener(&everything)
	census, inside := s.Census(), map[string]bool{}
	s.Observe(s.agent, func(step bttask.Step) {
		entered := step.Event == bttask.Entered
		assert.NotEqual(s.t, entered, inside[step.Node], "%s %s in frame %d", step.Node, step.Event, step.Frame)
		inside[step.Node] = entered
	})
	return func() {
		for _, tree := range s.Trees() {
			for _, count := range census.Of(tree) {
				assert.False(s.t, inside[count.Node], "%s was never left", count.Node)
				assert.Zero(s.t, count.Inside, count.Node)
			}
		}
	}
}
