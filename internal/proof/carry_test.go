package proof

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"runtime"
	"slices"
	"testing"
	"testing/fstest"

	archemodel "github.com/mlange-42/arche-model/model"
	"github.com/mlange-42/arche-model/resource"
	archeserde "github.com/mlange-42/arche-serde"
	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// inEveryMode gives a test the way to make its games. Their leaves have only the options that it asks for.
func inEveryMode(t *testing.T, test func(t *testing.T, open func(...bttask.LeafOption) *loggedGame)) {
	for name, mode := range map[string][]bttask.PluginOption{
		"attached": nil, "merged": {bttask.Merged()}, "detached": {bttask.Detached()}, "detached and merged": {bttask.Detached(), bttask.Merged()},
	} {
		t.Run(name, func(t *testing.T) {
			test(t, func(options ...bttask.LeafOption) *loggedGame {
				world := new(ecs.NewWorld())
				return newLoggedGameOn(t, world, bttask.New(world, append(mode, bttask.Rate(rate))...), options...)
			})
		})
	}
}

// serialize saves as the manual says.
func (d *loggedGame) serialize() ([]byte, error) {
	return archeserde.Serialize(d.world, archeserde.Opts.SkipComponents(d.ai.TaskTypes()...))
}

func (d *loggedGame) loadInto(next *loggedGame) error {
	data, err := d.serialize()
	require.NoError(d.t, err)
	return archeserde.Deserialize(data, next.world)
}

func TestWorkThatWasOutAtASaveBeginsAgainUnlessItIsPersistent(t *testing.T) {
	inEveryMode(t, func(t *testing.T, open func(...bttask.LeafOption) *loggedGame) {
		for want, options := range map[string][]bttask.LeafOption{"halt a, start a|||end a after 3": nil, "|end a after 3||": {bttask.Persistent()}} {
			d, next := open(options...), open(options...)
			root := bp.Parallel(job("a", 3), bp.Idle())
			d.spawn(d.compile(root))
			d.run(2)
			next.compile(root)
			require.NoError(t, d.loadInto(next))
			assert.Equal(t, want, next.run(4))
			assert.True(t, len(options) > 0 || d.tickets["a"] == next.tickets["a"], "its ticket is the same")
		}
	})
}

func TestTravelLeavesOneWorldAndEntersTheOther(t *testing.T) {
	inEveryMode(t, func(t *testing.T, open func(...bttask.LeafOption) *loggedGame) {
		for _, c := range []struct {
			options      []bttask.LeafOption
			full         bool
			left, arrive string
		}{
			{nil, false, "halt a, free i, free h", "hold h, hold i, start a||end a after 2, free i, free h"},
			{nil, true, "halt a, free i, free h", "hold h, free h, say elsewhere||"},
			{[]bttask.LeafOption{bttask.Persistent()}, false, "", "|end a after 2, free i, free h|"},
		} {
			home, abroad := open(c.options...), open(c.options...)
			root := func(d *loggedGame, full bool) bp.Node {
				seat := bttask.Scope(d.ai, "Seat", func(bttask.Run, *Slip) bool { return !full }, func(bttask.Run, *Slip) {}, c.options...)
				return bp.Selector(hold("h", seat.Over(hold("i", job("a", 2)))), say("elsewhere"))
			}
			agent := home.spawn(home.compile(root(home, false)))
			abroad.compile(root(abroad, c.full))
			home.run(1)
			data, err := home.ai.Export(agent)
			require.NoError(t, err)
			assert.Equal(t, c.left, home.run(1))
			require.NoError(t, abroad.ai.Import(abroad.world.NewEntity(), data, nil))
			assert.Equal(t, c.arrive, abroad.run(3))
		}
	})
}

func TestALoadFitsVariablesToTheirNewDeclarations(t *testing.T) {
	count := func(name bp.Key) bp.Node { return bp.Sequence(bp.Compare(name, ">", 0), job("a", 0)) }
	for name, c := range map[string]struct {
		root     bp.Node
		variable bp.Variable
		want     any
	}{
		"a wider type":      {count("gold"), bp.Var("gold", int64(1)), int64(500)},
		"a float":           {count("gold"), bp.Var("gold", 1.0), 500.0},
		"a new name":        {count("coins"), bp.Var("coins", 1), 500},
		"a narrow type":     {count("gold"), bp.Var("gold", int8(1)), "variable gold: the saved 500 does not fit a int8"},
		"an unused new one": {job("a", 0), bp.Var("coins", 1), "variable gold: it is gone, and coins is new"},
	} {
		t.Run(name, func(t *testing.T) {
			d, next := newLoggedGame(t), newLoggedGame(t)
			agent := d.spawn(d.compile(count("gold"), bp.Var("gold", 1)), bttask.Var("gold", 500))
			d.run(1)
			next.compile(c.root, c.variable)
			if fault, refused := c.want.(string); refused {
				assert.ErrorContains(t, d.loadInto(next), fault)
			} else if assert.NoError(t, d.loadInto(next)) {
				status, _ := next.ai.Inspect(agent)
				assert.Equal(t, c.want, status.Variables[c.variable.Name])
			}
		})
	}
}

func TestAVariableOfAnyTypeFromAFileCanBeSaved(t *testing.T) {
	tree, err := bp.Load(fstest.MapFS{"t.json": {Data: []byte(`{"version": 1, "name": "t", "root": {"idle": []},
		"variables": [{"name": "v", "type": "any", "initial": {"list": [1.50, "x", null]}}]}`)}}, "t.json")
	require.NoError(t, err)
	d, next := newLoggedGame(t), newLoggedGame(t)
	agent := d.spawn(d.ai.MustCompile(tree))
	next.ai.MustCompile(tree)
	require.NoError(t, d.loadInto(next))
	before, _ := d.ai.Inspect(agent)
	after, _ := next.ai.Inspect(agent)
	assert.Equal(t, before.Variables, after.Variables)
}

func TestATaskThatJSONCannotHoldIsNotArcheSerdesBusiness(t *testing.T) {
	type Aim struct {
		Range float64 `bt:"-"`
	}
	inEveryMode(t, func(t *testing.T, open func(...bttask.LeafOption) *loggedGame) {
		d, next := open(), open()
		d.spawn(d.compile(bttask.Task[Aim](d.ai, "Aim", nil, bttask.OnStart(func(_ bttask.Run, aim *Aim) { aim.Range = math.Inf(1) }))))
		next.compile(bttask.Task[Aim](next.ai, "Aim", nil))
		d.run(1)
		require.NoError(t, d.loadInto(next))
		assert.Equal(t, []*Aim{{math.Inf(1)}}, slices.Collect(maps.Values(maps.Collect(bttask.Access[Aim](next.ai).All()))))
	})
}

func TestTypesOfOneShortNameAreNotConfused(t *testing.T) {
	first := func(d *loggedGame) bp.Node {
		type Twin struct{ A int }
		return bttask.Task[Twin](d.ai, "First", nil).Set("A", 1)
	}
	second := func(d *loggedGame) bp.Node { type Twin struct{ B int }; return bttask.Task[Twin](d.ai, "Second", nil) }
	d, next := newLoggedGame(t), newLoggedGame(t)
	agent := d.spawn(d.compile(bp.Sequence(first(d), second(d))))
	next.compile(bp.Sequence(first(next), second(next)))
	d.run(1)
	data, err := archeserde.Serialize(d.world)
	require.NoError(t, err)
	require.NoError(t, archeserde.Deserialize(data, next.world))
	assert.Equal(t, d.world.Mask(agent), next.world.Mask(agent))
	assert.Equal(t, d.save(), next.save())

	type Twin struct{}
	bttask.Access[Twin](d.ai)
	_, err = d.serialize()
	assert.ErrorContains(t, err, "a task and a component both have a type called proof.Twin")
}

func TestCheckSavingListsAllThatCouldNotBeSaved(t *testing.T) {
	d := newLoggedGame(t)
	bttask.ActionWith(d.ai, "Instant", func(bttask.Run, *secretive) bool { return true })
	require.NoError(t, d.ai.CheckSaving())
	bttask.Task[secretive](d.ai, "Secret", nil)
	d.compile(bp.Idle(), bp.Var("callback", func() {}))
	err := d.ai.CheckSaving()
	assert.Len(t, err, 2)
	assert.ErrorContains(t, err, `task "Secret" cannot be saved: field proof.secretive.secret is not exported`)
	assert.ErrorContains(t, err, "variable callback cannot be saved")
}

func TestAWorldThatWasLoadedWithoutItsResourcesSaysSo(t *testing.T) {
	inEveryMode(t, func(t *testing.T, open func(...bttask.LeafOption) *loggedGame) {
		d, next := open(), open()
		agent := d.spawn(d.compile(bp.Sequence(job("a", 1))))
		d.run(1)
		data, err := archeserde.Serialize(d.world, archeserde.Opts.SkipAllResources())
		require.NoError(t, err)
		tree := next.compile(job("b", 1))
		require.NoError(t, archeserde.Deserialize(data, next.world))
		assert.ErrorContains(t, panicOf(t, func() { next.run(1) }), "the plugin's resource, or what Save returned, must be loaded")
		next.ai.MustStart(agent, tree)
		assert.Equal(t, "start b|end b after 1", next.run(2))
	})
}

// The manual's order: initialise the model, and then save or load.
func TestAModelThatWasResetSavesAndLoadsWithItsTick(t *testing.T) {
	m := archemodel.New()
	d := newLoggedGameIn(t, &m.World, bttask.Persistent())
	tree := d.compile(job("a", 3))
	restart := func() {
		m.Reset()
		m.AddSystem(d.ai)
		m.Initialize()
	}
	restart()
	_, err := d.serialize()
	require.NoError(t, err)
	d.spawn(tree)
	m.Update()
	m.Update()
	data, err := d.serialize()
	require.NoError(t, err)

	restart()
	require.NoError(t, archeserde.Deserialize(data, d.world))
	m.Update()
	m.Update()
	assert.Equal(t, []string{"start a", "end a after 3"}, d.log)
	assert.Equal(t, []int64{4, 4}, []int64{ecs.GetResource[resource.Tick](d.world).Tick, d.ai.Frame()})
}

// A lane that has run for four billion runs of its neighbour meets its own number again.
func TestRunNumbersMayWrapAndMeet(t *testing.T) {
	inEveryMode(t, func(t *testing.T, open func(...bttask.LeafOption) *loggedGame) {
		root := bp.Sequence(bp.Race(job("long", 0), bp.Forever(job("short", 1))), say("over"))
		d, next := open(bttask.Persistent()), open(bttask.Persistent())
		d.spawn(d.compile(root))
		d.run(1)
		next.compile(root)
		next.world.LoadEntities(new(d.world.DumpEntities()))
		require.NoError(t, next.ai.Load(regexp.MustCompile(`"lastRun":\d+`).ReplaceAll(d.save(), []byte(`"lastRun":4294967293`))))
		for range 8 {
			assert.Equal(t, "end short after 1, start short", next.run(1))
			assert.NotZero(t, next.tickets["short"].Run)
		}
		next.ai.Finish(d.tickets["long"], success, nil)
		assert.Contains(t, next.run(1), "say over")
	})
}

func TestFramesAndGenerationsMayBeHigh(t *testing.T) {
	d, next := newLoggedGame(t), newLoggedGame(t)
	entities := ecs.EntityDump{}
	require.NoError(t, json.Unmarshal([]byte(`{"Entities":[[0,4294967295],[1,4294967295]],"Alive":[1]}`), &entities))
	tree := next.compile(hold("h", bp.Sequence(bp.Wait(2*step), job("a", 0))))
	next.world.LoadEntities(&entities)
	require.NoError(t, next.ai.Load(bytes.Replace(d.save(), []byte(`"frame":0`), []byte(`"frame":4294967294`), 1)))
	for _, agent := range []ecs.Entity{entities.Entities[1], {}} {
		if agent.IsZero() {
			agent = next.world.NewEntity() // its generation has wrapped
		}
		next.ai.MustStart(agent, tree)
		next.ai.SetPace(agent, 2)
		assert.Regexp(t, `^hold h\|+start a\|*$`, next.run(4))
		next.world.RemoveEntity(agent)
		assert.Equal(t, "halt a, free h", next.run(1))
	}
}

// Each of these is done for ever by some server. None may leave anything behind.
func TestNothingGrowsWithUse(t *testing.T) {
	root := hold("h", bp.Parallel(job("a", 0), bp.WaitUntil(bp.Event("bell"))))
	for name, use := range map[string]func(d *loggedGame, agent ecs.Entity, round int){
		"orders for an entity that is gone": func(d *loggedGame, agent ecs.Entity, _ int) {
			d.ai.Remove(agent)
			bttask.Access[Cargo](d.ai).Set(agent, newCargo(1))
			d.ai.Raise(agent, "bell")
			d.ai.Finish(d.tickets["a"], success, nil)
		},
		"the stream of an heir that is removed by hand": func(d *loggedGame, agent ecs.Entity, _ int) {
			d.world.RemoveEntity(agent)
			heir := d.world.NewEntity()
			d.ai.Rand(heir).Uint64()
			d.world.RemoveEntity(heir)
		},
		"observers, gates and censuses": func(d *loggedGame, agent ecs.Entity, _ int) {
			d.ai.Observe(agent, func(bttask.Step) {})() // stopped at once
			d.ai.Gate(func() bool { return true })()
			d.ai.Census().Close()
			d.ai.Remove(agent)
		},
		"observers of agents that are gone": func(d *loggedGame, agent ecs.Entity, _ int) {
			d.ai.Observe(agent, func(bttask.Step) {})
			d.world.RemoveEntity(agent)
		},
		"reloads": func(d *loggedGame, agent ecs.Entity, round int) {
			require.NoError(t, d.ai.Reload(bp.NewTree("clerk", bp.Sequence([]bp.Node{say("x"), root}[round%2:]...), bp.Var("list", []int{round}))))
			d.ai.Remove(agent)
		},
	} {
		d := newLoggedGame(t)
		tree := d.compile(root)
		var heaps [2]runtime.MemStats
		for half := range heaps {
			for round := range 2000 {
				agent := d.spawn(tree)
				d.run(1)
				use(d, agent, round)
				d.run(1)
			}
			runtime.GC()
			runtime.GC()
			runtime.ReadMemStats(&heaps[half])
		}
		assert.Less(t, int(heaps[1].HeapAlloc)-int(heaps[0].HeapAlloc), 2000*8, name)
		runtime.KeepAlive(d)
	}
}
