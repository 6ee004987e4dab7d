package proof

import (
	"slices"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// client knows the agents only through a feed.
type client struct {
	feed   *bttask.Feed
	copies map[ecs.Entity]standing
}

type standing struct {
	version bttask.Version
	nodes   []bttask.Place
	result  blueprint.Outcome
}

// compare checks that each change is one, and that together they give what Inspect shows.
func (c *client) compare(s *stage) {
	for change := range c.feed.Changes() {
		if change.Tree == nil {
			require.Contains(s.t, c.copies, change.Agent)
			delete(c.copies, change.Agent)
			continue
		}
		now := standing{change.Tree.Version(), append([]bttask.Place(nil), change.Nodes...), change.Result}
		require.False(s.t, now.equals(c.copies[change.Agent]), "the feed repeats itself")
		c.copies[change.Agent] = now
	}
	for _, p := range s.players {
		var want standing
		status, hasTree := s.ai.Inspect(p.entity)
		if hasTree {
			want = standing{version: status.Tree.Version(), result: status.Result}
		}
		for _, branch := range status.Branches {
			if version := branch.Tree.Version(); branch.Node != nil {
				index, _ := version.Index(branch.Path[len(branch.Path)-1])
				want.nodes = append(want.nodes, bttask.Place{Version: version, Index: index})
			}
		}
		require.True(s.t, want.equals(c.copies[p.entity]), "the feed is wrong about agent %d", p.name)
	}
}

func (s standing) equals(other standing) bool {
	return s.version == other.version && s.result == other.result && slices.Equal(s.nodes, other.nodes)
}
