package exec

import (
	"slices"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/storage"
)

// Concurrency says what several workers can do side by side, with the result that one would get.
type Concurrency struct {
	// Trees is indexed as [Env.Trees] is: the steps of its agents touch nothing that another's do. All is true if each is.
	Trees []bool
	All   bool
	// doubled are the tasks of which one agent may have two runs, which two workers must not have.
	doubled taskSet
}

// ConcurrencyOf works that out for all the trees of a world.
func ConcurrencyOf(trees []*Tree) Concurrency {
	c := Concurrency{Trees: make([]bool, len(trees))}
	accesses, written := make([]program.Access, len(trees)), map[storage.ID]bool{}
	acts := false // a leaf may write to any component of its agent
	for k, t := range trees {
		accesses[k] = t.Access()
		c.Trees[k] = !accesses[k].Shared && !slices.ContainsFunc(t.links, func(l link) bool { return l.leaf != nil && l.leaf.holdsUpSteps() })
		for _, entry := range accesses[k].Own {
			written[t.components[entry]] = written[t.components[entry]] || c.Trees[k]
		}
		acts = acts || c.Trees[k] && slices.ContainsFunc(t.links, func(l link) bool { return l.leaf != nil && l.leaf.writesInSteps() })
		t.tasksBelow(root, &c.doubled)
	}
	for k, t := range trees {
		c.Trees[k] = c.Trees[k] && !slices.ContainsFunc(accesses[k].Others, func(entry int) bool { return acts || written[t.components[entry]] })
	}
	c.All = !slices.Contains(c.Trees, false)
	for k, t := range trees {
		c.Trees[k] = c.Trees[k] && (c.All || !t.Runs) // it may run any other
	}
	return c
}

// Allows reports whether the runs of a task can be shared out.
func (c *Concurrency) Allows(task *Leaf) bool {
	return task.Concurrent && c.doubled[task.Task/64]&(1<<(task.Task%64)) == 0
}

// holdsUpSteps reports whether a step calls code of the leaf's that has made no promise.
func (l *Leaf) holdsUpSteps() bool {
	return !l.Concurrent && l.runsInSteps()
}

// writesInSteps reports whether a step calls code of the leaf's that may change its agent.
func (l *Leaf) writesInSteps() bool {
	return l.runsInSteps() && l.Kind != blueprint.KindCondition && l.Kind != blueprint.KindScore
}

func (l *Leaf) runsInSteps() bool {
	return l.Call != nil || l.Start != nil || l.Stop != nil || l.Score != nil || l.Control != nil
}

type taskSet [4]uint64

// tasksBelow returns those that may run within node i, and adds to doubled those that may do so on two of its branches.
func (t *Tree) tasksBelow(i index, doubled *taskSet) (all taskSet) {
	if task := t.links[i].task; task != 0 {
		all[task/64] = 1 << (task % 64)
	} else if t.Insts[i].Op == program.OpRun {
		return taskSet{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}
	}
	for child := i + 1; child < t.Insts[i].End; child = t.Insts[child].End {
		for word, tasks := range t.tasksBelow(child, doubled) {
			if t.Insts[i].HasBranches() {
				doubled[word] |= all[word] & tasks
			}
			all[word] |= tasks
		}
	}
	return all
}
