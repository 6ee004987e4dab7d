package program

import (
	"fmt"
	"hash/fnv"
	"iter"
	"maps"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/literaljson"
)

// What follows is for fitting an agent to a tree that was edited.

// digests returns a number for what each node's ports were given, which is the same in every process.
func (p *Program) digests() []uint32 {
	digests, known := make([]uint32, len(p.Info)), map[*blueprint.Node]uint32{}
	for i, info := range p.Info {
		if _, done := known[info.Source]; !done && len(info.Source.Ports) > 0 {
			hash := fnv.New32a()
			for _, port := range slices.Sorted(maps.Keys(info.Source.Ports)) {
				text, _ := literaljson.Show(info.Source.Ports[port])
				_, _ = fmt.Fprintln(hash, port, text)
			}
			known[info.Source] = hash.Sum32()
		}
		digests[i] = known[info.Source]
	}
	return digests
}

// GoesOnAfter returns the result after which a kind of node goes on to its next child, if it runs them in turn and keeps no marks.
func GoesOnAfter(kind blueprint.Kind) (_ Result, inTurn bool) {
	t := kinds[kind]
	return Verdict(t.flags.Is(StopsAtFailure | NeverStops)), t.op == OpSequence || t.op == OpLoop
}

// Reacts reports whether a kind of node runs its children in turn, and the earlier ones again and again.
func Reacts(kind blueprint.Kind) bool { return kinds[kind].op == OpReactive }

// MarksEnds reports whether the marks of a kind of node say which children have ended.
func MarksEnds(kind blueprint.Kind) bool {
	return kinds[kind].marks == DoneMarks || kinds[kind].marks == EndMarks
}

// Implies reports whether it follows from a node's success, or its failure, that each of its children has run and ended likewise.
func Implies(kind blueprint.Kind, failed bool) bool {
	switch t := kinds[kind]; t.op {
	case OpSequence, OpResuming, OpShuffled, OpReactive:
		return t.flags.Is(StopsAtFailure) != failed
	case OpCall, OpUninterruptible, OpDelay:
		return true
	case OpScope, OpCooldown, OpTimeout:
		return !failed && t.result != Success
	}
	return false
}

// Written yields the variables that node i writes to.
func (p *Program) Written(i Index) iter.Seq[*Variable] {
	return func(yield func(*Variable) bool) {
		for _, o := range p.Operands[i] {
			if o.Variable != nil && o.Output && !yield(o.Variable) {
				return
			}
		}
	}
}
