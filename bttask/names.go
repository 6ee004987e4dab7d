package bttask

import (
	"fmt"
	"maps"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// A question about a misspelt name would be answered with no for ever, so the name is checked.

// findNode looks for a node in one tree. It panics if no other has it either.
func (p *Plugin) findNode(tree *exec.Tree, id string) (_ program.Index, found bool) {
	i, found := tree.ByID[id]
	if found || p.knownNodes[id] {
		return i, found
	}
	if !slices.ContainsFunc(p.b.Trees(), func(other *exec.Tree) bool { _, has := other.ByID[id]; return has }) {
		panic(fmt.Sprintf("bttask: no tree has a node with the ID %q%s", id, suggest.Hint(id, slices.Collect(maps.Keys(tree.ByID)))))
	}
	p.knownNodes[id] = true
	return i, false
}

// retireNodes notes the IDs that a reload takes away, so that an edit does not make a running game panic.
func (p *Plugin) retireNodes(old, now *exec.Tree) {
	for id := range old.ByID {
		if _, stays := now.ByID[id]; !stays {
			p.knownNodes[id] = true
		}
	}
}

func (p *Plugin) mustKnowTask(name string) {
	if leaf := p.b.Leaf(name); leaf != nil && leaf.Kind == blueprint.KindTask {
		return
	}
	var names []string
	for _, task := range p.b.Tasks() {
		names = append(names, task.Name)
	}
	panic(fmt.Sprintf("bttask: no task %q is registered%s", name, suggest.Hint(name, names)))
}
