package snapshot

import (
	"maps"
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/agents"
	"github.com/archebt/arche-bt/internal/program"
)

// A cursor says what has been done by where it stands. An edit can move nodes from one side of it to the other, or
// send it back to an ancestor. So progress is worked out on the old tree, and becomes [agents.Detour]s in the new.

// progress is what an agent has and has not done in the nodes that it is inside. These are old nodes.
type progress struct {
	done []ending
	// owed are the children of a sequence or selector that have yet to have their turn.
	owed []int
}

type ending struct {
	node   int
	failed bool
}

func (p *plan) progress() (g progress) {
	m, skipped, goesBack := p.match, map[int]bool{}, map[int]bool{}
	for _, d := range p.Detours {
		if goesBack[d.Node] = goesBack[d.Node] || d.Back; !d.Back {
			skipped[d.Node], g.done = true, append(g.done, ending{d.Node, d.Failed})
		}
	}
	for k := range p.saved {
		l := &p.saved[k]
		for _, child := range m.lanePath(l.Node) {
			parent := m.Nodes[child].Parent
			if parent < 0 {
				continue
			}
			goOn, inTurn := program.GoesOnAfter(m.Nodes[parent].Kind)
			for i := 0; inTurn && i < len(m.children[parent]); i++ {
				switch sibling := m.children[parent][i]; {
				case sibling == child || skipped[sibling]:
				case sibling < child && !goesBack[child]:
					g.done = append(g.done, ending{sibling, goOn.Failed()})
				default:
					g.owed = append(g.owed, sibling)
				}
			}
		}
		if l.task != nil && !l.kept {
			if outcome, _ := l.outcome(); outcome != "" {
				g.done = append(g.done, ending{l.Node, outcome == blueprint.Failure || slices.Contains(l.task.Failures, outcome)})
			}
		}
	}
	for _, saved := range p.Memory {
		kind := m.Nodes[saved.Node].Kind
		for place, mark := range unpackMarks(saved.Marks) {
			if place < len(m.children[saved.Node]) && (mark == agents.Done || mark == agents.Failed) && program.MarksEnds(kind) {
				g.done = append(g.done, ending{m.children[saved.Node][place], mark == agents.Failed || kind == blueprint.KindShuffledSelector})
			}
		}
	}
	return g
}

// planDetours is called once the lanes have been placed.
func (p *plan) planDetours() {
	m := p.match
	if m.same {
		for _, d := range p.Detours {
			p.detours = append(p.detours, agents.Detour{Node: program.Index(d.Node), Until: program.Index(d.Until), Failed: d.Failed, Back: d.Back})
		}
		return
	}
	// active has the child in which each node has a cursor, or none if the cursor is on the node.
	active, g := map[program.Index]program.Index{}, p.progress()
	for _, l := range p.open {
		for child, i := none, l.at; i != none; child, i = i, m.tree.Insts[i].Parent {
			if _, known := active[i]; known && child != none && m.tree.Insts[i].Op == program.OpParallel {
				break
			}
			active[i] = child
		}
	}
	p.goBack(g.owed, active)
	for _, done := range g.done {
		p.skip(done, none, active)
	}
}

// goBack has a sequence return for the children that it still owes, but which now stand before the one that runs.
func (p *plan) goBack(owed []int, active map[program.Index]program.Index) {
	tree, moved := p.match.tree, map[program.Index]bool{}
	goesBack := map[program.Index]bool{}
	for _, old := range owed {
		if now := p.match.now[old]; now > 0 {
			if parent := tree.Insts[now].Parent; tree.Insts[parent].Op == program.OpSequence && active[parent] > now {
				moved[now], goesBack[parent] = true, true
			}
		}
	}
	for _, parent := range slices.Sorted(maps.Keys(goesBack)) {
		goOn, _ := program.GoesOnAfter(tree.Info[parent].Kind)
		p.detours = append(p.detours, agents.Detour{Node: active[parent], Until: parent, Back: true})
		for _, child := range tree.Children[parent] {
			if child < active[parent] && !moved[child] {
				p.detours = append(p.detours, agents.Detour{Node: child, Until: parent, Failed: goOn.Failed()})
			}
		}
	}
}

// skip keeps a node that has ended from being run again, and those below it that are known to have run and have left the node within.
func (p *plan) skip(done ending, within program.Index, active map[program.Index]program.Index) {
	m, tree := p.match, p.match.tree
	if now := m.now[done.node]; now != none && (within == none || !tree.Contains(within, now)) && !p.losesOutputs(now) {
		until := now
		for _, isActive := active[until]; !isActive; _, isActive = active[until] {
			until = tree.Insts[until].Parent
		}
		isAhead := now > active[until] && (until != now || !p.isInside(now) && active[now] == none)
		if isAhead || tree.Insts[until].Op == program.OpParallel && until != now {
			p.detours = append(p.detours, agents.Detour{Node: now, Until: until, Failed: done.failed})
		}
		if until != now || isAhead {
			within = now
		}
	}
	if program.Implies(m.Nodes[done.node].Kind, done.failed) {
		for _, child := range m.children[done.node] {
			p.skip(ending{child, done.failed}, within, active)
		}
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
