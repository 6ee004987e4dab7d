package bttest

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/btcpp"
	"github.com/archebt/arche-bt/bttask"
)

// conformanceCase is a tree with the trace that BehaviorTree.CPP gave for it.
type conformanceCase struct {
	Name, XML     string
	Script, Trace json.RawMessage
	tree          *bp.Tree
}

func conformanceCases(t *testing.T) (cases []conformanceCase) {
	t.Helper()
	files, err := filepath.Glob("testdata/conformance/*.jsonl")
	require.NoError(t, err)
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		for line := range strings.Lines(string(data)) {
			var c conformanceCase
			require.NoError(t, json.Unmarshal([]byte(line), &c))
			c.tree, err = btcpp.Load(fstest.MapFS{"t.xml": {Data: []byte(c.XML)}}, "t.xml")
			require.NoError(t, err, c.Name)
			cases = append(cases, c)
		}
	}
	require.GreaterOrEqual(t, len(cases), 358)
	return cases
}

var modes = [][]bttask.PluginOption{nil, {bttask.Merged()}, {bttask.Detached()}, {bttask.Merged(), bttask.Detached()}}

func traceOf(t *testing.T, s *Simulation) string {
	t.Helper()
	trace, err := json.Marshal(slices.Collect(s.Frames()))
	require.NoError(t, err)
	require.NoError(t, s.Err())
	return string(trace)
}

func TestConformance(t *testing.T) {
	for _, c := range conformanceCases(t) {
		for mode, options := range modes {
			assert.Equal(t, string(c.Trace), traceOf(t, prepare(t, c.tree, string(c.Script), options...)), "%s in mode %d", c.Name, mode)
		}
	}
}

// An event makes no node run again but those that ask for it.
func TestConformanceBesideABranchThatHearsEvents(t *testing.T) {
	hear := func(name string) bp.Node {
		return bp.Sequence(bp.Event(name), bp.Assign("heard", bp.Expression("heard + 1")))
	}
	listeners := []bp.Node{
		bp.Forever(bp.Sequence(bp.WaitUntil(bp.Selector(bp.Event("a"), bp.Event("b"))), bp.Assign("heard", bp.Expression("heard + 1")))),
		bp.Machine(bp.State("a", bp.Idle(), bp.When(hear("a"), "b")), bp.State("b", bp.Idle(), bp.When(hear("b"), "a"))),
	}
	for i, c := range conformanceCases(t) {
		for k, listener := range listeners {
			// The listener comes first once and last once, and the cases take turns at the modes.
			branches, options := []bp.Node{listener, c.tree.Root}, modes[(i+k)%len(modes)]
			if i/len(modes)%2 != k {
				slices.Reverse(branches)
			}
			tree := *c.tree
			tree.Root, tree.Variables = bp.Race(branches...), append(slices.Clip(tree.Variables), bp.Var("heard", 0))
			script, err := ParseScript("script", c.Script)
			require.NoError(t, err)
			for frame := range script.Frames {
				put(&script.events, frame, []event{{name: "a"}, {name: "b"}})
			}
			s, err := Simulate(&tree, script, options...)
			require.NoError(t, err, c.Name)
			assert.Equal(t, string(c.Trace), traceOf(t, s), "%s beside listener %d", c.Name, k)

			status, _ := s.player.ai.Inspect(s.player.agent)
			frames := s.player.frame.Number
			if status.Result == "" {
				assert.Equal(t, 2*frames, status.Variables["heard"], "%s beside listener %d", c.Name, k)
			} else { // the last frame may be cut short
				assert.InDelta(t, 2*frames-1, status.Variables["heard"], 1, "%s beside listener %d", c.Name, k)
			}
		}
	}
}
