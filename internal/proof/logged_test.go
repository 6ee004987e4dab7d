package proof

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// Job runs for a number of frames, or for ever if that is 0.
// The saves in testdata hold its fields, and those of Slip.
type Job struct {
	Label  string `bt:"label"`
	Frames int    `bt:"frames"`
	Done   int    `bt:"done,out"`
}

// Slip is the type of the loggedGame's other leaves.
type Slip struct {
	Label string `bt:"label"`
	Turns int    `bt:"-"`
}

// loggedGame is a small game for the tests that spell out what must happen.
type loggedGame struct {
	t     require.TestingT
	world *ecs.World
	ai    *bttask.Plugin
	log   []string
	// tickets are those of the latest job with each label.
	tickets map[string]bttask.Ticket
	// trap is the entry at which to panic, once.
	trap string
}

func newLoggedGame(t require.TestingT) *loggedGame {
	return newLoggedGameIn(t, new(ecs.NewWorld()), bttask.Persistent())
}

// newLoggedGameIn gives the options to Job and Hold.
func newLoggedGameIn(t require.TestingT, world *ecs.World, options ...bttask.LeafOption) *loggedGame {
	return newLoggedGameOn(t, world, bttask.New(world, bttask.Rate(rate)), options...)
}

// newLoggedGameWith gives the options to the plugin.
func newLoggedGameWith(t require.TestingT, options ...bttask.PluginOption) *loggedGame {
	world := new(ecs.NewWorld())
	return newLoggedGameOn(t, world, bttask.New(world, options...), bttask.Persistent())
}

func newLoggedGameOn(t require.TestingT, world *ecs.World, ai *bttask.Plugin, options ...bttask.LeafOption) *loggedGame {
	d := &loggedGame{t: t, world: world, ai: ai, tickets: map[string]bttask.Ticket{}}
	bttask.Task(d.ai, "Job", func(jobs bttask.Running[Job]) {
		d.spring("system")
		for run, job := range jobs.All() {
			d.spring("work " + job.Label)
			if job.Done++; job.Done == job.Frames {
				run.Succeed()
			}
		}
	}, append(options, bttask.OnStart(func(run bttask.Run, job *Job) {
		d.tickets[job.Label] = run.Ticket()
		d.note("start " + job.Label)
	}), bttask.OnStop(func(_ bttask.Run, job *Job, end bttask.End) {
		if end.Interrupted() {
			d.note("halt " + job.Label)
		} else {
			d.note(fmt.Sprintf("end %s after %d", job.Label, job.Done))
		}
	}))...)
	bttask.ActionWith(d.ai, "Say", func(_ bttask.Run, s *Slip) bool { return d.note("say " + s.Label) })
	bttask.ConditionWith(d.ai, "Is", func(_ bttask.Run, s *Slip) bool { return d.spring("is " + s.Label) })
	bttask.ScoreWith(d.ai, "Worth", func(_ bttask.Run, s *Slip) float64 {
		d.spring("worth " + s.Label)
		return float64(len(s.Label))
	})
	bttask.Scope(d.ai, "Hold", func(_ bttask.Run, s *Slip) bool { return d.note("hold " + s.Label) },
		func(_ bttask.Run, s *Slip) { d.note("free " + s.Label) }, options...)
	bttask.Control(d.ai, "Rota", func(_ bttask.Run, s *Slip, turn bttask.Turn) bttask.Decision {
		if d.spring("rota " + s.Label); turn.Child >= 0 {
			return turn.End(turn.Outcome)
		}
		s.Turns++
		return turn.Run(int(uint(s.Turns) % uint(turn.Children)))
	}, bttask.Remembers())
	return d
}

func (d *loggedGame) spring(entry string) bool {
	if d.trap == entry {
		d.trap = ""
		panic(errTrap)
	}
	return true
}

var errTrap = errors.New("the trap has sprung")

func (d *loggedGame) note(entry string) bool {
	d.log = append(d.log, entry)
	return d.spring(entry)
}

func labelled(leaf, label string) bp.Node { return bp.Leaf(leaf).Set("label", label) }

// job has its label as its ID.
func job(label string, frames int) bp.Node {
	return labelled("Job", label).Set("frames", frames).WithID(label)
}

func say(label string) bp.Node { return labelled("Say", label) }
func hold(label string, child bp.Node) bp.Node {
	return labelled("Hold", label).Over(child).WithID(label)
}

func (d *loggedGame) compile(root bp.Node, variables ...bp.Variable) *bttask.Tree {
	tree, err := d.ai.Compile(bp.NewTree("clerk", root, variables...))
	require.NoError(d.t, err)
	return tree
}

func (d *loggedGame) spawn(tree *bttask.Tree, options ...bttask.StartOption) ecs.Entity {
	agent := d.world.NewEntity()
	require.NoError(d.t, d.ai.Start(agent, tree, options...))
	return agent
}

// run returns the log up to the end of some frames, with a bar between one and the next.
func (d *loggedGame) run(frames int) string {
	var all []string
	for range frames {
		d.ai.Update(d.world)
		all, d.log = append(all, strings.Join(d.log, ", ")), nil
	}
	return strings.Join(all, "|")
}

func (d *loggedGame) save() []byte {
	data, err := d.ai.Save()
	require.NoError(d.t, err)
	return data
}

// successor returns a loggedGame with the same entities, and no components.
func (d *loggedGame) successor() *loggedGame {
	next := newLoggedGame(d.t)
	next.world.LoadEntities(new(d.world.DumpEntities()))
	return next
}

// panicOf returns the error that a call panics with.
func panicOf(t *testing.T, call func()) (err error) {
	t.Helper()
	defer func() {
		cause := recover()
		require.Implements(t, (*error)(nil), cause)
		err = cause.(error)
	}()
	call()
	return nil
}
