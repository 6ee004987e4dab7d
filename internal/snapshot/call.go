package snapshot

import (
	"errors"
	"fmt"
	"iter"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
)

// The tree that a run node has chosen is fitted by a plan of its own, which hangs on the caller's lane.

// keepsCall reports whether a lane has what a node needs to go on. A tree with an external task cannot be run.
func (p *plan) keepsCall(l *lanePlan, now program.Index) bool {
	if p.match.tree.Insts[now].Op != program.OpRun {
		return l.Call == nil
	}
	return l.Call != nil && p.matches[l.Call.Tree] != nil && len(p.matches[l.Call.Tree].tree.AgentOnly()) == 0
}

func (p *plan) makeCallees() error {
	for k := range p.saved {
		l := &p.saved[k]
		switch {
		case l.Call == nil:
			continue
		case p.match.Nodes[l.Node].Kind != blueprint.KindRun || len(l.Call.Lanes) == 0 || p.matches[l.Call.Tree] == nil:
			return errors.New("it runs a tree that the save does not describe")
		case p.depth == exec.MaxCallDepth:
			return errors.New("it is inside too many run nodes")
		}
		l.callee = &plan{source: p.source, agent: p.agent, call: l.Call, caller: l, depth: p.depth + 1, match: p.matches[l.Call.Tree], target: p.target}
		if err := l.callee.makeCall(); err != nil {
			return fmt.Errorf("in tree %.100q: %w", l.Call.Tree, err)
		}
	}
	return nil
}

// calls yields the plan and those of its callees, callers first.
func (p *plan) calls() iter.Seq[*plan] {
	return func(yield func(*plan) bool) { p.yieldCalls(yield) }
}

func (p *plan) yieldCalls(yield func(*plan) bool) (more bool) {
	more = yield(p)
	for k := 0; more && k < len(p.saved); k++ {
		more = p.saved[k].callee == nil || p.saved[k].callee.yieldCalls(yield)
	}
	return more
}
