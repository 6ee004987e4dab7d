package bttask

import (
	"fmt"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/suggest"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// A question about a misspelt name would be answered with no for ever, so the name is checked.

// findNode looks for a node in one tree. It is a problem if no other has it either.
func (p *Plugin) findNode(tree *exec.Tree, id string) (_ program.Index, found bool) {
	i, found := tree.ByID[id]
	if found {
		return i, true
	}
	defer p.exclusively().release()
	switch {
	case p.knownNodes[id]:
	case slices.ContainsFunc(p.b.Trees(), func(other *exec.Tree) bool { _, has := other.ByID[id]; return has }):
		p.knownNodes[id] = true
	case p.b.IsNewProblem("node " + id):
		p.b.Complain(fmt.Errorf("the game has asked about the node %.100q, but no tree has that ID%s", id, suggest.Key(id, tree.ByID)))
	}
	return i, false
}

func (p *Plugin) checkTask(name string) {
	if leaf := p.b.Leaf(name); leaf != nil && leaf.Kind == blueprint.KindTask || !p.b.IsNewProblem("task "+name) {
		return
	}
	var names []string
	for _, task := range p.b.Tasks() {
		names = append(names, task.Name)
	}
	p.b.Complain(fmt.Errorf("the game has asked about the task %.100q, but none has that name%s", name, suggest.Hint(name, names)))
}
