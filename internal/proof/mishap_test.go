package proof

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"github.com/mlange-42/arche/ecs"
	ecsevent "github.com/mlange-42/arche/ecs/event"
	"github.com/mlange-42/arche/listener"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/components"
)

// roughGame is a stage on which things go wrong. Each mishap may cost the agents that it
// befalls, but all others must agree with the plain interpreter, and every start gets its stop.
type roughGame struct {
	*stage
	scenario scenario
	models   []*model
	// victims are no longer compared with their models.
	victims map[*player]bool
	// A trap is sprung by the so manyth call of a listener, or of a leaf or hook.
	listenerTrap, leafTrap trap
	// panics counts those that are yet to come out of the plugin.
	panics int
	// unsettled: an entity was removed by hand in the last update, which the next will notice.
	unsettled bool
	// hasNewCopy: one was made since the last update. If it lost its TaskTree too, nothing would show it to be a copy.
	hasNewCopy bool
}

type trap struct {
	calls  int
	spring func(victim *player)
}

func (t *trap) touch(victim *player) {
	if t.calls--; t.calls == 0 && victim != nil {
		t.spring(victim)
	}
}

func newRoughGame(g *generator, p scenario) *roughGame {
	g.Log(p)
	r := &roughGame{stage: newStage(g, p.trees, 0), scenario: p, victims: map[*player]bool{}}
	r.listen()
	return r
}

func (r *roughGame) listen() {
	r.world.SetListener(new(listener.NewCallback(func(_ *ecs.World, e ecs.EntityEvent) {
		if r.listenerTrap.calls > 0 {
			r.listenerTrap.touch(r.owner(e.Entity))
		}
	}, ecsevent.All)))
}

// owner returns the player that an entity is, or is a branch of.
func (r *roughGame) owner(entity ecs.Entity) *player {
	agent := entity
	if cursor := bttask.Access[components.TaskTree](r.ai).Get(entity); cursor != nil {
		agent = cursor.Agent
	}
	for _, candidate := range []ecs.Entity{entity, agent} {
		if i := slices.IndexFunc(r.players, func(p *player) bool { return p.entity == candidate }); i >= 0 {
			return r.players[i]
		}
	}
	return nil
}

func (r *roughGame) sacrifice(p *player) {
	r.t.Log("agent", p.name, "is a victim in frame", r.frame)
	r.victims[p], p.tampered = true, true
}

func (r *roughGame) panicFor(victim *player) {
	r.sacrifice(victim)
	r.panics++
	panic(errTrap)
}

// try makes a call with the traps set, and checks that it panics if one is sprung, and only then.
func (r *roughGame) try(listener, leaf trap, call func()) {
	r.listenerTrap, r.leafTrap = listener, leaf
	defer func() {
		cause := recover()
		if r.listenerTrap, r.leafTrap = (trap{}), (trap{}); r.panics > 0 {
			err, _ := cause.(error)
			require.ErrorIs(r.t, err, errTrap, "%v", cause)
		} else if cause != nil {
			panic(cause)
		}
		r.panics = 0
		require.False(r.t, r.world.IsLocked())
	}()
	call()
}

func (r *roughGame) addModel() {
	p := r.players[len(r.models)]
	r.models = append(r.models, newModel(newActor(p.name, r.frame, new([]int)), r.scenario.trees, int(p.entity.ID()), map[string]int{}))
	p.spy = func(what string, _ *ports) {
		// An entry that panics is owed no exit, and a system that does costs the rest of its runs their turn.
		if what != "open scope" && what != "work" {
			r.leafTrap.touch(p)
		}
	}
}

func (r *roughGame) do(d input) {
	dropped := r.stage.do(d)
	if d.verb == spawn {
		d.agent = len(r.models)
		r.addModel()
	}
	r.models[d.agent%len(r.models)].do(d, dropped)
}

// play runs the scenario, and lets one of some mishaps happen before a frame now and then. Each returns the traps for that.
func (r *roughGame) play(frames int, mishaps ...func(*roughGame) (listener, leaf trap)) {
	for _, inputs := range r.scenario.frames[:frames] {
		for _, d := range inputs {
			r.do(d)
		}
		var listener, leaf trap
		for len(mishaps) > 0 && r.t.pick(4) == 3 {
			listener, leaf = oneOf(r.t, mishaps...)(r)
		}
		for i, seen := range r.update(listener, leaf) {
			if want := r.models[i].update(); !r.victims[r.players[i]] {
				require.Equal(r.t, want, seen, "frame %d, agent %d", r.frame-1, i)
			}
		}
	}
}

func (r *roughGame) update(listener, leaf trap) []observation {
	r.unsettled, r.hasNewCopy = false, false
	r.try(listener, leaf, func() { r.ai.Update(r.world) })
	observations := r.endFrame()
	if !r.unsettled {
		r.audit()
	}
	return observations
}

// copyRunner copies an agent or one of its branches, as a game does with a prefab. The copy is a player without a tree.
func copyRunner(r *roughGame) (_, _ trap) {
	source := oneOf(r.t, r.players...).entity
	if status, hasTree := r.ai.Inspect(source); hasTree && r.t.pick(2) == 1 {
		source = oneOf(r.t, status.Branches...).Runner
	}
	if bttask.Access[components.TaskTree](r.ai).Get(source) == nil && bttask.Access[components.Detached](r.ai).Get(source) == nil {
		return
	}
	p := &player{actor: newActor(len(r.players), r.frame, &r.trail), entity: r.world.NewEntity(r.world.Ids(source)...)}
	for _, id := range r.world.Ids(source) {
		componentOf(r.world, p.entity, id).Set(componentOf(r.world, source, id))
	}
	r.t.Log("before frame", r.frame, "agent", p.name, "is copied from entity", source)
	r.players, r.hasNewCopy = append(r.players, p), true
	r.body.Set(p.entity, Body{Name: p.name})
	r.purse.Remove(p.entity)
	r.ai.Reseed(p.entity, uint64(p.name))
	if r.addModel(); r.t.pick(3) == 2 {
		r.do(input{start, p.name, r.t.pick(12)})
	}
	return
}

func killOne(r *roughGame) (_, _ trap) {
	d := input{kill, r.t.pick(len(r.players)), 0}
	r.t.Log("before frame", r.frame, d)
	r.do(d)
	return
}

// removeInABatch takes one of the library's components, or the whole entity, from the runners that match a filter.
func removeInABatch(r *roughGame) (_, _ trap) {
	if r.hasNewCopy {
		return
	}
	own := []ecs.ID{
		ecs.ComponentID[components.TaskTree](r.world), ecs.ComponentID[components.TaskTransition](r.world), ecs.ComponentID[components.TreeResult](r.world),
		ecs.ComponentID[components.Branch](r.world), ecs.ComponentID[components.Detached](r.world), ecs.ComponentID[Walk](r.world), ecs.ComponentID[Talk](r.world),
	}
	id := oneOf(r.t, own...)
	filter := ecs.All(id, oneOf(r.t, append(own, id, id, r.purse.ID(), r.body.ID())...))
	for query := r.world.Query(filter); query.Next(); {
		if p := r.owner(query.Entity()); p != nil {
			r.sacrifice(p)
		}
	}
	if info, _ := ecs.ComponentInfo(r.world, id); r.t.pick(4) == 3 {
		r.t.Log("a batch removes entities with a", info.Type)
		r.world.Batch().RemoveEntities(filter)
	} else {
		r.t.Log("a batch removes", info.Type)
		r.world.Batch().Remove(filter, id)
	}
	return
}

func panicInAListener(r *roughGame) (listener, _ trap) {
	return trap{1 + r.t.pick(6), r.panicFor}, trap{}
}

func panicInALeaf(r *roughGame) (_, leaf trap) { return trap{}, trap{1 + r.t.pick(6), r.panicFor} }

// removeInAListener removes the agent that is being moved or another, or one of their branches.
func removeInAListener(r *roughGame) (listener, _ trap) {
	other, how, lane := oneOf(r.t, nil, oneOf(r.t, r.players...)), r.t.pick(3), r.t.pick(4)
	return trap{1 + r.t.pick(6), func(victim *player) {
		if other != nil {
			victim = other
		}
		r.sacrifice(victim)
		target := victim.entity
		if status, hasTree := r.ai.Inspect(target); how == 2 && hasTree {
			target = status.Branches[lane%len(status.Branches)].Runner
		}
		r.unsettled = true
		if r.t.Log("a listener removes entity", target, "in way", how); how == 0 || r.world.IsLocked() {
			r.ai.Remove(target)
		} else if r.world.Alive(target) {
			r.world.RemoveEntity(target)
		}
	}}, trap{}
}

// orderWithATrap gives an order, and reloads the trees as they are, with a trap set.
func orderWithATrap(r *roughGame) (_, _ trap) {
	listener, leaf := oneOf(r.t, panicInAListener, removeInAListener, panicInALeaf)(r)
	d := input{oneOf(r.t, start, stop, remove), r.t.pick(len(r.players)), r.t.pick(12)}
	r.t.Log("before frame", r.frame, "with a trap:", d)
	r.models[d.agent].do(d, "")
	r.try(listener, leaf, func() { r.stage.do(d) })
	r.try(listener, leaf, func() { r.reload(r.scenario.trees) })
	return
}

func saveAndLoad(r *roughGame) (_, _ trap) {
	name := oneOf(r.t, slices.Sorted(maps.Keys(transfers))...)
	r.t.Log("before frame", r.frame, "it is saved and loaded by", name)
	r.stage = r.moveTo(r.scenario.trees, uint64(r.t.pick(100)), transfers[name])
	r.listen()
	return
}

func TestAMishapCostsOnlyTheAgentThatItBefalls(t *testing.T) {
	type mishaps = []func(*roughGame) (_, _ trap)
	for name, list := range map[string]mishaps{
		"copies":    {copyRunner, copyRunner, killOne},
		"batches":   {removeInABatch},
		"listeners": {panicInAListener, removeInAListener},
		"leaves":    {panicInALeaf},
		"orders":    {orderWithATrap},
		"all":       {copyRunner, killOne, removeInABatch, panicInAListener, removeInAListener, panicInALeaf, orderWithATrap},
	} {
		t.Run(name, func(t *testing.T) {
			check(t, 0.6, func(g *generator) {
				r := newRoughGame(g, g.scenario(allVerbs))
				r.play(len(r.scenario.frames), slices.Concat(list, list, mishaps{saveAndLoad})...)
				saveAndLoad(r)
				r.close()
			})
		})
	}
}

// A reset inside the plugin's own call is a mistake, and is named. Either way, the next game is played as if it were the first.
func TestNothingOutlastsAReset(t *testing.T) {
	check(t, 1, func(g *generator) {
		r := newRoughGame(g, g.scenario(allVerbs))
		r.play(1+g.pick(len(r.scenario.frames)), copyRunner, panicInALeaf)
		r.inQuery(true, func() {
			for range g.pick(3) {
				r.stage.do(input{oneOf(g, start, stop, remove, pause, pace, raise, finish), g.pick(12), g.pick(12)})
			}
		})
		wasReset := false
		reset := trap{1 + g.pick(4), func(*player) {
			if !r.world.IsLocked() {
				r.world.Reset()
				wasReset = true
			}
		}}
		switch where := oneOf(g, "loop", "gate", "listener", "leaf"); where {
		case "gate":
			remove := r.ai.Gate(func() bool { reset.spring(nil); return g.pick(2) == 0 })
			r.ai.Update(r.world)
			remove()
		case "listener", "leaf":
			*map[string]*trap{"listener": &r.listenerTrap, "leaf": &r.leafTrap}[where] = reset
			cause := recovered(func() { r.ai.Update(r.world) })
			if require.Equal(g, wasReset, cause != nil, "a reset in a %s: %v", where, cause); wasReset {
				require.ErrorContains(g, cause.(error), "the world was reset inside")
			}
		}
		if r.listenerTrap, r.leafTrap = (trap{}), (trap{}); !wasReset || r.ai.Frame() > 0 {
			r.world.Reset()
		}
		r.cast, r.models = &cast{}, nil
		r.play(len(r.scenario.frames))
		saveAndLoad(r)
		r.close()
	})
}

func recovered(call func()) (cause any) {
	defer func() { cause = recover() }()
	call()
	return nil
}

func componentOf(world *ecs.World, entity ecs.Entity, id ecs.ID) reflect.Value {
	info, _ := ecs.ComponentInfo(world, id)
	return reflect.NewAt(info.Type, world.Get(entity, id)).Elem()
}
