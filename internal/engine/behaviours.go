// Package engine is the resource that ties the rooms of the core together: one world's store,
// its agents' memory, its leaves and trees, and the machine that walks them. It holds no rule of a node.
package engine

import (
	"fmt"
	"slices"
	"time"
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/recording"
	"github.com/archebt/arche-bt/internal/storage"
)

// Behaviours is the plugin's resource. arche-serde stores it under this type's
// name, "engine.Behaviours", so the name is part of the save format.
type Behaviours struct {
	settings  Settings
	resources *ecs.Resources
	resource  ecs.ResID

	store   *storage.Store
	table   *agents.Table
	env     exec.Env
	machine *exec.Machine

	leaves     []*exec.Leaf
	leafNamed  map[string]*exec.Leaf
	tasks      []*exec.Leaf
	functions  []*exec.Function
	constants  map[string]any
	eventNamed map[string]*exec.EventType
	// declared are the events that the game has, and not only its trees.
	declared  []*exec.EventType
	told      map[string]bool
	catalogue *blueprint.Catalogue
	// linked stands behind the catalogue.
	linked exec.Catalogue
	// compiled counts the versions of all trees.
	compiled uint64

	catchingUp catchingUp
	shuffling  shuffling

	orders  orderQueue
	tickets ticketQueue
	alone   Worker
	team    team
	placing placing
	// switched is the machine's method, bound once.
	switched func(unsafe.Pointer)
	probes   probes
	// hasEnded is indexed by task: a run of it may have a result, but no TaskTransition.
	hasEnded [256]bool
	refused  bool
	// busy counts the calls of [Behaviours.Run] that are under way.
	busy    int
	inFrame bool
}

// Settings are what a game chooses when it makes its plugin.
type Settings struct {
	Seed uint64
	Rate agents.Rate
	// Merged keeps a TaskTransition off an entity that would lose it in the same update.
	Merged bool
	// Shuffled gives steps and runs a new random order in each frame.
	Shuffled bool
	Spread   bool
	// Workers is the most goroutines to use.
	Workers int
	// Complain, if not nil, takes the place of the log.
	Complain func(error)
	// Save and Load serve the resource's JSON methods.
	Save func() ([]byte, error)
	Load func([]byte) error
}

// New adds the resource to a world.
func New(world *ecs.World, settings Settings) *Behaviours {
	b := &Behaviours{
		settings: settings, resources: world.Resources(), resource: ecs.ResourceID[Behaviours](world),
		table:     agents.New(settings.Seed, settings.Rate),
		leafNamed: map[string]*exec.Leaf{}, constants: map[string]any{}, eventNamed: map[string]*exec.EventType{}, told: map[string]bool{},
	}
	b.tickets.nodes = map[agents.Entity]map[uint32]program.Index{}
	if b.resources.Has(b.resource) {
		panic("bttask: this world has a plugin already")
	}
	var err error
	if b.store, err = storage.New(world); err != nil {
		panic("bttask: " + err.Error())
	}
	b.env = exec.Env{World: b.store.Reader, Agents: b.table, Spread: settings.Spread, TreeNamed: map[string]uint16{}}
	b.machine = exec.NewMachine(&b.env, b.store)
	b.placing.machine, b.switched = b.machine, b.machine.Switched
	b.alone, b.team.work = Worker{b: b, machine: b.machine}, b.team.do
	b.resources.Add(b.resource, b)
	return b
}

// Store returns the way into the world.
func (b *Behaviours) Store() *storage.Store { return b.store }

// Agents returns what they remember.
func (b *Behaviours) Agents() *agents.Table { return b.table }

// Machine returns the one that belongs to the game's goroutine.
func (b *Behaviours) Machine() *exec.Machine { return b.machine }

// Alive is [exec.Env.Alive].
func (b *Behaviours) Alive(entity agents.Entity) bool { return b.env.Alive(entity) }

// Merged reports whether the plugin has that setting.
func (b *Behaviours) Merged() bool { return b.settings.Merged }

func (b *Behaviours) attached() bool { return b.resources.Get(b.resource) == any(b) }

// Attach makes sure that the world has the resource. If it has not, the world
// was reset, and no agent is left; leaves and trees remain.
func (b *Behaviours) Attach() {
	if !b.attached() {
		b.reattach()
	}
}

func (b *Behaviours) reattach() {
	switch {
	case b.busy > 0:
		panic(errReset)
	case b.resources.Has(b.resource):
		panic("bttask: the world was reset and has a newer plugin; use that one")
	}
	b.resources.Add(b.resource, b)
	b.table.Reset(b.settings.Seed)
	b.Clear()
	b.tickets.take(nil)
	b.probes.dropAgents()
	for _, tree := range b.env.Trees {
		b.probes.forgetCounts(tree)
	}
	b.traceAsAsked()
}

// Clear forgets every agent, without touching the world.
func (b *Behaviours) Clear() {
	b.beginEpoch(recording.Mark{})
	b.table.Clear(b.settings.Seed)
	b.store.DisownAll()
	b.orders.dropTransient()
	b.catchingUp = catchingUp{}
	b.inFrame, b.alone.thinkers = false, agents.Thinkers{}
	b.machine.Done()
	b.machine.Leftovers().Closed, b.env.Raised, b.probes.stale = nil, nil, true
}

// MarshalJSON lets arche-serde save the plugin with the world.
func (b *Behaviours) MarshalJSON() ([]byte, error) {
	for _, id := range b.store.GameComponents() {
		if name := b.store.TypeOf(id).String(); slices.ContainsFunc(b.tasks, func(task *exec.Leaf) bool { return task.Type.String() == name }) {
			return nil, fmt.Errorf("a task and a component both have a type called %s, and arche-serde would load one as the other; rename one", name)
		}
	}
	return b.settings.Save()
}

// UnmarshalJSON lets arche-serde load the plugin with the world.
func (b *Behaviours) UnmarshalJSON(data []byte) error { return b.settings.Load(data) }

// BeginFrame sets the clock's step, unless that has been done for this frame. A negative one stands for the fixed rate.
func (b *Behaviours) BeginFrame(step time.Duration) {
	switch {
	case b.inFrame:
	case step < 0:
		b.table.Clock().BeginFixed()
	default:
		b.table.Clock().Begin(step)
	}
	b.inFrame = true
	b.recount()
}

// EndFrame moves the clock on.
func (b *Behaviours) EndFrame() {
	b.accrue(b.table.Clock().Read().Step)
	b.table.Clock().Tick()
	b.table.SettleEarly(b.store.Reader)
	b.dropFinished()
	b.inFrame = false
}

// Suspect notes that the world may not be as the library left it, or that this has been seen to.
func (b *Behaviours) Suspect(suspect bool) { b.alone.suspect = suspect }

// Tampered reports whether the game has added or removed anything of the library's with arche's own calls.
func (b *Behaviours) Tampered() bool { return b.alone.suspect || !b.store.Balanced() }

// NoteRefusal remembers that a load has failed, so that what it left in the world need not be reported again.
func (b *Behaviours) NoteRefusal() { b.refused = true }

// TakeRefusal reports whether one has since it was last asked.
func (b *Behaviours) TakeRefusal() (refused bool) {
	refused, b.refused = b.refused, false
	return refused
}
