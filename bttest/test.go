package bttest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/program"
)

// TB is the part of [testing.TB] that a [Test] uses.
type TB interface {
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
	Logf(format string, args ...any)
	Failed() bool
	Cleanup(func())
}

// Test runs one agent under go test. If the test fails, for whatever reason, the agent's timeline is logged.
//
// A leaf that the game has registered is real, unless it is scripted. One that it has not must be scripted.
// Script each before [Test.Start], and again at any time to change what it does.
type Test struct {
	*Script
	// AI is where real leaves are registered, and Agent has the real components.
	AI    *bttask.Plugin
	Agent ecs.Entity
	// Update runs one frame. Replace it to run the game's systems too; it must update the plugin once.
	Update func()

	t      TB
	player *player
	others []*blueprint.Tree
	// scripted holds the kind of each name that was scripted at the start.
	scripted map[string]blueprint.Kind
	frames   []Frame
	// ran and halted are the numbers of frames that those assertions have covered.
	ran, halted int
}

// New returns a test with a world, a plugin and an agent of its own. Whatever the plugin reports as a problem fails it.
func New(t TB, options ...bttask.PluginOption) *Test {
	world := ecs.NewWorld()
	fail := bttask.OnProblem(func(err error) { t.Errorf("%v", err) })
	ai := bttask.New(&world, append([]bttask.PluginOption{fail}, options...)...)
	return For(t, ai, world.NewEntity())
}

// For returns a test of an entity in a game that is already set up. A plugin serves one test, whose script holds for all its agents.
func For(t TB, ai *bttask.Plugin, agent ecs.Entity) *Test {
	test := &Test{Script: &Script{}, AI: ai, Agent: agent, Update: func() { ai.Update(ai.World()) }, t: t}
	t.Cleanup(func() {
		if t.Failed() && test.frames != nil {
			t.Logf("the agent's timeline:\n%s", test.Timeline())
		}
	})
	return test
}

// Install offers further trees to run nodes, and to calls by name. Call it before [Test.Start].
func (t *Test) Install(trees ...*blueprint.Tree) {
	t.t.Helper()
	t.must(t.player == nil, "Install comes after Start")
	t.others = append(t.others, trees...)
}

// Start compiles a tree, in place of any of its name, and gives it to the agent. Its first step is in frame 0. Call it once.
func (t *Test) Start(tree *blueprint.Tree, options ...bttask.StartOption) {
	t.t.Helper()
	t.must(t.player == nil, "Start is called twice; make another Test")
	t.player = newPlayer(t.Script, t.AI, t.Agent, func(err error) { t.t.Errorf("%v", err) })
	t.scripted = map[string]blueprint.Kind{}
	for name, leaf := range t.leaves {
		t.scripted[name] = leaf.kind
	}
	t.AI.Stop(t.Agent)
	t.check(t.install(tree))
	t.check(t.AI.Start(t.Agent, t.AI.Tree(tree.Name), options...))
}

// install also compiles the plugin's trees again, so that their leaves follow the script.
func (t *Test) install(main *blueprint.Tree) error {
	sources := slices.Concat([]*blueprint.Tree{main}, t.others)
	for _, compiled := range t.AI.Trees() {
		sources = append(sources, compiled.Blueprint())
	}
	r := newRewriter(t.player, false)
	var roots []*blueprint.Tree
	for _, source := range sources {
		if _, problems := program.Copy(source); problems != nil {
			return problems
		}
		if !slices.ContainsFunc(roots, func(root *blueprint.Tree) bool { return root.Name == source.Name }) {
			roots = append(roots, r.tree(callee{source, blueprint.KindTask}))
		}
	}
	if faults := r.unused(); faults != nil {
		return fmt.Errorf("the script does not fit: %s", strings.Join(faults, "\n"))
	}
	if err := r.prepare(roots); err != nil {
		return err
	}
	return r.compile(roots, func() error { return t.AI.Install(roots...) })
}

// Step runs so many frames.
func (t *Test) Step(frames int) {
	t.t.Helper()
	t.mustHaveStarted()
	for name, leaf := range t.leaves {
		t.must(t.scripted[name] == leaf.kind, fmt.Sprintf("%q is scripted as kind %s only after Start", name, leaf.kind))
	}
	for range frames {
		t.frames = append(t.frames, t.player.step(t.Update))
		t.check(t.player.err)
	}
}

// StepUntil runs frames until a task of this name starts, or such an action is called.
// It ends the test if the tree ends first, or the script's frames pass.
func (t *Test) StepUntil(leaf string) {
	t.t.Helper()
	t.stepUntil(fmt.Sprintf("%q has not run", leaf), func(f Frame) bool { return slices.Contains(f.ran, leaf) })
}

// StepToEnd runs frames until the tree ends. It ends the test if the script's frames pass first.
func (t *Test) StepToEnd() {
	t.t.Helper()
	t.stepUntil("the tree has not ended", func(f Frame) bool { return f.Status != running })
}

func (t *Test) stepUntil(failure string, done func(Frame) bool) {
	t.t.Helper()
	for range cmp.Or(t.Frames, DefaultFrames) {
		if t.Step(1); done(t.last()) {
			return
		} else if t.last().Status != running {
			break
		}
	}
	t.t.Fatalf("after frame %d, %s: %s", t.last().Number, failure, t.last().standing())
}

// Raise raises an event for the next frame. The data, which may be nil, is by the names of its ports.
func (t *Test) Raise(name string, data map[string]any) {
	t.t.Helper()
	t.mustHaveStarted()
	t.player.raise(event{name, maps.Clone(data)})
	t.check(t.player.err)
}

// Set writes to a variable of the tree, or to a field of one.
func (t *Test) Set(key string, value any) {
	t.t.Helper()
	t.mustHaveStarted()
	t.player.set(setting{key, value})
	t.check(t.player.err)
}

// Var returns a copy of a variable, named as in [bttask.Status].
func (t *Test) Var(name string) any {
	t.t.Helper()
	status, _ := t.AI.Inspect(t.Agent)
	value, found := status.Variables[name]
	if !found {
		t.t.Fatalf("bttest: there is no variable %q%s", name, suggest.Key(name, status.Variables))
	}
	return value
}

// AssertRan checks the tasks that have started and the actions that were called, in order, since it was last called.
// Within a frame, tasks start after all the actions.
func (t *Test) AssertRan(leaves ...string) {
	t.t.Helper()
	var ran []string
	for ; t.ran < len(t.frames); t.ran++ {
		ran = append(ran, t.frames[t.ran].ran...)
	}
	t.compare("ran", ran, leaves)
}

// AssertHalted checks the tasks that were halted before their end, in order, since it was last called.
func (t *Test) AssertHalted(tasks ...string) {
	t.t.Helper()
	var halted []string
	for ; t.halted < len(t.frames); t.halted++ {
		for _, end := range t.frames[t.halted].stops {
			if end.outcome == "" {
				halted = append(halted, end.name)
			}
		}
	}
	t.compare("halted", halted, tasks)
}

// AssertRunning checks the tasks that are running now, in any order.
func (t *Test) AssertRunning(tasks ...string) {
	t.t.Helper()
	t.compare("is running", slices.Sorted(slices.Values(t.last().tasks())), slices.Sorted(slices.Values(tasks)))
}

// AssertEnded checks that the tree has ended, and how.
func (t *Test) AssertEnded(outcome blueprint.Outcome) {
	t.t.Helper()
	if last := t.last(); last.Status != string(outcome) {
		t.t.Errorf("after frame %d, %s; want it ended in %s", last.Number, last.standing(), outcome)
	}
}

// Timeline returns a line for each frame so far in which something changed.
func (t *Test) Timeline() string {
	var text strings.Builder
	_ = writeTimeline(&text, slices.Values(t.frames), true) // a builder takes all
	return text.String()
}

func (t *Test) compare(verb string, got, want []string) {
	t.t.Helper()
	if last := t.last(); !slices.Equal(got, want) {
		t.t.Errorf("after frame %d, the agent %s %s; want %s", last.Number, verb, cmp.Or(list(got), "nothing"), cmp.Or(list(want), "nothing"))
	}
}

func (t *Test) last() Frame {
	t.t.Helper()
	t.must(t.frames != nil, "no frame has run yet; call Step")
	return t.frames[len(t.frames)-1]
}

func (t *Test) mustHaveStarted() {
	t.t.Helper()
	t.must(t.player != nil, "the agent has no tree yet; call Start")
}

func (t *Test) must(ok bool, mistake string) {
	t.t.Helper()
	if !ok {
		t.t.Fatalf("bttest: %s", mistake)
	}
}

func (t *Test) check(err error) {
	t.t.Helper()
	if err != nil {
		t.t.Fatalf("bttest: %v", err)
	}
}
