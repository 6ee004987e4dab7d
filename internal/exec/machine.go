// Package exec moves cursors through a program. It reads components and calls the user's
// leaves, but moves no entity, and writes only to the memory of the agent at hand.
// So there can be a [Machine] for each worker.
//
// enter.go has the three questions that are put to a node. The answers are in a file for each family of nodes.
package exec

import (
	"reflect"
	"time"
	"unsafe"

	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/storage"
)

type (
	index  = program.Index
	result = program.Result
)

const (
	root index = 0
	none       = program.None

	pending = program.Pending
	running = program.Running
	success = program.Success
	failure = program.Failure
)

// Env is what all the machines of a world share. They only read it.
type Env struct {
	World     storage.Reader
	Agents    *agents.Table
	Trees     []*Tree
	TreeNamed map[string]uint16
	Events    []*EventType
	// Raised are the events since Guard last ran, in order.
	Raised []Raised
	// Spread staggers the intervals of periodic nodes.
	Spread bool
	// Traced, if not nil, says whose steps need notes.
	Traced func(agents.Entity) bool
	// Counting: the answers of guards that change nothing are wanted too. All agents are traced then.
	// Terse: it is for the recorder alone; see [Expand].
	Counting, Terse bool
	// machines are all that there are, and taken is room for [Env.TakeRereads].
	machines []*Machine
	taken    []Note

	// temporaries are the types of the values that expressions need room for.
	temporaries []reflect.Type
}

// Alive reports whether any handle is that of an entity which exists, and whose removal has not been ordered.
func (e *Env) Alive(entity agents.Entity) bool {
	return e.World.Exists(entity) && !e.Agents.IsDoomed(entity)
}

// Machine steps one agent at a time. All that it holds is scratch.
type Machine struct {
	env   *Env
	world storage.Reader

	// The agent at hand, and its own time.
	agent agents.Agent
	now   time.Duration
	// treeIndex is that of its tree, or -1 between agents, when the tree with an index may be replaced.
	treeIndex int
	// The context at hand has the number call. The others lie in calls[:callsUsed].
	context
	call, callsUsed int32
	calls           []context
	bindings        map[callSite]*binding
	failedCalls     map[failedCall]bool
	// view is what the agent's leaves and hooks see, and place the cursor in it.
	view  View
	place *components.TaskTree

	// lanes[:used] are those of this step: first the ones that were loaded, in preorder.
	lanes []*lane
	used  int
	root  lane
	// lane is the one whose nodes are being walked.
	lane *lane
	// walking: the lanes above are newer than those in the agent's memory.
	// stopping: the tree is being taken away. aborted: the agent was removed in mid-step.
	walking, stopping, aborted bool
	// departing: it goes on in another world, where its tasks that have ended write their outputs.
	departing bool
	// unsettled: a lane that was read needs more than its cursor. reshaped: one has been opened or closed.
	unsettled, reshaped bool

	// epoch moves on with the agent, and with whatever could change the answer of a condition.
	epoch uint64
	pass  uint64
	// ports holds a value for each instant leaf, which serves all its calls.
	ports, temporaries []unsafe.Pointer
	// scores and ranks are room to sort the children of a utility.
	scores []float64
	ranks  []int

	// effects counts the nodes that have done something.
	effects uint64
	hearing
	// latest holds the place of each node's last firing.
	latest  []int
	anyWoke bool
	held    []heldOff
	trial   trial

	// careful: the walk takes notes, or has detours to follow.
	careful bool
	detours []agents.Detour

	step       Step
	committing *Move
	branches   []agents.Branch
	trace
}

// NewMachine returns a machine for the agents of a store.
func NewMachine(env *Env, store *storage.Store) *Machine {
	m := &Machine{env: env, world: env.World, treeIndex: -1, trace: trace{counted: &rereads{}}}
	env.machines = append(env.machines, m)
	m.view.Init(env, store)
	m.ForgetTrees()
	m.place, m.view.agent, m.lanes = m.view.Only(), &m.agent, []*lane{&m.root}
	return m
}

// Attend turns to an agent that has a tree.
func (m *Machine) Attend(a agents.Agent) {
	m.fit(m.env.Trees[a.Tree()])
	m.turnTo(a)
	m.now, m.place.Node = a.Now(), 0
}

// turnTo leaves out the agent's time, which a guard does not need.
func (m *Machine) turnTo(a agents.Agent) {
	m.mem.Forget()
	m.agent, m.place.Agent = a, a.Entity()
	m.epoch++
}

func (m *Machine) fit(tree *Tree) {
	m.SwitchTo(0)
	if m.treeIndex, m.place.Tree, m.callsUsed = int(tree.Index), tree.Index, 1; tree != m.tree {
		m.fitContext(&m.context, tree)
	}
}

// Done turns away from the agent, so that a later panic is not blamed on it.
func (m *Machine) Done() {
	m.SwitchTo(0)
	m.place.Agent, m.place.Node, m.treeIndex = agents.Entity{}, 0, -1
	m.events, m.fired, m.kept, m.phase, m.trial.active = nil, m.fired[:0], m.kept[:0], lastPass, false
	m.walking, m.stopping, m.aborted, m.departing, m.view.reason = false, false, false, false, ""
}

// At returns the agent at hand, if there is one, and the node whose user code ran last.
func (m *Machine) At() (_ agents.Agent, _ *Tree, _ program.Index, attending bool) {
	return m.agent, m.tree, index(m.place.Node), !m.place.Agent.IsZero()
}

// Agent returns the agent at hand.
func (m *Machine) Agent() agents.Agent { return m.agent }

// Tree returns that of the context at hand.
func (m *Machine) Tree() *Tree { return m.tree }

// Memory returns the frames of the agent at hand.
func (m *Machine) Memory() *agents.Memory { return &m.mem }

// Gone reports whether the agent at hand has been removed, or is about to be. Any user code may do that.
func (m *Machine) Gone() bool { return m.agent.Is(agents.Doomed) || !m.world.Alive(m.place.Agent) }

// AfterUserCode abandons the step of an agent that is gone. So no other code of the walk need ask.
func (m *Machine) AfterUserCode() {
	if m.Gone() && !m.stopping {
		m.abort()
	}
}

func (m *Machine) abort() {
	m.aborted = true
	panic("bttask: the agent was removed in mid-step")
}

// Aborted reports whether a panic that is under way is the machine's own, for an agent that is gone.
func (m *Machine) Aborted() bool { return m.aborted }

// Recovered says that no such panic is under way any more.
func (m *Machine) Recovered() { m.aborted = false }
