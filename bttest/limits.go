package bttest

import (
	"reflect"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
	"github.com/archebt/arche-bt/internal/base/value"
	"github.com/archebt/arche-bt/internal/exec"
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
	// Each key that a script sets may be passed through every call, and makes types that are never freed.
	maxKeys, maxKeyBytes = 100, 200
	// maxNodes bounds all the trees that run nodes may choose from, with each subtree call counted as a copy.
	maxNodes = 10 * grammar.MaxNodes
)

// frameWork returns the most work that the first of some trees can do in one frame, or a little more than maxFrameWork.
// That of a run node is an estimate, since its tree is not known.
func frameWork(trees []*exec.Tree, script *Script) int {
	longest := 0
	for _, literal := range literalsOf(trees, script) {
		longest = max(longest, longestList(reflect.ValueOf(literal)))
	}
	called, calls := 0, 1
	for _, tree := range trees[1:] {
		if called = max(called, work(tree.Program, 0, longest, 0)); tree.Runs {
			calls = exec.MaxCallDepth
		}
	}
	return work(trees[0].Program, 0, longest, called*calls)
}

// work is that of node i, given the longest list and the work of a run node.
func work(p *program.Program, i program.Index, longest, called int) int {
	below, rounds := 0, 1
	for _, child := range p.Children[i] {
		below = min(below+work(p, child, longest, called), maxFrameWork)
	}
	switch n, first := &p.Insts[i], p.Operand(i, program.First); {
	case n.Op == program.OpRun:
		below = called
	case n.Op == program.OpLoop && n.Is(program.Eager):
		count, _ := first.Number()
		rounds = int(count)
	case n.Op == program.OpForEach && first.Source == program.Literal:
		rounds = value.At(first.Type, first.Value).Len()
	case n.Op == program.OpForEach:
		rounds = longest
	}
	name, _ := p.Info[i].Source.Ports["name"].(string)
	return 1 + len(name)/bytesPerVisit + int(min(int64(rounds)*int64(below), maxFrameWork))
}

// literalsOf returns all that a list can come from.
func literalsOf(trees []*exec.Tree, script *Script) (literals []any) {
	for _, compiled := range trees {
		for _, tree := range compiled.Blueprint().Trees() {
			for _, v := range tree.Variables {
				literals = append(literals, v.Initial)
			}
			for _, constants := range tree.Constants {
				if constants != nil {
					literals = append(literals, constants.Values)
				}
			}
			for n := range tree.Nodes() {
				literals = append(literals, n.Ports)
			}
		}
	}
	for _, e := range inOrder(script.events) {
		literals = append(literals, e.data)
	}
	for _, s := range inOrder(script.values) {
		literals = append(literals, s.value)
	}
	return literals
}

func longestList(v reflect.Value) (longest int) {
	switch v.Kind() {
	case reflect.Interface:
		return longestList(v.Elem())
	case reflect.String:
		if v.Type() == reflect.TypeFor[blueprint.Text]() {
			return 1 + strings.Count(v.String(), ",") + strings.Count(v.String(), ";")
		}
	case reflect.Slice, reflect.Array:
		longest = v.Len()
		fallthrough
	case reflect.Map:
		for _, element := range v.Seq2() {
			longest = max(longest, longestList(element))
		}
	}
	return longest
}
