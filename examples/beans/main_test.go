package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/exampletest"
	"github.com/archebt/arche-bt/examples/internal/harness"
)

func inBothForms(t *testing.T, test func(*testing.T, *farm)) {
	for _, arrange := range []func(leaves) *blueprint.Tree{asMachine, asTree} {
		f := newFarm(harness.Settings{Seed: 1}, arrange)
		f.populate(1)
		t.Run(f.tree.Name(), func(t *testing.T) { test(t, f) })
	}
}

// runTo runs up to the start of a frame, and returns the first agent's vitals.
func (f *farm) runTo(frame int64) Vitals {
	for f.ai.Frame() < frame {
		f.ai.Update(&f.world)
	}
	return *f.vitals.Get(f.agents[0])
}

const second, point = harness.Rate, full / 100

func TestTheDayKeepsItsSchedule(t *testing.T) {
	inBothForms(t, func(t *testing.T, f *farm) {
		spells := exampletest.Record(f.ai, f.agents[0])
		assert.Equal(t, Vitals{HP: 0, MP: 40 * point}, f.runTo(20*second))
		assert.Equal(t, Vitals{HP: full, MP: 30 * point}, f.runTo(30*second))
		assert.Equal(t, Vitals{HP: full - 5, MP: 30*point - 3}, f.runTo(30*second+1), "the first hit after the meal")
		assert.Equal(t, Vitals{HP: 50 * point, MP: 0}, f.runTo(40*second))
		const waking = 40*second + 100*second/15 // 46.67 s
		assert.Equal(t, full, f.runTo(waking).MP)
		assert.Equal(t, full-3, f.runTo(waking+1).MP, "the first hit after sleep")
		assert.Equal(t, []exampletest.Spell{
			{Task: "Eat", From: 20 * second, To: 30 * second, End: "success"},
			{Task: "Sleep", From: 40 * second, To: waking, End: "success"},
		}, *spells)
	})
}

func TestSleepWaitsForTheEndOfTheMeal(t *testing.T) {
	inBothForms(t, func(t *testing.T, f *farm) {
		f.runTo(80 * second)
		spells := exampletest.Record(f.ai, f.agents[0])
		assert.Equal(t, 1, f.runTo(92*second-1).MP)
		assert.Equal(t, 0, f.runTo(92*second).MP)
		assert.Equal(t, Vitals{HP: full, MP: 0}, f.runTo(94*second))
		f.runTo(95 * second)
		assert.Equal(t, []exampletest.Spell{
			{Task: "Eat", From: 84 * second, To: 94 * second, End: "success"},
			{Task: "Sleep", From: 94 * second},
		}, *spells)
	})
}

func TestHungerWinsATie(t *testing.T) {
	inBothForms(t, func(t *testing.T, f *farm) {
		f.vitals.Set(f.agents[0], Vitals{HP: 5, MP: 3})
		assert.Equal(t, Vitals{}, f.runTo(1))
		f.runTo(2)
		assert.True(t, f.ai.IsRunning(f.agents[0], f.eat))
	})
}

func TestEachFrameHasOneHitOrOneTask(t *testing.T) {
	inBothForms(t, func(t *testing.T, f *farm) {
		agent, deeds := f.agents[0], 0
		f.ai.Observe(agent, func(step bttask.Step) {
			if step.Name == "Hit" && step.Event == bttask.Ended {
				deeds++
			}
		})
		for frame := range int64(200 * second) {
			deeds = 0
			f.runTo(frame + 1)
			if f.ai.IsRunning(agent, f.eat) || f.ai.IsRunning(agent, f.sleep) {
				deeds++
			}
			require.Equal(t, 1, deeds, "frame %d", frame)
		}
	})
}

func TestMachineAndTreeAgreeInEveryFrame(t *testing.T) {
	machine, tree := newFarm(harness.Settings{Seed: 3}, asMachine), newFarm(harness.Settings{Seed: 3}, asTree)
	machine.populate(20)
	tree.populate(20)
	for frame := range int64(200 * second) {
		machine.runTo(frame)
		tree.runTo(frame)
		for i, agent := range machine.agents {
			got, want := *machine.vitals.Get(agent), *tree.vitals.Get(tree.agents[i])
			if got != want || min(got.HP, got.MP) < 0 || max(got.HP, got.MP) > full {
				t.Fatalf("frame %d, agent %d: machine %v, tree %v", frame, i, got, want)
			}
		}
	}
}

func TestReport(t *testing.T) {
	assert.Contains(t, exampletest.Repeats(t, example), "differed in 0 of 54000")
}
