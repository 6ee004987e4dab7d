package sim

import (
	"fmt"
	"reflect"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/program"
)

// Work is counted in visits of nodes. A run has enough for the largest tree to last [DefaultFrames].
const (
	maxFrameWork = 1_000_000
	maxRunWork   = 20_000_000
	// bytesPerVisit makes a long name count for more, since each frame may print it.
	bytesPerVisit = 64
	// maxOutcomes is small because the one stand-in for all tasks declares every outcome.
	maxOutcomes = 256
)

// frameWork returns the most work that a node of a sound tree can do in one frame,
// or a little more than maxFrameWork.
func frameWork(n *blueprint.Node) int {
	below := 0
	if n.Tree != nil {
		below = frameWork(&n.Tree.Root)
	}
	for i := range n.Children {
		below = min(below+frameWork(&n.Children[i]), maxFrameWork)
	}
	rounds := int64(1)
	if isEager(n) {
		count, _ := program.Convert(n.Ports["count"], reflect.TypeFor[int]()) // an eager loop has a literal count
		rounds = count.Int()
	}
	return 1 + len(scriptName(n))/bytesPerVisit + int(min(rounds*int64(below), maxFrameWork))
}

func isEager(n *blueprint.Node) bool {
	if n.Kind != blueprint.KindRepeat && n.Kind != blueprint.KindRetry {
		return false
	}
	eager, err := program.Convert(n.Ports["eager"], reflect.TypeFor[bool]())
	return err == nil && eager.Bool()
}

func tooLarge(tree *blueprint.Tree, format string, limit int) blueprint.Problems {
	return blueprint.Problems{{Source: tree.Source, Tree: tree.Name, Message: "the tree cannot be simulated: " + fmt.Sprintf(format, limit)}}
}
