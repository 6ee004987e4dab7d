package bttask_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// news reads a feed, as "1: a b, 2: gone".
func news(feed *bttask.Feed) string {
	var all []string
	for change := range feed.Changes() {
		line := fmt.Sprint(change.Agent.ID(), ":")
		for _, node := range change.Nodes {
			line += " " + node.ID()
		}
		if change.Tree == nil {
			line += " gone"
		} else if change.Result != "" {
			line += " =" + string(change.Result)
		}
		all = append(all, line)
	}
	return strings.Join(all, ", ")
}

func TestFeedTellsEachChangeOnce(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		feed := s.Feed()
		s.start(bp.Sequence(
			bp.Repeat(2, job("A", 1).WithID("a")),
			bp.Parallel(job("B", 1).WithID("b"), bp.Wait(2*sec).WithID("w")).WithID("both"),
		))
		for frame, want := range []string{"1:", "1: a", "", "1: both b w", "1: both w", "1: =success", ""} {
			assert.Equal(t, want, news(feed), "before frame %d", frame)
			s.step(1)
		}
		s.Stop(s.agent)
		assert.Equal(t, "1: gone", news(feed))
	})
}

func TestFeedBeginsWithAllAndFollowsAnIDToItsNextAgent(t *testing.T) {
	s := newStage(t)
	tree := s.start(endless("A"))
	other := s.spawn(tree)
	s.step(1)
	feed, slow := s.Feed(), s.Feed()
	assert.Equal(t, "1: root, 2: root", news(feed))
	for range slow.Changes() {
		break
	}

	s.world.RemoveEntity(other)
	s.spawn(tree)
	s.Remove(s.spawn(tree))
	s.step(1)
	assert.Equal(t, "2: gone, 2: root", news(feed))
	assert.Equal(t, "2: root", news(slow))

	feed.Close()
	feed.Close()
	s.Stop(s.agent)
	assert.Empty(t, news(feed))
	assert.Equal(t, "1: gone", news(slow))
}

func TestFeedIsRightAfterAReloadAResetAndALoad(t *testing.T) {
	inEveryMode(t, func(t *testing.T, s *stage) {
		a, b := bp.Wait(2*sec).WithID("a"), bp.Idle().WithID("b")
		tree := s.start(bp.Sequence(a, b))
		s.spawn(s.compile(bp.Idle()))
		s.step(1)
		entities := s.world.DumpEntities()
		save, err := s.Save()
		require.NoError(t, err)
		s.spawn(tree)
		s.step(2)
		feed := s.Feed()
		news(feed)

		s.world.Reset()
		s.world.LoadEntities(&entities)
		require.NoError(t, s.Load(save))
		assert.Regexp(t, `^1: a, \d: gone$`, news(feed))

		require.NoError(t, s.Reload(bp.NewTree(tree.Name(), bp.Sequence(a, say("x"), b))))
		assert.Equal(t, "1: a", news(feed), "the indices are those of another version")

		s.world.Reset()
		assert.Equal(t, "1: gone, 2: gone", news(feed))
	})
}

func TestFeedAllocatesNothing(t *testing.T) {
	world := ecs.NewWorld()
	ai := bttask.New(&world, bttask.Rate(1))
	tree := ai.MustCompile(bp.NewTree("t", bp.Forever(bp.Sequence(bp.Wait(sec), bp.Parallel(bp.Wait(sec), bp.Wait(sec))))))
	for range 100 {
		ai.MustStart(world.NewEntity(), tree)
	}
	feed, changes := ai.Feed(), 0
	frame := func() {
		ai.Update(&world)
		for range feed.Changes() {
			changes++
		}
	}
	for range 4 {
		frame()
	}
	assert.Zero(t, testing.AllocsPerRun(9, frame))
	assert.Equal(t, 14*100, changes)
}

func TestANodesIndexLeadsToItsIDAndBack(t *testing.T) {
	s := newStage(t)
	version := s.compile(bp.Sequence(say("a"), bp.Call(bp.NewTree("sub", bp.Idle())).WithID("call"))).Version()
	for index, id := range []string{"root", "root.0", "call", "call/root"} {
		got, found := version.Index(id)
		assert.True(t, found)
		assert.Equal(t, index, got)
		assert.Equal(t, id, version.ID(index))
	}
	_, found := version.Index("none")
	assert.False(t, found)
	assert.Empty(t, version.ID(version.Len())+version.ID(-1))
}
