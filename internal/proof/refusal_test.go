package proof

import (
	"bytes"
	"math"
	"testing"

	archeserde "github.com/mlange-42/arche-serde"
	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func TestABadSaveIsRefusedAndLeavesNoTrace(t *testing.T) {
	root := hold("h", bp.Parallel(job("a", 2), job("b", 3)))
	d := newLoggedGame(t)
	tree := d.compile(root, bp.Var("n", 5))
	d.spawn(tree)
	leaver := d.spawn(tree)
	d.run(1)
	export, err := d.ai.Export(leaver)
	require.NoError(t, err)
	good := d.save()
	with := func(old, wrong string) []byte {
		require.Contains(t, string(good), old)
		return bytes.Replace(good, []byte(old), []byte(wrong), 1)
	}

	next := d.successor()
	next.compile(root, bp.Var("n", 5))
	for want, data := range map[string][]byte{
		"unexpected end of JSON input":         nil,
		"truncated or corrupt":                 good[:len(good)/2],
		"names no format version":              []byte(`{"World": {}}`),
		"its format is 2.0":                    with(`"format":2`, `"format":2.0`),
		"has format 3, and this release reads": with(`"format":2`, `"format":3,"agents":"otherwise"`),
		`tree "clark", which has not been`:     bytes.ReplaceAll(good, []byte("clerk"), []byte("clark")),
		`unknown field "rnu"`:                  with(`"run"`, `"rnu"`),
		`unknown kind "Task"`:                  with(`"kind":"task"`, `"kind":"Task"`),
		"it stands on node 9":                  with(`"node":3`, `"node":9`),
		`tree "clerk": task Job`:               with(`"Frames":3`, `"Frames":"3"`),
		"variable n":                           with(`"value":5`, `"value":5.5`),
		"the world has no such entity":         with(`"entity":[2,0]`, `"entity":[99,0]`),
		"it is listed twice":                   with(`"entity":[2,0]`, `"entity":[1,0]`),
		"its clock is negative":                with(`"frame":1`, `"frame":-1`),
		"is for Import":                        export,
	} {
		next.refuses(t, want, func() error { return next.ai.Load(data) })
	}
	next.refuses(t, "is for Load", func() error { return next.ai.Import(leaver, good, nil) })
	next.refuses(t, "not alive", func() error { return next.ai.Import(ecs.Entity{}, export, nil) })

	require.NoError(t, next.ai.Load(good))
	next.refuses(t, "has agents already", func() error { return next.ai.Load(good) })
	require.NoError(t, next.ai.Import(leaver, export, nil))
	next.refuses(t, "has a tree already", func() error { return next.ai.Import(leaver, export, nil) })
	assert.Equal(t, "|end a after 2, end a after 2|end b after 3, free h, end b after 3, free h", next.run(3))
}

func (d *loggedGame) refuses(t *testing.T, want string, call func() error) {
	t.Helper()
	before := d.state()
	assert.ErrorContains(t, call(), want)
	assert.Equal(t, before, d.state())
}

// state is the world and the plugin, as far as they can be read without a change.
func (d *loggedGame) state() []any {
	state := []any{string(d.save()), d.world.DumpEntities(), len(d.log)}
	for query := d.world.Query(ecs.All()); query.Next(); {
		state = append(state, query.Mask())
	}
	return state
}

// arche-serde has put the entities in by the time the plugin can refuse.
func TestAWorldWhoseSaveWasRefusedRunsNothing(t *testing.T) {
	d := newLoggedGame(t)
	d.spawn(d.compile(bp.Parallel(job("a", 2), job("b", 2))))
	d.run(1)
	data, err := archeserde.Serialize(d.world)
	require.NoError(t, err)

	next := newLoggedGame(t)
	assert.ErrorContains(t, archeserde.Deserialize(data, next.world), `the save needs tree "clerk"`)
	next.trap = "work a"
	assert.Equal(t, "||", next.run(3))
}

type (
	secretive struct{ secret int }
	forgetful struct {
		Kept  int
		Cache func() `json:"-"`
	}
	embedding struct {
		ecs.Entity
		Hidden int
	}
	ring struct{ Next *ring }
)

func TestWhatASaveWouldLoseIsAnError(t *testing.T) {
	for want, variable := range map[string]bp.Variable{
		"cannot hold a func()":   bp.Var("v", func() {}),
		"cannot hold a chan int": bp.Var("v", []chan int{nil}),
		"secret is not exported": bp.Var("v", map[string]*secretive{"k": {secret: 1}}),
	} {
		d := newLoggedGame(t)
		agent := d.spawn(d.compile(job("a", 1), variable))
		d.run(1)
		_, saveErr := d.ai.Save()
		_, serdeErr := archeserde.Serialize(d.world)
		_, exportErr := d.ai.Export(agent)
		for _, err := range []error{saveErr, serdeErr, exportErr} {
			assert.ErrorContains(t, err, want)
			assert.ErrorContains(t, err, "clerk/Job, agent 1: cannot save variable v")
		}
		assert.Equal(t, "end a after 1", d.run(1), "the agent runs on")
	}
}

func TestUnsavableStateOfALeafIsAnErrorOnlyWhileItCounts(t *testing.T) {
	for want, register := range map[string]func(*bttask.Plugin) bp.Node{
		"cannot save the task": func(ai *bttask.Plugin) bp.Node { return bttask.Task[secretive](ai, "Secret", nil) },
		"Secret, agent 1: cannot save its state": func(ai *bttask.Plugin) bp.Node {
			return bttask.Scope(ai, "Secret", func(bttask.Run, *secretive) bool { return true }, func(bttask.Run, *secretive) {}).Over(bp.Idle())
		},
		"cannot save its state": func(ai *bttask.Plugin) bp.Node {
			return bttask.Control(ai, "Secret", func(_ bttask.Run, _ *secretive, turn bttask.Turn) bttask.Decision { return turn.Run(0) }).Over(bp.Idle())
		},
	} {
		d := newLoggedGame(t)
		d.spawn(d.compile(bp.Timeout(step, register(d.ai))))
		d.run(1)
		_, err := d.ai.Save()
		assert.ErrorContains(t, err, want)
		d.run(1)
		d.save()
	}
}

func TestValuesComeBackAsTheyWere(t *testing.T) {
	values := []any{int64(math.MinInt64), uint64(math.MaxUint64), 0.1, float32(0.1), "<\ufffd> \\ufffd \x00 夜",
		[]byte{0xff}, []int(nil), []int{}, map[int]string{1: "one"}, &ring{&ring{}}, forgetful{Kept: 1}, step,
		embedding{Hidden: 1}, math.Inf(1), []string{"\xff"}, map[ecs.Entity]int{{}: 1}}
	for _, value := range values {
		d := newLoggedGame(t)
		agent := d.spawn(d.compile(bp.Idle(), bp.Variable{Name: "v", Initial: value}))
		next := d.successor()
		next.compile(bp.Idle(), bp.Variable{Name: "v", Initial: value})
		require.NoError(t, next.ai.Load(d.save()))
		status, _ := next.ai.Inspect(agent)
		assert.Equal(t, value, status.Variables["v"])
	}
}

func TestSavingWaitsForTheEndOfAFrameAndOfItsOrders(t *testing.T) {
	d := newLoggedGame(t)
	var err error
	agent := d.spawn(d.compile(bttask.Action(d.ai, "Save", func(bttask.Run) bool {
		_, err = d.ai.Save()
		return true
	})))
	d.run(1)
	assert.ErrorContains(t, err, "between updates")

	query := d.world.Query(ecs.All())
	d.ai.Stop(agent)
	query.Close()
	_, err = d.ai.Save()
	assert.ErrorContains(t, err, "call Flush")
	d.ai.Flush()
	d.save()
}
