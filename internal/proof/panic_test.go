package proof

import (
	"slices"
	"strings"
	"testing"

	archemodel "github.com/mlange-42/arche-model/model"
	archeserde "github.com/mlange-42/arche-serde"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func TestAPanicNamesItsPlaceAndSparesTheOthers(t *testing.T) {
	root := bp.Sequence(
		hold("h", bp.Parallel(bp.While(labelled("Is", "ok"), job("a", 1)), job("b", 0), bp.Sequence(bp.Wait(step), say("x"))).Set("successes", 2)),
		labelled("Rota", "r").Over(bp.Utility(bp.Scored(labelled("Worth", "w"), bp.Succeed()))),
	)
	for trap, place := range map[string]string{
		"hold h":        "sequence/Hold[0], agent 1",
		"is ok":         "while[0]/Is[0], agent 1",
		"start a":       "while[0]/Job[1], agent 1",
		"start b":       "parallel/Job[1], agent 1",
		"work a":        "while[0]/Job[1], agent 1",
		"end a after 1": "while[0]/Job[1], agent 1",
		"say x":         "sequence[2]/Say[1], agent 1",
		"halt b":        "parallel/Job[1], agent 1",
		"free h":        "sequence/Hold[0], agent 1",
		"rota r":        "sequence/Rota[1], agent 1",
		"worth w":       "scored/Worth[0], agent 1",
	} {
		t.Run(trap, func(t *testing.T) {
			d := newLoggedGame(t)
			agent := d.spawn(d.compile(root))
			bystander := d.spawn(d.ai.MustCompile(bp.NewTree("other", job("other", 3))))
			d.trap = trap
			err := panicOf(t, func() {
				for range 2 {
					d.ai.Update(d.world)
				}
			})
			assert.ErrorIs(t, err, errTrap)
			assert.ErrorContains(t, err, "panic in clerk/")
			assert.ErrorContains(t, err, place)
			require.False(t, d.world.IsLocked())
			_, hasTree := d.ai.Inspect(agent)
			assert.Equal(t, trap == "work a", hasTree, "only a panic in a step stops the agent")

			log := d.run(5)
			result, _ := d.ai.Result(bystander)
			assert.Equal(t, success, result)
			assert.Equal(t, 2, countEntities(d.world))
			assert.Equal(t, strings.Count(log, "start "), strings.Count(log, "end ")+strings.Count(log, "halt "), log)
			if trap != "hold h" {
				assert.Equal(t, 1, strings.Count(log, "free h"), log)
			}
			d.save()
		})
	}
}

func TestAPanicOutsideTheLoopOfASystemNamesItsTask(t *testing.T) {
	d := newLoggedGame(t)
	d.trap = "system"
	assert.ErrorContains(t, panicOf(t, func() { d.run(1) }), `the system of task "Job"`)
}

func TestAPanicInAHookOfAnOrderLosesNoOtherHook(t *testing.T) {
	for name, order := range map[string]func(*loggedGame){
		"remove": func(d *loggedGame) { d.ai.Remove(slices.Collect(d.ai.Agents())[0]) },
		"reload": func(d *loggedGame) { _ = d.ai.Reload(bp.NewTree("clerk", bp.Idle())) },
	} {
		for _, trap := range []string{"halt a", "halt b", "free h"} {
			t.Run(name+"/"+trap, func(t *testing.T) {
				d := newLoggedGame(t)
				d.spawn(d.compile(hold("h", bp.Parallel(job("a", 0), job("b", 0)))))
				d.run(1)
				d.trap = trap
				assert.Regexp(t, `panic in clerk/.*(Job|Hold).*, agent 1 `, panicOf(t, func() { order(d) }))
				assert.Equal(t, "halt a, halt b, free h", d.run(1))
				assert.LessOrEqual(t, countEntities(d.world), 1)
			})
		}
	}
}

func TestThePluginWorksAgainAfterAReset(t *testing.T) {
	d := newLoggedGame(t)
	tree := d.compile(hold("h", bp.Parallel(job("a", 2), bp.Wait(3*step))))
	const life = "hold h, start a||end a after 2|free h|"
	var old []bttask.Ticket
	for range 3 {
		d.spawn(tree)
		d.ai.Pause(d.spawn(tree))
		old = append(old, d.tickets["a"])
		for _, ticket := range old {
			d.ai.Finish(ticket, failure, nil)
		}
		require.Equal(t, life, d.run(5))
		last := d.spawn(tree)
		d.run(1)

		d.world.Reset()
		assert.Zero(t, d.ai.Frame())
		assert.Empty(t, slices.Collect(d.ai.Agents()))
		assert.ErrorContains(t, d.ai.Start(last, tree), "not alive")
		d.ai.Remove(last)
		assert.Empty(t, d.log, "a reset calls no hook")
	}
}

func TestAResetWorldNeedsThePluginBackBeforeArcheSerdeLoadsIt(t *testing.T) {
	d := newLoggedGame(t)
	d.spawn(d.compile(job("a", 2)))
	d.run(1)
	data, err := archeserde.Serialize(d.world)
	require.NoError(t, err)

	d.world.Reset()
	assert.ErrorContains(t, archeserde.Deserialize(data, d.world), "engine.Behaviours")
	d.world.Reset()
	d.ai.Initialize(d.world)
	require.NoError(t, archeserde.Deserialize(data, d.world))
	assert.Equal(t, "|end a after 2", d.run(2))
}

func TestAnOldPluginSaysThatItWasReplaced(t *testing.T) {
	d := newLoggedGame(t)
	d.world.Reset()
	next := newLoggedGameIn(t, d.world)
	next.spawn(next.compile(job("a", 1)))
	assert.Equal(t, "start a|end a after 1", next.run(2))
	assert.PanicsWithValue(t, "bttask: the world was reset and has a newer plugin; use that one", func() { d.run(1) })
}

func TestThePluginWorksAgainAfterAResetOfItsModel(t *testing.T) {
	m := archemodel.New()
	d := newLoggedGameIn(t, &m.World)
	tree := d.compile(bp.Forever(bp.Parallel(job("a", 2), bp.Wait(step))))
	for range 3 {
		m.AddSystem(d.ai)
		d.spawn(tree)
		m.Initialize()
		for range 4 {
			m.Update()
		}
		assert.Equal(t, []string{"start a", "end a after 2", "start a"}, d.log)
		d.log = nil
		m.Reset()
	}
}
