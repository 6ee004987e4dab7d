package bttask_test

import (
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

func TestAStepNamesItsNodeWithinAVersion(t *testing.T) {
	s := newStage(t)
	tree := s.start(bp.Sequence(endless("A"), endless("B")))
	s.step(1)
	old := tree.Version()
	var steps []bttask.Step
	s.Observe(s.agent, func(step bttask.Step) { steps = append(steps, step) })
	require.NoError(t, s.Reload(bp.NewTree(tree.Name(), bp.Sequence(endless("B")))))
	s.step(1)

	first, last := steps[0], steps[len(steps)-1]
	assert.True(t, first.Version == old && last.Version == tree.Version() && old != tree.Version())
	assert.Equal(t, []string{"root.0", "root.0"}, []string{first.Node, last.Node})
	assert.Equal(t, []string{endless("A").Name, endless("B").Name}, []string{first.Version.Node(first.Node).Name, last.Version.Node(last.Node).Name})

	ids, err := tree.Version().Follow(old.Outline())
	require.NoError(t, err)
	assert.Equal(t, map[string]string{"root": "root", "root.1": "root.0"}, ids)
	for _, bad := range []string{"", "{}", `{"nodes": [{"kind": "idle", "parent": 3}]}`} {
		_, err = old.Follow([]byte(bad))
		assert.ErrorContains(t, err, "not the outline of a tree")
	}
}

func TestAResetOrALoadBeginsAnEpoch(t *testing.T) {
	world := ecs.NewWorld()
	ai := bttask.New(&world)
	ai.Update(ai.World())
	save, err := ai.Save()
	require.NoError(t, err)
	assert.Equal(t, 0, ai.Epoch())
	world.Reset()
	assert.Equal(t, 1, ai.Epoch())
	require.NoError(t, ai.Load(save))
	assert.Equal(t, 2, ai.Epoch())
}
