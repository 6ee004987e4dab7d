package bttest

import (
	"cmp"
	"maps"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
)

// Script says how leaves behave, by name. The zero value is empty and ready to use.
// To script a name again replaces what was said of it.
type Script struct {
	// Frames is when a [Simulation] stops, or 0 for [DefaultFrames].
	Frames int
	// Unbounded lifts the limit on the work of a whole [Simulation], for a user who has asked for the frames.
	Unbounded bool

	leaves   map[string]*leafScript
	controls map[string]blueprint.Node
	// failures are the named outcomes that count as such.
	failures map[blueprint.Outcome]bool
	// events and values are by the frame before which they are raised or set.
	events map[int][]event
	values map[int][]setting
}

// leafScript is what the script says of one name.
type leafScript struct {
	kind blueprint.Kind
	line int
	// results has one for each run, and the last repeats. If byFrame, the frame picks one, round and round.
	results []Result
	byFrame bool
	// answers, if not empty, stands for results by frame: a 1 for each success and a 0 for each failure.
	answers string
}

type event struct {
	name string
	data map[string]any
}

type setting struct {
	key   string
	value any
}

// Result is how one run of a scripted leaf ends.
type Result struct {
	// outcome is empty for a task that runs until it is halted.
	outcome blueprint.Outcome
	failed  bool
	frames  int
	score   float64
	outputs map[string]any
}

// Succeed is a success. A task takes one frame for it, unless it is given [Result.After].
func Succeed() Result { return End(blueprint.Success) }

// Fail is a failure.
func Fail() Result { return End(blueprint.Failure) }

// End is any outcome of a task. One with a name counts as a success; see [FailWith].
func End(outcome blueprint.Outcome) Result {
	if outcome == blueprint.Failure {
		return FailWith(outcome)
	}
	return Result{outcome: outcome, frames: 1, score: 1}
}

// FailWith is a failure with a name, for any kind of leaf.
func FailWith(reason blueprint.Outcome) Result {
	return Result{outcome: reason, failed: true, frames: 1}
}

// After makes a task take so many frames: the tree sees the result of one that starts in frame s in frame s+frames.
//
// Panics if frames is less than 1.
func (r Result) After(frames int) Result {
	if frames < 1 {
		panic("bttest: a task takes at least 1 frame")
	}
	r.frames = frames
	return r
}

// Writing gives an output port a value. Only a leaf that the game has registered has ports.
func (r Result) Writing(port string, value any) Result {
	r.outputs = maps.Clone(r.outputs)
	put(&r.outputs, port, value)
	return r
}

// Task scripts a task, with a result for each of its runs. The last one repeats. With none, it runs until it is halted.
func (s *Script) Task(name string, results ...Result) {
	if results == nil {
		results = []Result{{}}
	}
	s.script(name, &leafScript{kind: blueprint.KindTask, results: slices.Clone(results)})
}

// Action scripts an action, with a result for each of its calls. The last one repeats. With none, it succeeds.
func (s *Script) Action(name string, results ...Result) {
	if results == nil {
		results = []Result{Succeed()}
	}
	s.script(name, &leafScript{kind: blueprint.KindAction, results: slices.Clone(results)})
}

// Condition scripts a condition, or the entry of a scope. The name may also be the text of an expr node, or the left key of a comparison.
func (s *Script) Condition(name string, result Result) {
	s.script(name, &leafScript{kind: blueprint.KindCondition, results: []Result{result}})
}

// Score scripts a score. The name may also be the text of an expr node.
func (s *Script) Score(name string, score float64) {
	s.script(name, &leafScript{kind: blueprint.KindScore, results: []Result{scoreOf(score)}})
}

// Control has a built-in node, such as blueprint.Selector(), stand in for a control node of the game's. It gets that node's children.
func (s *Script) Control(name string, standIn blueprint.Node) { put(&s.controls, name, standIn) }

func scoreOf(score float64) Result { return Result{outcome: blueprint.Success, score: score} }

func (s *Script) script(name string, leaf *leafScript) {
	put(&s.leaves, name, leaf)
	for _, result := range leaf.results {
		if result.isNamedFailure() {
			put(&s.failures, result.outcome, true)
		}
	}
}

func (r Result) isNamedFailure() bool { return r.failed && r.outcome != blueprint.Failure }

// kindOf returns nothing for a name that is not scripted.
func (s *Script) kindOf(name string) blueprint.Kind {
	if leaf := s.leaves[name]; leaf != nil {
		return leaf.kind
	}
	return ""
}

// result returns that of a run, counted from 0. What is not scripted succeeds.
func (l *leafScript) result(frame, run int) Result {
	switch {
	case l == nil || l.answers != "" && l.answers[frame%len(l.answers)] == '1':
		return Succeed()
	case l.answers != "":
		return Fail()
	case l.byFrame:
		return l.results[frame%len(l.results)]
	}
	return l.results[min(run, len(l.results)-1)]
}

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

// inOrder lists what a script has for its frames, earliest first.
func inOrder[T any](byFrame map[int][]T) (all []T) {
	for _, frame := range sortedKeys(byFrame) {
		all = append(all, byFrame[frame]...)
	}
	return all
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
