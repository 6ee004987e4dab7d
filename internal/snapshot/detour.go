package snapshot

import (
	"slices"

	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
)

// marks are [match.marks], but a child that has ended is open again if it has been given work that is owed.
func (p *plan) marks(old int, packed []byte) []int {
	parent, marks := p.match.now[old], p.match.marks(old, packed)
	for place, child := range p.match.tree.Children[parent] {
		if marks[place] < agents.Ranked && p.progress.owes(child) {
			marks[place] = agents.Unmarked
		}
	}
	return marks
}

// stopAtTest cuts a descent short at an if whose test has been given such work, since nothing leads back there.
func (p *plan) stopAtTest(d *descent) *descent {
	tree := p.match.tree
	k := slices.IndexFunc(d.inside, func(i program.Index) bool {
		return tree.Insts[i].Op == program.OpIf && !tree.Contains(i+1, d.last) && p.progress.owes(i+1)
	})
	if k < 0 {
		return d
	}
	test := d.inside[k] + 1
	return &descent{last: test, inside: d.inside[:k+1], adopted: slices.DeleteFunc(slices.Clone(d.adopted), func(i program.Index) bool { return i >= test })}
}

// detours keep the agent to its progress. They are planned once the lanes have been placed.
func (p *plan) detours() (detours []agents.Detour) {
	g := p.progress
	if g == nil {
		for _, d := range p.Detours {
			detours = append(detours, agents.Detour{Node: program.Index(d.Node), Until: program.Index(d.Until), Failed: d.Failed, Back: d.Back})
		}
		return detours
	}
	if !g.planned {
		g.planned = true
		cursors := map[program.Index]bool{}
		for _, l := range p.open {
			if cursors[l.at] = true; !l.entered() {
				p.passOver(l.at, l.at)
			}
		}
		for _, i := range p.inside {
			p.planChildren(i, func(child program.Index) bool { return cursors[child] || p.isInside(child) })
		}
	}
	return slices.Clone(g.detours)
}

// planChildren sees to those of a node that the agent is inside, but for the ones that run.
func (p *plan) planChildren(parent program.Index, runs func(program.Index) bool) {
	tree, g := p.match.tree, p.progress
	children, kind := tree.Children[parent], tree.Info[parent].Kind
	running := slices.IndexFunc(children, runs)
	behind := children[:max(running, 0)]
	switch goOn, _ := program.GoesOnAfter(kind); {
	case tree.Marks(parent) != program.NoMarks || tree.Insts[parent].Op == program.OpMachine:
		behind = nil // their order is not that of the file
	case tree.Insts[parent].Op == program.OpSequence && slices.ContainsFunc(behind, g.owes):
		g.detours = append(g.detours, agents.Detour{Node: children[running], Until: parent, Back: true})
		for _, child := range behind {
			if g.owes(child) {
				p.passOver(child, parent)
			} else {
				g.detours = append(g.detours, agents.Detour{Node: child, Until: parent, Failed: goOn.Failed()})
			}
		}
	}
	for _, child := range children[len(behind):] {
		if !runs(child) {
			p.passOver(child, parent)
		}
	}
}

// passOver keeps what has been done, at or below a node that is yet to be entered, from being done again.
// If that is only presumed, the questions are asked again, since they do no harm.
func (p *plan) passOver(i, until program.Index) {
	tree, g := p.match.tree, p.progress
	hasEffect := slices.Contains([]program.Op{program.OpTask, program.OpAction, program.OpAssign}, tree.Insts[i].Op)
	if node := g.nodes[i]; node&done != 0 && (node&presumed == 0 || hasEffect) && !p.losesOutputs(i) {
		g.detours = append(g.detours, agents.Detour{Node: i, Until: until, Failed: node&failed != 0})
		return
	}
	for _, child := range tree.Children[i] {
		p.passOver(child, until)
	}
}

// losesOutputs reports whether a node has written to the variables of a call that will be made afresh.
func (p *plan) losesOutputs(i program.Index) bool {
	tree := p.match.tree
	for j := i; j < tree.Insts[i].End; j++ {
		for v := range tree.Written(j) {
			if call := tree.Frames[v.Frame].Call; call != none && call < i && !p.staysIn(call) {
				return true
			}
		}
	}
	return false
}
