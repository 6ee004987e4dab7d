package proof

import (
	"slices"
	"testing"
	"time"

	archeserde "github.com/mlange-42/arche-serde"
	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// The first release wrote testdata/v1/porter after two frames of the tree below, without its first node. The variables were
// gold, an int of 500; rest, a duration of 2s; and parcel, a struct{Weight int; Route [3]int; Owner ecs.Entity}.
// The world has a detached agent, and one that had just been removed by hand. A third was exported.

// Ask ends by its ticket.
type Ask struct{ Price float32 }

type porterParcel struct {
	Owner   ecs.Entity
	Route   []int64
	Weight  float64
	Fragile bool
}

func porterGame(t *testing.T, changed ...bp.Variable) *loggedGame {
	d := newLoggedGameIn(t, new(ecs.NewWorld()))
	ask := bttask.Task[Ask](d.ai, "Ask", nil, bttask.OnStart(func(run bttask.Run, _ *Ask) {
		d.note("ask")
		d.ai.Finish(run.Ticket(), success, nil)
	}))
	variables := []bp.Variable{bp.Var("gold", int64(0)), bp.Var("rest", time.Duration(0)), bp.Var("parcel", porterParcel{})}
	for _, v := range changed {
		variables[slices.IndexFunc(variables, func(old bp.Variable) bool { return old.Name == v.Name })] = v
	}
	errand := bp.Sequence(job("walk", 3).WithID(""), say("tip"), job("back", 1).WithID(""))
	d.compile(bp.Sequence(job("new", 1).WithID(""), say("pay"), hold("cart", bp.Parallel(errand, ask)).WithID("")), variables...)
	return d
}

func TestFormat1LoadsIntoAnEditedTreeAndChangedTypes(t *testing.T) {
	d := porterGame(t)
	require.NoError(t, archeserde.Deserialize(v1(t, "porter/world.json"), d.world))
	status, _ := d.ai.Inspect(slices.Collect(d.ai.Agents())[0])
	parcel := porterParcel{Owner: d.world.DumpEntities().Entities[1], Route: []int64{1, 2, 3}, Weight: 7}
	assert.Equal(t, map[string]any{"gold": int64(500), "rest": 2 * time.Second, "parcel": parcel}, status.Variables)
	assert.Equal(t, Ask{3}, status.Branches[2].Task)
	// The question that was out is asked again, and the removed agent leaves its scope.
	assert.Equal(t, "ask, free cart|end walk after 3, say tip, start back|end back after 1, free cart", d.run(3))
}

// That release called no hook when it exported, so none is called on arrival.
func TestAnExportOfFormat1ArrivesAsItLeft(t *testing.T) {
	d := porterGame(t)
	agent := d.world.NewEntity()
	require.NoError(t, d.ai.Import(agent, v1(t, "porter/export.json"), func(ecs.Entity) ecs.Entity { return agent }))
	status, _ := d.ai.Inspect(agent)
	assert.Equal(t, agent, status.Variables["parcel"].(porterParcel).Owner)
	assert.Equal(t, "|end walk after 3, say tip, start back", d.run(2))
}

func TestAValueOfFormat1ThatNoLongerFitsIsNamed(t *testing.T) {
	for want, variable := range map[string]bp.Variable{
		"variable gold: json: cannot unmarshal":                         bp.Var("gold", int8(0)),
		"variable gold: the saved int does not fit a time.Duration":     bp.Var("gold", time.Second),
		"variable rest: the saved time.Duration does not fit a float64": bp.Var("rest", 0.0),
		"variable parcel: field Route: the saved [1,2,3] does not fit":  bp.Var("parcel", struct{ Route [2]int }{}),
		"variable parcel: the saved field Weight is gone, and Mass is new": bp.Var("parcel", struct {
			Mass  int
			Route []int
			Owner ecs.Entity
		}{}),
	} {
		assert.ErrorContains(t, archeserde.Deserialize(v1(t, "porter/world.json"), porterGame(t, variable).world), want)
	}
}
