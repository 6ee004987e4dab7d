package snapshot

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/engine"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/storage"
)

// capturer describes agents without changing anything.
type capturer struct {
	b     engine.Reader
	world runners
	wrap  func(reflect.Value) (datum, error)
	// departs: the agents are about to be stopped in this world.
	departs bool
	// posted are the results that are on their way by ticket, and rows the place of each runner in its task's order, by ID.
	posted map[ticket][]engine.AsyncResult
	rows   []int32
	// indices holds what is worked out once for each tree.
	indices map[*exec.Tree]*treeIndex

	// The agent at hand, its calls, and the tree and memory of one of those.
	entity agents.Entity
	calls  []engine.Call
	tree   *exec.Tree
	mem    *agents.Memory
	nodes  []program.Index
	marks  []int
	// err is the first value that could not be wrapped.
	err error
}

// runners is a world, or an image of one.
type runners interface {
	Exists(agents.Entity) bool
	CursorOn(agents.Entity) *components.TaskTree
	SignalOn(agents.Entity) *components.TaskTransition
	TaskOn(storage.Runner) unsafe.Pointer
}

type ticket struct {
	agent agents.Entity
	run   uint32
}

type treeIndex struct {
	// lasting are the nodes that remember something while the agent is elsewhere.
	lasting   []program.Index
	variables map[*program.Variable]int
}

func newCapturer(b engine.Reader, world runners, wrap func(reflect.Value) (datum, error)) *capturer {
	return &capturer{b: b, world: world, wrap: wrap, indices: map[*exec.Tree]*treeIndex{}}
}

// notePosted makes it capture the results of tickets too.
func (c *capturer) notePosted() {
	c.posted = map[ticket][]engine.AsyncResult{}
	for _, result := range c.b.Posted() {
		run := ticket{result.Agent, result.Run}
		c.posted[run] = append(c.posted[run], result)
	}
}

func (c *capturer) index(tree *exec.Tree) *treeIndex {
	if c.indices[tree] == nil {
		x := &treeIndex{variables: map[*program.Variable]int{}}
		for i := range program.Index(len(tree.Insts)) {
			if tree.Lasts(i) {
				x.lasting = append(x.lasting, i)
			}
		}
		for number, v := range tree.Variables {
			x.variables[v] = number
		}
		c.indices[tree] = x
	}
	return c.indices[tree]
}

// capture fills saved, and uses its lists again.
func (c *capturer) capture(a agents.Agent, saved *agent) *agent {
	*saved = agent{
		call:   call{Lanes: saved.Lanes[:0], Memory: saved.Memory[:0], Variables: saved.Variables[:0]},
		Entity: a.Entity(), Removed: !c.world.Exists(a.Entity()),
		Random: uint64(*a.Stream()), LastRun: a.LastRun(), Timing: a.Timing(),
	}
	if !a.Is(agents.Started) {
		return saved
	}
	c.entity, c.calls, saved.Detached = a.Entity(), c.b.Calls(c.calls, a), a.Is(agents.Detached)
	if a.Is(agents.Finished) {
		saved.Result = c.calls[0].Tree.Outcome(a.Root().Result)
	}
	for _, e := range a.Events() {
		saved.Events = append(saved.Events, c.captureEvent(e))
	}
	c.captureCall(a, 0, &saved.call)
	return saved
}

// captureCall takes one of the agent's calls, and those below it.
func (c *capturer) captureCall(a agents.Agent, number int, saved *call) {
	own := &c.calls[number]
	c.tree, c.mem, c.nodes, saved.Tree = own.Tree, &own.Memory, c.nodes[:0], own.Tree.Blueprint().Name
	for i := 0; i < len(own.Lanes) && a.Is(agents.Placed); i++ {
		l := a.Lane(own.Lanes[i])
		saved.Lanes, c.nodes = append(saved.Lanes, c.captureLane(a, l)), c.tree.Inside(c.nodes, a, l)
	}
	for _, d := range a.Detours() { // go with the first call of their tree
		if d.Tree == c.tree.Index && !slices.ContainsFunc(c.calls[:number], func(other engine.Call) bool { return other.Tree == own.Tree }) {
			saved.Detours = append(saved.Detours, detour{int(d.Node), int(d.Until), d.Failed, d.Back})
		}
	}
	c.captureMemory(saved)
	for callee := number + 1; callee < len(c.calls); callee++ {
		if i := slices.Index(own.Lanes, c.calls[callee].Caller); i >= 0 {
			saved.Lanes[i].Call = &call{}
			c.captureCall(a, callee, saved.Lanes[i].Call)
		}
	}
}

func (c *capturer) captureLane(a agents.Agent, l agents.Lane) lane {
	store, runner := c.world, a.Runner(l)
	saved := lane{Entity: runner.Entity, Lost: store.CursorOn(runner.Entity) == nil, Node: int(l.Node)}
	if l.Entered() && !a.Is(agents.Finished) {
		saved.Run = l.Run
	}
	if s := store.SignalOn(runner.Entity); s != nil {
		if saved.Signal = (*signal)(new(*s)); s.Run == saved.Run {
			saved.Signal.Run = 0 // which means the same
		}
	}
	if !c.b.IsOnTask(a, l) {
		return saved
	}
	task := c.tree.Leaf(l.Node)
	if data := store.TaskOn(runner); data != nil {
		if saved.Task = c.datum(value.At(task.Type, data), l.Node, "the task"); c.rows != nil {
			saved.Row = int(c.rows[runner.Entity.ID()])
		}
	}
	saved.Ticket, saved.Stamp = l.GaveTicket(), l.Stamp()
	if saved.Stopped = task.Stop != nil && (l.Started == 0 || c.departs && !task.Persistent); l.Started != 0 {
		saved.Started = c.datum(value.At(task.Type, c.b.Agents().Block(l.Started)), l.Node, "the task as it started")
	}
	if l.Result.Ended() && l.Result != program.Undeclared {
		saved.Ended = new(c.tree.Code(l.Result))
	}
	results := c.posted[ticket{a.Entity(), l.Run}]
	if first := slices.IndexFunc(results, func(r engine.AsyncResult) bool { return l.Accepts(r.Stamp) }); first >= 0 {
		result := results[first]
		saved.Posted = &posted{Outcome: components.CodeOf(result.Outcome)}
		if result.Outputs != nil {
			saved.Posted.Outputs = c.datum(value.Clone(reflect.ValueOf(result.Outputs)), l.Node, "the outputs of its ticket")
		}
	}
	return saved
}

// captureMemory takes that of the nodes which the agent is inside, and whatever lasts.
func (c *capturer) captureMemory(saved *call) {
	index := c.index(c.tree)
	c.nodes = append(c.nodes, index.lasting...)
	slices.Sort(c.nodes)
	c.captureVariables(saved, index, 0)
	for _, i := range slices.Compact(c.nodes) {
		n, m := &c.tree.Insts[i], memory{Node: int(i)}
		if n.Op == program.OpCall && n.Arg != 0 {
			c.captureVariables(saved, index, n.Arg)
		}
		if c.tree.Words(i) > 0 {
			if words := unsafe.Slice(c.mem.Word(n, 0), c.tree.Words(i)); slices.ContainsFunc(words, func(word int64) bool { return word != 0 }) {
				m.Words = slices.Clone(words)
			}
		}
		if c.tree.Marks(i) != program.NoMarks {
			c.marks = c.mem.Marks(c.marks[:0], i)
			m.Marks = packMarks(c.marks)
		}
		if c.tree.Is(i, program.HasState) {
			m.State = c.datum(value.At(c.tree.Leaf(i).Type, c.mem.State(i)), i, "its state")
			m.Left = n.Op == program.OpScope && c.departs && !c.tree.Leaf(i).Persistent
		}
		if m.Words != nil || m.Marks != nil || m.State != nil {
			saved.Memory = append(saved.Memory, m)
		}
	}
}

func (c *capturer) captureVariables(saved *call, index *treeIndex, frame uint16) {
	for _, v := range c.tree.Frames[frame].Variables {
		d, err := c.wrap(c.mem.Variable(v))
		if saved.Variables = append(saved.Variables, variable{index.variables[v], d}); err != nil {
			c.fail(0, "variable "+v.ID, err)
		}
	}
}

// packMarks leaves out the children at the end that are unmarked.
func packMarks(marks []int) (packed []byte) {
	for len(marks) > 0 && marks[len(marks)-1] == agents.Unmarked {
		marks = marks[:len(marks)-1]
	}
	for _, mark := range marks {
		packed = binary.AppendUvarint(packed, uint64(mark))
	}
	return packed
}

func unpackMarks(packed []byte) (marks []int) {
	for mark, size := binary.Uvarint(packed); size > 0; mark, size = binary.Uvarint(packed) {
		marks, packed = append(marks, int(min(mark, 1<<20))), packed[size:]
	}
	return marks
}

func (c *capturer) datum(v reflect.Value, node program.Index, what string) datum {
	d, err := c.wrap(v)
	if err != nil {
		c.fail(node, what, err)
	}
	return d
}

func (c *capturer) fail(node program.Index, what string, err error) {
	if c.err == nil {
		c.err = fmt.Errorf("%s, agent %d: cannot save %s: %w", c.tree.Path(node), c.entity.ID(), what, err)
	}
}
