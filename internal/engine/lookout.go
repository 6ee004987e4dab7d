package engine

import (
	"unsafe"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/program"
)

// Lookout is a node's flat list of guards, linked so that it can be read
// without the tree, the agent's memory or its cursor.
type Lookout struct {
	Tests []Test
	// NeedsMind: a test has ports or keys, and is read as in a step.
	NeedsMind bool
}

// Test is a [program.Test], with a short cut if it is a condition without ports.
type Test struct {
	program.Test
	IsPresence bool
	ID         ecs.ID
	Call       func(*View, unsafe.Pointer) bool
	Data       unsafe.Pointer
}

func (t *Tree) linkLookouts() {
	// Nodes below one guard share its list.
	shared := map[*program.Test]*Lookout{}
	for i, n := range t.Nodes {
		if len(n.Tests) == 0 {
			continue
		}
		last := &n.Tests[len(n.Tests)-1]
		if shared[last] == nil {
			shared[last] = t.lookout(n.Tests)
		}
		t.Links[i].Lookout = shared[last]
	}
}

func (t *Tree) lookout(tests []program.Test) *Lookout {
	lookout := &Lookout{}
	for _, test := range tests {
		linked := Test{Test: test}
		if leaf := t.Links[test.Node].Leaf; leaf != nil && leaf.Type.Size() == 0 && len(leaf.Ports) == 0 {
			linked.IsPresence, linked.ID, linked.Call, linked.Data = leaf.Call == nil, leaf.ID, leaf.Call, leaf.Scratch
		} else {
			lookout.NeedsMind = true
		}
		lookout.Tests = append(lookout.Tests, linked)
	}
	return lookout
}
